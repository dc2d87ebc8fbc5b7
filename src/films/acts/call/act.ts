import type { Captions } from '../../../parts/captions';
import type { Kit } from '../../../parts/kit';
import { type Lane, type Lanes, lanesIn } from '../../../parts/lanes';
import { type Fan, fanOf } from '../../../parts/plot/fan';
import { axisFor, xAt } from '../../../parts/plot/plot';
import { STYLE } from '../../../parts/typography/faces';
import { boxOf, type Label } from '../../../parts/typography/typesetter';
import { filled, headlineAndDetail } from '../../../words/say';
import { type Act, type ActRecipe, type Handover, OPENING } from '../../act';
import type { ProfileSubject } from '../../subjects/profile';
import { paceLinesOf } from '../../subjects/profile-story';
import { type Played, playedOf, type RunSubject } from '../../subjects/run';
import { type Diagram, diagramOf } from './diagram';

const CUES = { ...OPENING, enter: [0.25, 0.58], play: [0.58, 3.34], verdict: [1.92, 2.25] } as const;

interface CallScene {
  from?: Lane[];
  lanes: Lanes;
  /** Where the playhead starts and stops. */
  play: [number, number];
  picture: { fan: Fan } | { diagram: Diagram };
  /** Small print under the lanes: what kind of picture this is, and which line of code waits. */
  notes: Label[];
}

const NOTE_HEIGHT = 44;
/** The share of the stage that lies between the CPU's lane and the GPU's. A few threads need less than a fan. */
const GAP_SHARE = { diagram: 0.57, fan: 0.52, few: 0.36 };
const FEW_THREADS = 3;

export function callActOf(
  { call, note: kind, site, gpuNames = [] }: Played,
  captions: Captions,
  kit: Kit,
  previous: Handover,
): Act<'call', CallScene, keyof typeof CUES> {
  const { layout, typesetter, words } = kit;
  const isDiagram = call === 'diagram';

  const stage = { ...layout.stage, bottom: layout.stage.bottom - NOTE_HEIGHT };
  const gap = GAP_SHARE[isDiagram ? 'diagram' : call.streams.flat().length > FEW_THREADS ? 'fan' : 'few'];
  const lanes = lanesIn(stage, isDiagram ? 1 : call.streams.length, gap, kit);
  const axis = axisFor(lanes[0], isDiagram ? 1 : call.end);
  const picture = isDiagram
    ? { diagram: diagramOf(lanes, kit) }
    : { fan: fanOf(call, lanes, axis, gpuNames, kit) };

  const under = { ...lanes[0].track, top: stage.bottom + 8, bottom: layout.stage.bottom };
  const note = typesetter.line(kind, STYLE.note, under, 'end');
  const siteNote = typesetter.firstFitting(
    site ? [filled(words.labels.syncAt, site), site] : [],
    STYLE.note,
    {
      ...under,
      right: boxOf(note).left - 24,
    },
  );

  return {
    kind: 'call',
    name: 'The call',
    seconds: 6,
    cues: CUES,
    captions,
    scene: {
      from: previous.lanes,
      lanes,
      play: [axis.origin, picture.diagram?.restX ?? xAt(axis, isDiagram ? 1 : call.end)],
      picture,
      notes: siteNote ? [note, siteNote] : [note],
    },
    leaves: { lanes },
  };
}

/** The explainer's first act: what the CPU and the GPU do during one call. */
export function callAct(subject: RunSubject, kit: Kit, previous: Handover) {
  const { story, say, call } = subject;
  const isDiagram =
    story.call === 'inconsistent' || (story.call === 'asynchronous' && call.streams.length === 1);
  const captions = {
    tone: ['asynchronous', 'queue', 'copy'].includes(story.call) ? 'info' : 'caution',
    title: say((it) => it.call.title),
    ...headlineAndDetail(say, (it) => it.call[story.call]),
  } as const;
  const played: Played = isDiagram
    ? { call: 'diagram', note: kit.words.labels.diagram }
    : playedOf(subject, kit.words);
  return callActOf(played, captions, kit, previous);
}

/** The profile's first act: the same picture, with captions on what sets the call's pace. */
function paceAct(profile: ProfileSubject, kit: Kit, previous: Handover) {
  const say = kit.sayWith(profile.figures);
  const captions = {
    tone: 'info',
    title: say((it) => it.profile.call[profile.isTrace ? 'traceTitle' : 'title']),
    ...headlineAndDetail(say, (it) => paceLinesOf(profile, it)),
  } as const;
  return { ...callActOf(profile.played, captions, kit, previous), seconds: 7 };
}

export const call = {
  needs: 'a measurement or a trace',
  make: ({ film, run, profile }, kit, previous) =>
    film === 'profile' ? profile && paceAct(profile, kit, previous) : run && callAct(run, kit, previous),
} satisfies ActRecipe;
