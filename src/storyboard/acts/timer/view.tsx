// Draws one frame of the act "timer".
import { CodePanel } from '../../../parts/code/code-panel';
import { pickTextColor } from '../../../parts/colors';
import { boxWidth, lerp, middleX, progressBetween } from '../../../parts/geometry';
import { getLanesBox, Lanes } from '../../../parts/lanes';
import { easeInOut, easeOut, fadeInAfterMorph } from '../../../parts/motion';
import { Fade, Playhead, Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { type Bar, Bars } from '../../../parts/timeline/bars';
import { Text } from '../../../parts/typography/text';
import type { ViewProps } from '../../act';
import { layOutTimerAct } from './layout';
import { computeZoomScale, listRulerLines, listVisibleTicks } from './zoom';

type TimerProps = ViewProps<typeof layOutTimerAct>;

/** A narrower bracket would be a blot, so an arrowhead points at the call instead. */
const MIN_BRACKET_WIDTH = 22;

/** The zoom slows down early, because the end of the GPU's work comes into view only near its finish. */
const easeZoom = (progress: number) => easeInOut(1 - (1 - progress) ** 1.35);

/** The bracket encloses what the timer saw, from t0 to t1. */
function Bracket({ scene, cues, stopX }: TimerProps & { stopX: number }) {
  const color = useTheme().timer;
  const { bracketY: top, zoom, lanes } = scene;
  const left = zoom.origin - 2;
  const right = Math.max(stopX, zoom.origin + 4) + 2;
  const isWideEnough = right - left > MIN_BRACKET_WIDTH;
  const bottom = isWideEnough ? lanes[0].track.bottom + 10 : top;
  const traceLeg = (x: number, drawn: number) =>
    drawn > 0 ? `M${x} ${top}V${lerp(top, bottom, easeOut(drawn))}` : '';
  const crossbar = cues.stopTimer > 0 ? `M${left} ${top}H${lerp(left, right, easeOut(cues.stopTimer))}` : '';
  return (
    <>
      <Stroke
        d={traceLeg(left, cues.startTimer) + traceLeg(right, cues.stopTimer) + crossbar}
        color={color}
      />
      {cues.stopTimer > 0 && !isWideEnough && (
        <path d={`M${(left + right) / 2 - 17} ${top - 6}h34l-17 26z`} fill={color} />
      )}
    </>
  );
}

/**
 * The time axis lies under the lanes. During the zoom, a ruler shows between the lanes too, because a bar
 * that fills its lane would otherwise not seem to move.
 */
function Axis({ scene, cues, scale }: TimerProps & { scale: number }) {
  const { accent, faint } = useTheme();
  const { axis, zoom } = scene;
  const [cpuLane, gpuLane] = scene.lanes;
  const rulerOpacity = progressBetween(cues.zoom, 0, 0.12) * (1 - progressBetween(cues.zoom, 0.7, 0.9));
  const ticks = [{ x: zoom.origin, text: '0', opacity: 1 }, ...listVisibleTicks(zoom, scale)];
  return (
    <g data-part="axis">
      {rulerOpacity > 0 &&
        listRulerLines(zoom, scale).map(({ x, opacity }, index) => (
          <Stroke
            key={index}
            d={`M${x} ${cpuLane.track.bottom + 8}V${gpuLane.track.top - 8}`}
            color={accent}
            width={3}
            strokeOpacity={opacity * rulerOpacity * 0.7}
          />
        ))}
      <Stroke
        d={`M${cpuLane.track.left} ${axis.y}H${cpuLane.track.right}`}
        color={faint}
        width={2}
        strokeOpacity={0.6}
      />
      {ticks.map(({ x, text, opacity }, index) => (
        <g key={index}>
          <Stroke d={`M${x} ${axis.y}v9`} color={faint} width={3} strokeOpacity={opacity} />
          <Text label={{ ...axis.label, text, x }} color={faint} opacity={opacity} />
        </g>
      ))}
    </g>
  );
}

/** Returns the bar as it looks from `factor` times closer. It keeps its label for as long as that fits. */
function magnifyBar(bar: Bar, factor: number, { zoom, offScreenX }: TimerProps['scene']): Bar {
  const magnifyX = (x: number) => Math.min(offScreenX, zoom.origin + (x - zoom.origin) * factor);
  const box = { ...bar.box, left: magnifyX(bar.box.left), right: magnifyX(bar.box.right) };
  const label =
    bar.label && bar.label.width + 20 < boxWidth(box)
      ? { ...bar.label, x: bar.look === 'fading' ? bar.label.x : middleX(box) }
      : undefined;
  return { ...bar, box, label, solidX: bar.solidX && magnifyX(bar.solidX) };
}

const isGpuBar = (bar: Bar) => bar.color === 'gpu';

export function TimerView({ scene, cues }: TimerProps) {
  const theme = useTheme();
  const { zoom, lanes, closeUp } = scene;
  const scale = computeZoomScale(zoom, easeZoom(cues.zoom));
  const placeTime = (ms: number) => Math.min(scene.offScreenX, zoom.origin + ms * scale);
  const stopX = placeTime(scene.returnedMs);
  // The playhead runs to where the timer stops, and then on to the end of the GPU's work.
  const duringCallX = lerp(zoom.origin, stopX, cues.call);
  const nowX = cues.call > 0 ? lerp(duringCallX, placeTime(scene.endMs), cues.overrun) : -1;
  const isPlaying = cues.call > 0 && cues.overrun < 1 && cues.result <= 0;

  const cpuBars =
    closeUp && cues.zoom < 1
      ? closeUp.cpuBars.map((bar) => magnifyBar(bar, scale / zoom.closeUpScale, scene))
      : scene.bars.filter((bar) => !isGpuBar(bar));
  const gpuBars = scene.bars.filter(isGpuBar).map((bar) => magnifyBar(bar, scale / zoom.scale, scene));

  return (
    <>
      <Lanes lanes={lanes} from={scene.from} morph={cues.rearrange} />
      <Fade shown={fadeInAfterMorph(cues.rearrange)}>
        <CodePanel to={scene.listing} cues={cues} />
        <Axis scene={scene} scale={scale} cues={cues} />
      </Fade>
      <Bars bars={cpuBars} nowX={nowX} />
      <Bars bars={gpuBars} nowX={nowX} labelOpacity={cues.result} />
      <Text
        label={closeUp?.stillRunning}
        color={pickTextColor(theme.gpu)}
        opacity={progressBetween(cues.overrun, 0.9, 1) * (1 - progressBetween(cues.zoom, 0, 0.15))}
      />
      <Text label={scene.pointer} color={theme.cpu} opacity={cues.result} />
      <Text label={scene.idle} color={theme.gpu} opacity={cues.result} />
      <Bracket scene={scene} cues={cues} stopX={stopX} />
      <Fade shown={cues.stopTimer} dy={20}>
        <Text label={scene.reading} color={theme.timer} />
      </Fade>
      <Playhead x={nowX} over={getLanesBox(lanes)} opacity={isPlaying ? 1 : 0} />
    </>
  );
}
