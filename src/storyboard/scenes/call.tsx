// One call on the lanes of the CPU and the GPU, for the profile's act "call" and the act "before". The cover's bars
// turn into the lanes, and the call plays under a playhead.
import type { Captions } from '../../parts/captions';
import { type Box, lerp, progressBetween } from '../../parts/geometry';
import { getLanesBox, Lanes, layOutLanes } from '../../parts/lanes';
import type { LayoutKit } from '../../parts/layout-kit';
import { fadeInAfterMorph } from '../../parts/motion';
import { Playhead } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { fitTimeAxis, timeToX } from '../../parts/timeline/time-axis';
import { CallTimeline, layOutCallTimeline, QueueDots } from '../../parts/timeline/call-timeline';
import { STYLE } from '../../parts/typography/faces';
import { Texts } from '../../parts/typography/text';
import { getLabelBox } from '../../parts/typography/typesetter';
import type { CallPlayback } from '../../story/run';
import { fillValue } from '../../words/placeholders';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';

const CUES = { ...OPENING_CUES, enter: [0.25, 0.58], play: [0.58, 3.34], verdict: [1.92, 2.25] } as const;

const NOTE_HEIGHT = 44;
const FEW_KERNELS = 3;

/** The small print under the lanes says what kind of picture this is, and which line of code waits. */
export function layOutCallNotes(
  { note, site }: Pick<CallPlayback, 'note' | 'site'>,
  row: Box,
  kit: LayoutKit,
) {
  const { typesetter, words } = kit;
  const kindNote = typesetter.line(note, STYLE.note, row, 'end');
  const siteTexts = site ? [fillValue(words.labels.syncAt, site), site] : [];
  const siteRoom = { ...row, right: getLabelBox(kindNote).left - 24 };
  const siteNote = typesetter.firstFitting(siteTexts, STYLE.note, siteRoom);
  return siteNote ? [kindNote, siteNote] : [kindNote];
}

export function layOutCallScene(
  playback: CallPlayback,
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
) {
  const { call, gpuLabels = [] } = playback;
  const { stage } = kit.layout;
  const laneRoom = { ...stage, bottom: stage.bottom - NOTE_HEIGHT };
  // The launch links run in the gap between the lanes, and many of them need more room.
  const gapShare = call.streams.flat().length > FEW_KERNELS ? 0.52 : 0.36;
  const lanes = layOutLanes(laneRoom, call.streams.length, gapShare, kit);
  const axis = fitTimeAxis(lanes[0], call.end);
  const noteRow = { ...lanes[0].track, top: laneRoom.bottom + 8, bottom: stage.bottom };
  return {
    name: 'The call',
    seconds: 6,
    cues: CUES,
    captions,
    scene: {
      from: previous.lanes,
      lanes,
      // The playhead runs between these two values of x.
      play: [axis.origin, timeToX(axis, call.end)] as const,
      timeline: layOutCallTimeline(call, lanes, axis, gpuLabels, kit),
      notes: layOutCallNotes(playback, noteRow, kit),
    },
    leaves: { lanes },
  };
}

export function CallView({ scene, cues }: ViewProps<typeof layOutCallScene>) {
  const { faint } = useTheme();
  const { timeline, lanes } = scene;
  const arrived = fadeInAfterMorph(cues.rearrange);
  const [startX, endX] = scene.play;
  const nowX = cues.play > 0 ? lerp(startX, endX, cues.play) : -1;
  return (
    <>
      <Lanes lanes={lanes} from={scene.from} morph={cues.rearrange} />
      <Texts labels={scene.notes} color={faint} opacity={arrived} />
      <CallTimeline scene={timeline} nowX={cues.play < 1 ? nowX : Infinity} />
      <Playhead
        x={Math.max(nowX, startX)}
        over={getLanesBox(lanes)}
        opacity={arrived * (1 - progressBetween(cues.play, 0.95, 1))}
      />
      {cues.play < 1 && <QueueDots links={timeline.links} nowX={nowX} />}
    </>
  );
}
