// One call on the lanes of the CPU and the GPU, for the acts "call" and "before". The cover's bars turn into
// the lanes, and the call plays under a playhead.
import { Captions } from '../../parts/captions';
import { lerp, progressBetween } from '../../parts/geometry';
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
import { layOutQueueDiagram, QueueDiagramView } from './queue-diagram';

const CUES = { ...OPENING_CUES, enter: [0.25, 0.58], play: [0.58, 3.34], verdict: [1.92, 2.25] } as const;

const NOTE_HEIGHT = 44;
const FEW_KERNELS = 3;

/**
 * Returns the share of the stage between the CPU's lane and the GPU's. The queue or the launch links go
 * there.
 */
function chooseLaneGap(call: CallPlayback['call']): number {
  if (call === 'diagram') return 0.57;
  return call.streams.flat().length > FEW_KERNELS ? 0.52 : 0.36;
}

export function layOutCallScene(
  playback: CallPlayback,
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
) {
  const { call, site, gpuLabels = [] } = playback;
  const { layout, typesetter, words } = kit;
  const isDiagram = call === 'diagram';

  const laneRoom = { ...layout.stage, bottom: layout.stage.bottom - NOTE_HEIGHT };
  const lanes = layOutLanes(laneRoom, isDiagram ? 1 : call.streams.length, chooseLaneGap(call), kit);
  const duration = isDiagram ? 1 : call.end;
  const axis = fitTimeAxis(lanes[0], duration);
  const picture = isDiagram
    ? { diagram: layOutQueueDiagram(lanes, kit) }
    : { timeline: layOutCallTimeline(call, lanes, axis, gpuLabels, kit) };

  // The small print under the lanes says what kind of picture this is, and which line of code waits.
  const noteRow = { ...lanes[0].track, top: laneRoom.bottom + 8, bottom: layout.stage.bottom };
  const kindNote = typesetter.line(playback.note, STYLE.note, noteRow, 'end');
  const siteTexts = site ? [fillValue(words.labels.syncAt, site), site] : [];
  const siteRoom = { ...noteRow, right: getLabelBox(kindNote).left - 24 };
  const siteNote = typesetter.firstFitting(siteTexts, STYLE.note, siteRoom);

  return {
    name: 'The call',
    seconds: 6,
    cues: CUES,
    captions,
    scene: {
      from: previous.lanes,
      lanes,
      // The playhead runs between these two values of x.
      play: [axis.origin, picture.diagram?.stopX ?? timeToX(axis, duration)] as const,
      picture,
      notes: siteNote ? [kindNote, siteNote] : [kindNote],
    },
    leaves: { lanes },
  };
}

export function CallView({ scene, cues }: ViewProps<typeof layOutCallScene>) {
  const { faint } = useTheme();
  const { picture, lanes } = scene;
  const arrived = fadeInAfterMorph(cues.rearrange);
  const [startX, endX] = scene.play;
  const nowX = cues.play > 0 ? lerp(startX, endX, cues.play) : -1;
  const playheadX = Math.max(nowX, startX);
  return (
    <>
      <Lanes lanes={lanes} from={scene.from} morph={cues.rearrange} />
      <Texts labels={scene.notes} color={faint} opacity={arrived} />
      {picture.diagram ? (
        <>
          <QueueDiagramView scene={picture.diagram} nowX={nowX} opacity={arrived} />
          <Playhead x={playheadX} over={lanes[1].track} opacity={arrived} />
        </>
      ) : (
        <>
          <CallTimeline scene={picture.timeline} nowX={cues.play < 1 ? nowX : Infinity} />
          <Playhead
            x={playheadX}
            over={getLanesBox(lanes)}
            opacity={arrived * (1 - progressBetween(cues.play, 0.95, 1))}
          />
          {cues.play < 1 && <QueueDots links={picture.timeline.links} nowX={nowX} />}
        </>
      )}
    </>
  );
}
