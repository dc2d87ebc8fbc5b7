// Draws one frame of the act "events".
import { CodePanel } from '../../../parts/code/code-panel';
import { lerp, progressBetween } from '../../../parts/geometry';
import { getLanesBox, Lanes } from '../../../parts/lanes';
import { easeInOut, easeOut } from '../../../parts/motion';
import { Fade, Playhead, Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { Bars, PendingBar } from '../../../parts/timeline/bars';
import { linkToPath } from '../../../parts/timeline/launch-link';
import { Text } from '../../../parts/typography/text';
import type { ViewProps } from '../../act';
import { type EventMarker, layOutEventsAct } from './layout';

/** A CUDA event's marker. Its line is dashed while the event waits in the queue. */
function Marker({
  marker,
  recorded,
  isStamped,
}: {
  marker: EventMarker;
  recorded: number;
  isStamped: boolean;
}) {
  const { link, bottom, name } = marker;
  const color = useTheme().event;
  if (recorded <= 0) return null;
  const linkDrawn = easeInOut(progressBetween(recorded, 0, 0.7));
  const lineDrawn = progressBetween(recorded, 0.7, 1);
  return (
    <>
      <Stroke d={linkToPath(link)} color={color} width={3} drawn={linkDrawn} />
      {lineDrawn > 0 && (
        <Stroke
          d={`M${link.toX} ${link.toY}V${lerp(link.toY, bottom, lineDrawn)}`}
          color={color}
          width={6}
          data-marker={name.text}
          strokeDasharray={isStamped ? undefined : '5 13'}
        />
      )}
      <Text label={name} color={color} opacity={lineDrawn} />
    </>
  );
}

/** The arrow from "start" to "end" stands for the elapsed time. */
function Arrow({ left, right, y, drawn }: { left: number; right: number; y: number; drawn: number }) {
  const color = useTheme().event;
  const tipX = lerp(left, right, easeOut(drawn));
  return drawn > 0 && <Stroke d={`M${left} ${y}H${tipX}m-13 -11l13 11l-13 11`} color={color} width={3} />;
}

export function EventsView({ scene, cues }: ViewProps<typeof layOutEventsAct>) {
  const theme = useTheme();
  const { listings, lanes, bars, markers } = scene;
  // The playhead runs to the call's return, and then on through the wait.
  const duringCallX = lerp(scene.startX, scene.returnedX, cues.call);
  const nowX = cues.call > 0 ? lerp(duringCallX, scene.endX, cues.wait) : -1;
  const isPlaying = nowX > scene.startX + 10 && cues.wait < 1;
  const queuedBars = bars.filter(({ launchX = Infinity, box }) => launchX <= nowX && nowX < box.right);
  const codeMorph =
    cues.fold > 0
      ? { from: listings.withSetUp, to: listings.folded, morph: cues.fold }
      : { from: listings.from, to: listings.withSetUp, morph: cues.rearrange };
  return (
    <>
      <Fade shown={progressBetween(cues.fold, 0.4, 1)} dy={40}>
        <Lanes lanes={lanes} />
      </Fade>
      <CodePanel {...codeMorph} cues={cues} settled={cues.read >= 1} />
      {queuedBars.map(({ box, color }, index) => (
        <PendingBar key={index} box={box} color={color} />
      ))}
      <Bars bars={bars} nowX={nowX} />
      <Text label={scene.idle} color={theme.gpu} opacity={cues.read} />
      <Marker marker={markers.start} recorded={cues.recordStart} isStamped />
      <Marker marker={markers.end} recorded={cues.recordEnd} isStamped={cues.wait >= 1} />
      {markers.arrow && <Arrow {...markers.arrow} drawn={cues.read} />}
      <Playhead x={nowX} over={getLanesBox(lanes)} opacity={isPlaying ? 1 : 0} />
    </>
  );
}
