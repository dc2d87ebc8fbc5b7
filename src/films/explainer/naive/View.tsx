import type { Times } from '../figures';
import { SIDE } from '../../../storyboard/format';
import { barBand, bottomOf, MEASURED_LANES, ORIGIN, RIGHT } from '../../../storyboard/layout';
import { type Scales, xAt, zoomedScale } from '../../../storyboard/scale';
import { solidFrom } from '../../../storyboard/bars';
import type { NaiveScene } from './scene';
import type { Pose } from '../../../storyboard/schedule';
import type { Label } from '../../../storyboard/typography/typesetter';
import { easeOut, easeZoom, mix, part } from '../../../drawing/motion';
import { Ruler } from '../../../drawing/Axis';
import { EventSpan } from '../../../drawing/EventSpan';
import { Fade } from '../../../drawing/Fade';
import { Bar, Playhead, Stroke } from '../../../drawing/shapes';
import { BarText, Text } from '../../../drawing/Text';
import { COLOR } from '../../../drawing/theme';

const { cpu, gpu } = MEASURED_LANES;
const OFF_SCREEN = SIDE + 20;

interface NaiveProps {
  scene: NaiveScene;
  times: Times;
  scales: Scales;
  cues: Pose['naive'];
}

interface TimerProps {
  top: number;
  stopX: number;
  cues: Pose['naive'];
}

/** The two readings of the host's clock. Around a hairline they close into an arrow, and leave it in sight. */
function Timer({ top, stopX, cues }: TimerProps) {
  const [left, right] = [ORIGIN - 2, Math.max(stopX, ORIGIN + 4) + 2];
  const open = part(right - left, 10, 40);
  const bottom = mix(top + 6, bottomOf(cpu) + 14, open);
  const mark = (x: number, dropped: number) =>
    dropped > 0 ? `M${x} ${top}V${mix(top, bottom, easeOut(dropped))}` : '';
  const span = cues.stopTimer > 0 ? `M${left} ${top}H${mix(left, right, easeOut(cues.stopTimer))}` : '';
  return (
    <>
      <Stroke d={mark(left, cues.startTimer) + mark(right, cues.stopTimer) + span} color={COLOR.timer} />
      {cues.stopTimer > 0 && open < 1 && (
        <path d={`M${(left + right) / 2 - 17} ${top - 6}h34l-17 26z`} fill={COLOR.timer} opacity={1 - open} />
      )}
    </>
  );
}

function Callout({ label, shown }: { label: Label; shown: number }) {
  return (
    <g transform={`translate(${label.x} ${label.y}) scale(${mix(0.7, 1, easeOut(shown))})`}>
      <Text label={{ ...label, x: 0, y: 0 }} color={COLOR.wrong} opacity={Math.min(1, shown * 2)} />
    </g>
  );
}

function Work({ solidX, right }: { solidX: number; right: number }) {
  return (
    <>
      <linearGradient id="unseen-start" gradientUnits="userSpaceOnUse" x1={ORIGIN} x2={solidX} y1={0} y2={0}>
        <stop offset={0} stopColor={COLOR.gpu} stopOpacity={0} />
        <stop offset={1} stopColor={COLOR.gpu} />
      </linearGradient>
      <Bar left={ORIGIN} right={right} band={barBand(gpu)} color="url(#unseen-start)" measures="whole" />
    </>
  );
}

/** Act 2: the timer stops at the end of the launch, and the view pulls back to show what it missed. */
export function Naive({ scene, times, scales, cues }: NaiveProps) {
  const zooms = scales.closeUp > scales.whole;
  const scale = zoomedScale(scales, easeZoom(cues.zoom));
  const submitX = xAt(times.submit, scale);
  const endX = Math.min(OFF_SCREEN, xAt(times.whole, scale));
  const callX = mix(ORIGIN, submitX, cues.call);
  const nowX = cues.overrun > 0 ? mix(submitX, Math.max(submitX, endX), cues.overrun) : callX;

  const { callLabel } = scene;
  const callLabelFits = callLabel.inside ? part(callX - ORIGIN - callLabel.width, 0, 28) : 0;

  return (
    <>
      {cues.call > 0 && (
        <>
          <Bar left={ORIGIN} right={callX} band={barBand(cpu)} color={COLOR.cpu} measures="submit" />
          {scene.gpu.kind === 'work' ? (
            <Work solidX={solidFrom(submitX, endX)} right={Math.min(nowX, endX)} />
          ) : (
            <EventSpan
              scene={scene.gpu}
              scale={scale}
              elapsedMs={Math.min(times.event, (nowX - ORIGIN) / scale)}
              explained={cues.result}
            />
          )}
        </>
      )}
      {zooms && (
        <Ruler scale={scale} strength={part(cues.zoom, 0, 0.12) * (1 - part(cues.zoom, 0.7, 0.88))} />
      )}

      <Text
        label={{ ...callLabel, x: (ORIGIN + callX) / 2 }}
        color={COLOR.ink}
        opacity={callLabelFits * (zooms ? 1 - cues.result : 1)}
      />
      <Fade shown={cues.result}>
        <Text label={scene.pointer} color={COLOR.cpu} />
      </Fade>
      {scene.gpu.kind === 'work' && (
        <>
          <Text
            label={scene.gpu.running}
            color={COLOR.ink}
            opacity={part(cues.overrun, 0.7, 1) * part(xAt(times.whole, scale), RIGHT + 16, OFF_SCREEN + 200)}
          />
          <BarText label={scene.gpu.label} color={COLOR.gpu} opacity={cues.result} />
        </>
      )}

      <Fade shown={scene.callout ? 1 - part(cues.verdict, 0, 0.5) : 1}>
        <Timer top={scene.bracketY} stopX={submitX} cues={cues} />
        <Fade shown={cues.stopTimer} dy={24}>
          <Text label={scene.reading} color={COLOR.timer} />
        </Fade>
      </Fade>
      {scene.callout && <Callout label={scene.callout} shown={part(cues.verdict, 0.25, 1)} />}
      <Playhead x={nowX} from={cpu} to={gpu} opacity={cues.call > 0 && cues.overrun < 1 ? 1 : 0} />
    </>
  );
}
