import type { Captions } from '../../parts/captions';
import { lerp, progressBetween } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { getLanesBox, Lanes, layOutLanes } from '../../parts/lanes';
import { fadeInAfterMorph } from '../../parts/motion';
import { QueueDots, CallTimeline, layOutCallTimeline } from '../../parts/timeline/call-timeline';
import { fitTimeAxis, timeToX } from '../../parts/timeline/bars';
import { Playhead } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { STYLE } from '../../parts/typography/faces';
import { Texts } from '../../parts/typography/text';
import { getLabelBox } from '../../parts/typography/typesetter';
import { fillValue } from '../../words/placeholders';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';
import type { CallPlayback } from '../../story/run';
import { layOutQueueDiagram, QueueDiagramView } from './queue-diagram';

const CUES = { ...OPENING_CUES, enter: [0.25, 0.58], play: [0.58, 3.34], verdict: [1.92, 2.25] } as const;

const NOTE_HEIGHT = 44;
/** The share of the stage that lies between the CPU's lane and the GPU's. A few threads need less than a fan. */
const GAP_SHARE = { diagram: 0.57, fan: 0.52, few: 0.36 };
const FEW_THREADS = 3;

export function layOutCallScene(
  { call, note: kind, site, gpuNames = [] }: CallPlayback,
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
) {
  const { layout, typesetter, words } = kit;
  const isDiagram = call === 'diagram';

  const stage = { ...layout.stage, bottom: layout.stage.bottom - NOTE_HEIGHT };
  const gap = GAP_SHARE[isDiagram ? 'diagram' : call.streams.flat().length > FEW_THREADS ? 'fan' : 'few'];
  const lanes = layOutLanes(stage, isDiagram ? 1 : call.streams.length, gap, kit);
  const axis = fitTimeAxis(lanes[0], isDiagram ? 1 : call.end);
  const picture = isDiagram
    ? { diagram: layOutQueueDiagram(lanes, kit) }
    : { fan: layOutCallTimeline(call, lanes, axis, gpuNames, kit) };

  // Small print under the lanes: what kind of picture this is, and which line of code waits.
  const under = { ...lanes[0].track, top: stage.bottom + 8, bottom: layout.stage.bottom };
  const note = typesetter.line(kind, STYLE.note, under, 'end');
  const siteNote = typesetter.firstFitting(
    site ? [fillValue(words.labels.syncAt, site), site] : [],
    STYLE.note,
    { ...under, right: getLabelBox(note).left - 24 },
  );

  return {
    name: 'The call',
    seconds: 6,
    cues: CUES,
    captions,
    scene: {
      from: previous.lanes,
      lanes,
      // Where the playhead starts and stops.
      play: [axis.origin, picture.diagram?.restX ?? timeToX(axis, isDiagram ? 1 : call.end)] as const,
      picture,
      notes: siteNote ? [note, siteNote] : [note],
    },
    leaves: { lanes },
  };
}

/** The cover's bars turn into the lanes, and the call plays under a playhead. */
export function CallView({ scene, cues }: ViewProps<typeof layOutCallScene>) {
  const { faint } = useTheme();
  const { picture, lanes } = scene;
  const arrived = fadeInAfterMorph(cues.rearrange);
  const nowX = cues.play > 0 ? lerp(...scene.play, cues.play) : -1;
  const playhead = { x: Math.max(nowX, scene.play[0]), over: getLanesBox(lanes) };
  return (
    <>
      <Lanes lanes={lanes} from={scene.from} morph={cues.rearrange} />
      <Texts labels={scene.notes} color={faint} opacity={arrived} />
      {picture.diagram ? (
        <>
          <QueueDiagramView scene={picture.diagram} nowX={nowX} shown={arrived} />
          <Playhead x={playhead.x} over={lanes[1].track} opacity={arrived} />
        </>
      ) : (
        <>
          <CallTimeline scene={picture.fan} nowX={cues.play < 1 ? nowX : Infinity} />
          <Playhead {...playhead} opacity={arrived * (1 - progressBetween(cues.play, 0.95, 1))} />
          {cues.play < 1 && <QueueDots links={picture.fan.links} nowX={nowX} />}
        </>
      )}
    </>
  );
}
