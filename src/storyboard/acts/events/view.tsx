import { CodePanel } from '../../../parts/code/listing';
import { lerp, progressBetween } from '../../../parts/geometry';
import { getLanesBox, Lanes } from '../../../parts/lanes';
import { easeInOut, easeOut } from '../../../parts/motion';
import { Bars, PendingBar } from '../../../parts/timeline/bars';
import { linkToPath } from '../../../parts/timeline/launch-link';
import { Fade, Playhead, Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { Text } from '../../../parts/typography/text';
import type { ViewProps } from '../../act';
import type { layOutEventsAct, EventMarker } from './act';

/** A CUDA event's marker. It is dashed while the event waits in the queue. */
function Event({ marker, recorded, stamped }: { marker: EventMarker; recorded: number; stamped: boolean }) {
  const { thread, bottom, name } = marker;
  const { event } = useTheme();
  if (recorded <= 0) return null;
  const dropped = progressBetween(recorded, 0.7, 1);
  return (
    <>
      <Stroke
        d={linkToPath(thread)}
        color={event}
        width={3}
        drawn={easeInOut(progressBetween(recorded, 0, 0.7))}
      />
      {dropped > 0 && (
        <Stroke
          d={`M${thread.toX} ${thread.toY}V${lerp(thread.toY, bottom, dropped)}`}
          color={event}
          width={6}
          data-marker={name.text}
          strokeDasharray={stamped ? undefined : '5 13'}
        />
      )}
      <Text label={name} color={event} opacity={dropped} />
    </>
  );
}

function Arrow({ left, right, y, drawn }: { left: number; right: number; y: number; drawn: number }) {
  const { event } = useTheme();
  const tip = lerp(left, right, easeOut(drawn));
  return drawn > 0 && <Stroke d={`M${left} ${y}H${tip}m-13 -11l13 11l-13 11`} color={event} width={3} />;
}

export function EventsView({ scene, cues }: ViewProps<typeof layOutEventsAct>) {
  const theme = useTheme();
  const { listings, lanes, bars } = scene;
  const nowX =
    cues.call > 0 ? lerp(lerp(scene.startX, scene.returnedX, cues.call), scene.endX, cues.wait) : -1;
  const queued = bars.filter(({ launchX = Infinity, box }) => launchX <= nowX && nowX < box.right);
  const listing =
    cues.fold > 0
      ? { from: listings.withSetUp, to: listings.folded, morph: cues.fold }
      : { from: listings.from, to: listings.withSetUp, morph: cues.rearrange };
  return (
    <>
      <Fade shown={progressBetween(cues.fold, 0.4, 1)} dy={40}>
        <Lanes lanes={lanes} />
      </Fade>
      <CodePanel {...listing} cues={cues} settled={cues.read >= 1} />
      {queued.map(({ box, color }, index) => (
        <PendingBar key={index} box={box} color={color} />
      ))}
      <Bars bars={bars} nowX={nowX} />
      <Text label={scene.idle} color={theme.gpu} opacity={cues.read} />
      <Event marker={scene.start} recorded={cues.recordStart} stamped />
      <Event marker={scene.end} recorded={cues.recordEnd} stamped={cues.wait >= 1} />
      {scene.arrow && <Arrow {...scene.arrow} drawn={cues.read} />}
      <Playhead
        x={nowX}
        over={getLanesBox(lanes)}
        opacity={nowX > scene.startX + 10 && cues.wait < 1 ? 1 : 0}
      />
    </>
  );
}
