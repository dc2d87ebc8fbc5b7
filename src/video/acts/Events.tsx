import type { Times } from '../../storyboard/figures';
import { barBand, bottomOf, FLAG_Y, MEASURED_LANES, middleOf, ORIGIN } from '../../storyboard/layout';
import { xAt } from '../../storyboard/scale';
import type { EventsScene, Flag } from '../../storyboard/scenes/events';
import type { Pose } from '../../storyboard/timeline';
import { easeInOut, easeOut, mix, overshoot, part } from '../motion';
import { EventSpan } from '../parts/EventSpan';
import { Fade } from '../parts/Fade';
import { Bar, Outline, Pending, Playhead, Stroke } from '../parts/shapes';
import { BarText, Text } from '../parts/Text';
import { COLOR } from '../theme';

const { cpu, gpu } = MEASURED_LANES;
const FLAG_HEIGHT = 46;

interface EventsProps {
  scene: EventsScene;
  times: Times;
  scale: number;
  cues: Pose['events'];
}

interface MarkerProps {
  flag: Flag;
  /** Where the flag's pole stands in the CPU's hands, and in the GPU's stream. */
  heldX: number;
  streamX: number;
  created: number;
  dropped: number;
  /** Hollow until the GPU reaches it and notes the time. */
  stamped: number;
}

function Marker({ flag, heldX, streamX, created, dropped, stamped }: MarkerProps) {
  if (created <= 0) return null;
  const poleX = mix(heldX, streamX, easeInOut(part(dropped, 0.15, 1)));
  const y = mix(middleOf(cpu), FLAG_Y, easeOut(part(dropped, 0, 0.5)));
  const planted = part(dropped, 0.7, 1);
  const pulse = 1 + 0.25 * Math.sin(Math.PI * stamped);
  return (
    <g data-marker={flag.label.text}>
      <g
        transform={`translate(${poleX + flag.side * (flag.width / 2 - 1)} ${y}) scale(${overshoot(created) * pulse})`}
      >
        <rect
          x={-flag.width / 2}
          y={-FLAG_HEIGHT / 2}
          width={flag.width}
          height={FLAG_HEIGHT}
          rx={10}
          fill={stamped > 0 ? COLOR.event : COLOR.background}
          stroke={stamped > 0 ? COLOR.background : COLOR.event}
          strokeWidth={3}
        />
        <Text label={flag.label} color={stamped > 0 ? COLOR.ink : COLOR.event} />
      </g>
      {planted > 0 && (
        <Stroke
          d={`M${poleX} ${FLAG_Y}V${mix(FLAG_Y, bottomOf(gpu), planted)}`}
          color={COLOR.event}
          width={6}
          strokeDasharray={stamped > 0 ? undefined : '6 12'}
        />
      )}
    </g>
  );
}

function Bracket({
  reading,
  stampX,
  drawn,
}: {
  reading: EventsScene['reading'];
  stampX: number;
  drawn: number;
}) {
  const middle = (ORIGIN + stampX) / 2;
  const clearance = reading.inside ? reading.width / 2 + 14 : 0;
  const reach = mix(clearance + 12, middle - ORIGIN - 12, easeOut(drawn));
  const arm = (side: number) =>
    `M${middle + side * clearance} ${FLAG_Y}H${middle + side * reach}m${-side * 13} -11l${side * 13} 11l${-side * 13} 11`;
  return (
    <Fade shown={drawn}>
      {stampX - ORIGIN > 70 && <Stroke d={arm(-1) + arm(1)} color={COLOR.event} />}
      <Text label={reading} color={COLOR.event} />
    </Fade>
  );
}

function Stream({ scene, times, scale, cues, nowMs }: EventsProps & { nowMs: number }) {
  if (cues.call <= 0) return null;
  const elapsedMs = Math.min(nowMs, times.event);
  if (scene.gpu.kind === 'span') {
    return <EventSpan scene={scene.gpu} scale={scale} elapsedMs={elapsedMs} explained={cues.stamp} />;
  }
  const band = barBand(gpu);
  const missed = scene.gpu.kind === 'missed';
  const left = missed ? xAt(times.event, scale) : ORIGIN;
  const queuedRight = mix(ORIGIN, xAt(times.whole, scale), easeOut(cues.call));
  const doneRight = xAt(Math.min(nowMs, times.whole), scale);
  const { label } = scene.gpu;
  return (
    <>
      {cues.wait < 1 && <Pending left={ORIGIN} right={queuedRight} band={band} color={COLOR.gpu} />}
      {missed && (
        <Outline left={ORIGIN} right={xAt(elapsedMs, scale)} band={band} color={COLOR.gpu} measures="event" />
      )}
      {cues.wait < 1 && <Text label={label} color={COLOR.gpu} opacity={part(cues.call, 0.5, 1)} />}
      {doneRight > left && (
        <Bar
          left={left}
          right={doneRight}
          band={band}
          color={COLOR.gpu}
          measures={missed ? 'missed' : 'event'}
        />
      )}
      <clipPath id="done">
        <rect y={band.top} width={doneRight} height={band.height} />
      </clipPath>
      <g clipPath="url(#done)">
        <BarText label={label} color={COLOR.text} opacity={1} />
      </g>
    </>
  );
}

/** Act 3: the markers go into the GPU's stream at once, and the CPU waits until the last is stamped. */
export function Events(props: EventsProps) {
  const { scene, times, scale, cues } = props;
  const doneMs = Math.max(times.submit, times.event, times.wall);
  const nowMs = cues.wait >= 1 ? doneMs : times.submit * cues.call + (doneMs - times.submit) * cues.wait;
  const [submitX, stampX, nowX] = [xAt(times.submit, scale), xAt(times.event, scale), xAt(nowMs, scale)];
  const waitLeft = Math.max(submitX, ORIGIN + 4) + 4;
  const waitRight = Math.min(nowX, xAt(times.wall, scale));
  const { waiting, flags } = scene;
  const reached = cues.recordEnd >= 1 && nowMs >= times.event;

  // The end marker stays with the CPU, just ahead of the call, until record() lets it go.
  const besideStart = ORIGIN + flags.start.width + 36;
  const endHeldX = Math.max(
    mix(besideStart, ORIGIN + 20, easeInOut(cues.recordStart)),
    mix(ORIGIN, submitX, cues.call),
  );
  // A playhead that has hardly moved would hide the launch.
  const callIsHairline = nowX < ORIGIN + 8;
  const playhead = <Playhead x={nowX} from={cpu} to={gpu} opacity={Math.min(cues.drain, 1 - cues.stamp)} />;
  return (
    <>
      {callIsHairline && playhead}
      {cues.call > 0 && (
        <Bar
          left={ORIGIN}
          right={Math.min(nowX, submitX)}
          band={barBand(cpu)}
          color={COLOR.cpu}
          measures="submit"
        />
      )}
      <Text label={scene.busy} color={COLOR.ink} opacity={part(cues.call, 0.8, 1)} />
      {waitRight > waitLeft + 4 && (
        <Outline left={waitLeft} right={waitRight} band={barBand(cpu)} color={COLOR.timer} measures="wait" />
      )}
      {waiting && cues.wait > 0 && (
        <Text
          label={{ ...waiting, x: Math.min(waiting.x, waitRight - waiting.width / 2 - 16) }}
          color={COLOR.timer}
          opacity={part(waitRight - waitLeft - waiting.width, 8, 22)}
        />
      )}
      <Stream {...props} nowMs={nowMs} />
      <Bracket reading={scene.reading} stampX={stampX} drawn={cues.read} />
      <Text
        label={scene.queued}
        color={COLOR.event}
        opacity={part(cues.recordEnd, 0.75, 1) * (1 - part(cues.wait, 0.45, 0.6))}
      />
      {!callIsHairline && playhead}
      <Marker
        flag={flags.start}
        heldX={besideStart - 18}
        streamX={ORIGIN}
        created={cues.createStart}
        dropped={cues.recordStart}
        stamped={cues.recordStart >= 1 ? Math.max(0.3, cues.call) : 0}
      />
      <Marker
        flag={flags.end}
        heldX={endHeldX}
        streamX={stampX}
        created={cues.createEnd}
        dropped={cues.recordEnd}
        stamped={reached ? cues.stamp || 1 : 0}
      />
    </>
  );
}
