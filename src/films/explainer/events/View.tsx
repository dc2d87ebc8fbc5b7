import type { Times } from '../figures';
import { barBand, bottomOf, FLAG_Y, MEASURED_LANES, middleOf, ORIGIN } from '../../../storyboard/layout';
import { xAt } from '../../../storyboard/scale';
import type { EventsScene, Flag } from './scene';
import type { Pose } from '../../../storyboard/schedule';
import { easeInOut, easeOut, mix, overshoot, part } from '../../../drawing/motion';
import { EventSpan } from '../../../drawing/EventSpan';
import { Fade } from '../../../drawing/Fade';
import { Bar, Outline, Pending, Playhead, Stroke } from '../../../drawing/shapes';
import { BarText, Text } from '../../../drawing/Text';
import { COLOR } from '../../../drawing/theme';

const { cpu, gpu } = MEASURED_LANES;
const FLAG_HEIGHT = 42;

interface EventsProps {
  scene: EventsScene;
  times: Times;
  scale: number;
  cues: Pose['events'];
}

interface MarkerProps {
  flag: Flag;
  /** When the CPU records it, and where that puts it in the GPU's stream. */
  recordX: number;
  streamX: number;
  created: number;
  recorded: number;
  /** Hollow until the GPU reaches it and notes the time. */
  stamped: number;
}

/** Flies from its line of code to the CPU's present moment, and from there into the stream. */
function Marker({ flag, recordX, streamX, created, recorded, stamped }: MarkerProps) {
  if (created <= 0) return null;
  const { side, width, home } = flag;
  const [called, queued] = [easeOut(part(recorded, 0, 0.45)), easeInOut(part(recorded, 0.45, 1))];
  const x = mix(mix(home.x, recordX + width / 2, called), streamX + side * (width / 2 - 3), queued);
  const y = mix(mix(home.y, middleOf(cpu), called), FLAG_Y, easeOut(part(recorded, 0.45, 0.8)));
  const pulse = 1 + 0.22 * Math.sin(Math.PI * stamped);
  const isStamped = stamped > 0;
  return (
    <g>
      {recorded >= 1 && (
        <Stroke
          d={`M${streamX} ${FLAG_Y}V${bottomOf(gpu)}`}
          color={COLOR.event}
          width={6}
          strokeDasharray={isStamped ? undefined : '6 12'}
        />
      )}
      <g transform={`translate(${x} ${y}) scale(${overshoot(created) * pulse})`}>
        <rect
          x={-width / 2 + 1.5}
          y={-FLAG_HEIGHT / 2}
          width={width - 3}
          height={FLAG_HEIGHT}
          rx={8}
          fill={isStamped ? COLOR.event : COLOR.background}
          stroke={COLOR.event}
          strokeWidth={3}
        />
        <Text label={flag.label} color={isStamped ? COLOR.ink : COLOR.event} />
      </g>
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
  const { flags } = scene;
  const reached = cues.recordEnd >= 1 && nowMs >= times.event;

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
      <Text label={scene.waiting} color={COLOR.timer} opacity={part(cues.wait, 0, 0.12)} />
      <Stream {...props} nowMs={nowMs} />
      <Bracket reading={scene.reading} stampX={stampX} drawn={cues.read} />
      <Text
        label={scene.queued}
        color={COLOR.event}
        opacity={part(cues.recordEnd, 0.9, 1) * (1 - part(cues.wait, 0.4, 0.55))}
      />
      {!callIsHairline && playhead}
      <Marker
        flag={flags.start}
        recordX={ORIGIN}
        streamX={ORIGIN}
        created={cues.createStart}
        recorded={cues.recordStart}
        stamped={cues.recordStart >= 1 ? Math.max(0.3, cues.call) : 0}
      />
      <Marker
        flag={flags.end}
        recordX={submitX}
        streamX={stampX}
        created={cues.createEnd}
        recorded={cues.recordEnd}
        stamped={reached ? cues.stamp || 1 : 0}
      />
    </>
  );
}
