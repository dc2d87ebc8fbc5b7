import type { Captions } from '../../parts/captions';
import { mix, part } from '../../parts/geometry';
import type { Kit } from '../../parts/kit';
import { extentOf, Lanes, lanesIn } from '../../parts/lanes';
import { arrival } from '../../parts/motion';
import { Beads, Fan, fanOf } from '../../parts/plot/fan';
import { axisFor, xAt } from '../../parts/plot/plot';
import { Playhead } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { STYLE } from '../../parts/typography/faces';
import { Texts } from '../../parts/typography/text';
import { boxOf } from '../../parts/typography/typesetter';
import { withValue } from '../../words/say';
import { type Handover, OPENING, type ViewProps } from '../act';
import type { Played } from '../subjects/run';
import { diagramOf, DiagramView } from './diagram';

const CUES = { ...OPENING, enter: [0.25, 0.58], play: [0.58, 3.34], verdict: [1.92, 2.25] } as const;

const NOTE_HEIGHT = 44;
/** The share of the stage that lies between the CPU's lane and the GPU's. A few threads need less than a fan. */
const GAP_SHARE = { diagram: 0.57, fan: 0.52, few: 0.36 };
const FEW_THREADS = 3;

export function callActOf(
  { call, note: kind, site, gpuNames = [] }: Played,
  captions: Captions,
  kit: Kit,
  previous: Handover,
) {
  const { layout, typesetter, words } = kit;
  const isDiagram = call === 'diagram';

  const stage = { ...layout.stage, bottom: layout.stage.bottom - NOTE_HEIGHT };
  const gap = GAP_SHARE[isDiagram ? 'diagram' : call.streams.flat().length > FEW_THREADS ? 'fan' : 'few'];
  const lanes = lanesIn(stage, isDiagram ? 1 : call.streams.length, gap, kit);
  const axis = axisFor(lanes[0], isDiagram ? 1 : call.end);
  const picture = isDiagram
    ? { diagram: diagramOf(lanes, kit) }
    : { fan: fanOf(call, lanes, axis, gpuNames, kit) };

  // Small print under the lanes: what kind of picture this is, and which line of code waits.
  const under = { ...lanes[0].track, top: stage.bottom + 8, bottom: layout.stage.bottom };
  const note = typesetter.line(kind, STYLE.note, under, 'end');
  const siteNote = typesetter.firstFitting(
    site ? [withValue(words.labels.syncAt, site), site] : [],
    STYLE.note,
    { ...under, right: boxOf(note).left - 24 },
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
      play: [axis.origin, picture.diagram?.restX ?? xAt(axis, isDiagram ? 1 : call.end)] as const,
      picture,
      notes: siteNote ? [note, siteNote] : [note],
    },
    leaves: { lanes },
  };
}

/** The cover's bars turn into the lanes, and the call plays under a playhead. */
export function CallView({ scene, cues }: ViewProps<typeof callActOf>) {
  const { faint } = useTheme();
  const { picture, lanes } = scene;
  const arrived = arrival(cues.rearrange);
  const nowX = cues.play > 0 ? mix(...scene.play, cues.play) : -1;
  const playhead = { x: Math.max(nowX, scene.play[0]), over: extentOf(lanes) };
  return (
    <>
      <Lanes lanes={lanes} from={scene.from} morph={cues.rearrange} />
      <Texts labels={scene.notes} color={faint} opacity={arrived} />
      {picture.diagram ? (
        <>
          <DiagramView scene={picture.diagram} nowX={nowX} shown={arrived} />
          <Playhead x={playhead.x} over={lanes[1].track} opacity={arrived} />
        </>
      ) : (
        <>
          <Fan scene={picture.fan} nowX={cues.play < 1 ? nowX : Infinity} />
          <Playhead {...playhead} opacity={arrived * (1 - part(cues.play, 0.95, 1))} />
          {cues.play < 1 && <Beads threads={picture.fan.threads} nowX={nowX} />}
        </>
      )}
    </>
  );
}
