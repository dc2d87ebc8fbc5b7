// The act "checklist" ends the explainer. The wrong and the right measurement meet in one picture, which then
// makes room for three more tips.
import type { Captions } from '../../../parts/captions';
import { Checklist, layOutChecklist } from '../../../parts/checklist';
import { middleY } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { easeInOut } from '../../../parts/motion';
import { NEEDS_RUN, type RunStory } from '../../../story/run';
import { hasMisleadingEvents } from '../../../story/run-wording';
import { addLeadIfReadable, defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { BothClocksView, layOutBothClocks } from './both-clocks';
import { listChecklistClaims } from './claims';

const SECONDS = 6.5;
const CUES = {
  ...OPENING_CUES,
  timer: [0.58, 0.92],
  events: [1, 1.5],
  lead: [1.33, 1.67],
  verdict: [2.92, 3.33],
  cards: [3.17, 3.83],
} as const;

/** The lead says what the picture shows: how far the timer is off, or why the events are no better here. */
function sayLead({ wording, say }: RunStory): string | undefined {
  if (wording.events === 'missedWork') return say((texts) => texts.checklist.missedWork);
  if (hasMisleadingEvents(wording)) return say((texts) => texts.checklist.eventsMislead);
  return wording.timer === 'tooLow' ? say((texts) => texts.checklist.gap) : undefined;
}

function layOutChecklistAct(story: RunStory, kit: LayoutKit, previous: Handover) {
  const { summary, stage } = kit.layout;
  const claims = listChecklistClaims(story, kit.words);
  const captions: Captions = {
    tone: 'info',
    title: story.say((texts) => texts.checklist.title),
    tips: claims.map((claim) => claim.text),
  };
  const lead = { title: story.say((texts) => texts.checklist.bothTitle), headline: sayLead(story) };
  // The picture starts in the middle of the stage, and so the previous act's lanes are given as seen from there.
  const offsetY = Math.round(middleY(stage) - middleY(summary.picture));
  const from = previous.lanes?.map(({ track, ...lane }) => ({
    ...lane,
    track: { ...track, top: track.top - offsetY, bottom: track.bottom - offsetY },
  }));
  return {
    name: 'The checklist',
    seconds: SECONDS,
    cues: CUES,
    captions: addLeadIfReadable(captions, lead, SECONDS),
    scene: {
      from,
      offsetY,
      picture: layOutBothClocks(story, summary.picture, kit),
      cards: layOutChecklist(claims, kit, summary.cards),
    },
  };
}

function ChecklistView({ scene, cues }: ViewProps<typeof layOutChecklistAct>) {
  return (
    <>
      <g transform={`translate(0 ${scene.offsetY * (1 - easeInOut(cues.verdict))})`}>
        <BothClocksView scene={scene.picture} from={scene.from} cues={cues} />
      </g>
      <Checklist cards={scene.cards} shown={cues.cards} evidenceShown={cues.cards} />
    </>
  );
}

export const checklist = defineAct({
  needs: NEEDS_RUN,
  select: ({ run }) => run,
  layOut: layOutChecklistAct,
  View: ChecklistView,
});
