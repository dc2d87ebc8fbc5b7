// Draws one frame of the act "timer".
import { areOverlapping, type Box, boxWidth, lerp, middleX } from '../../../parts/geometry';
import { easeInOut, fadeInAfterMorph } from '../../../parts/motion';
import { Fade, Stroke } from '../../../parts/shapes';
import { measureStopwatch, Stopwatch } from '../../../parts/stopwatch';
import { useTheme } from '../../../parts/theme';
import { type Bar, Bars } from '../../../parts/timeline/bars';
import { QueueItems } from '../../../parts/timeline/queue';
import { Text } from '../../../parts/typography/text';
import { getLabelBox } from '../../../parts/typography/typesetter';
import { formatFilmTime } from '../../../words/figures';
import type { ViewProps } from '../../act';
import { StageView } from '../../scenes/stage';
import type { layOutTimerAct } from './layout';
import { computeZoomScale, listVisibleTicks, type Zoom } from './zoom';

type TimerProps = ViewProps<typeof layOutTimerAct>;

/** While the view zooms out, the GPU gets through this share of its work. */
const ZOOMED_SHARE = 0.3;
/** The space between a lane's bars and the stopwatch that follows them. */
const WATCH_GAP = 10;
const END_IN_VIEW = 44;
/** How often a stopwatch's hand goes round during each cue. The hand only shows that the watch runs. */
const TURNS = { call: 0.12, zoom: 2, overrun: 2.6 };

/** Returns the time that the playhead has reached: the timer's stop, then a little more during the zoom, then the end. */
function computeNowMs({ scene: { returnedMs, endMs, closeUpBars }, cues }: TimerProps): number {
  if (cues.call < 1) return returnedMs * cues.call;
  if (!closeUpBars) return lerp(returnedMs, endMs, cues.overrun);
  const zoomedMs = Math.max(returnedMs, endMs * ZOOMED_SHARE);
  return lerp(returnedMs * (zoomedMs / returnedMs) ** easeInOut(cues.zoom), endMs, cues.overrun);
}

/** Returns a box as it looks from `factor` times closer, cut at the end of the lane. */
function magnify(box: Box, factor: number, { origin, right }: Zoom): Box {
  const magnifyX = (x: number) => Math.min(right - 8, origin + (x - origin) * factor);
  return { ...box, left: magnifyX(box.left), right: magnifyX(box.right) };
}

/** A magnified bar keeps its label for as long as that fits. */
function magnifyBar(bar: Bar, factor: number, zoom: Zoom): Bar {
  const box = magnify(bar.box, factor, zoom);
  const label =
    bar.label && bar.label.width + 20 < boxWidth(box) ? { ...bar.label, x: middleX(box) } : undefined;
  return { ...bar, box, label, solidX: bar.solidX && zoom.origin + (bar.solidX - zoom.origin) * factor };
}

function Axis({ scene: { stage, zoom, tickLabel }, scale }: { scene: TimerProps['scene']; scale: number }) {
  const { faint } = useTheme();
  const { left, right, top } = stage.foot;
  const ticks = [{ x: zoom.origin, text: '0', opacity: 1 }, ...listVisibleTicks(zoom, scale)];
  return (
    <g data-part="axis">
      <Stroke d={`M${left} ${top}H${right}`} color={faint} width={2} strokeOpacity={0.6} />
      {ticks.map(({ x, text, opacity }, index) => (
        <g key={index}>
          <Stroke d={`M${x} ${top}v9`} color={faint} width={3} strokeOpacity={opacity} />
          <Text label={{ ...tickLabel, text, x }} color={faint} opacity={opacity} />
        </g>
      ))}
    </g>
  );
}

/** A stopwatch follows its lane's bars. On bars that fill the lane, it leaves their end in view. */
function placeWatch(watch: Stopwatch, text: string, barsEndX: number): Box {
  const width = measureStopwatch(watch, text);
  const left = Math.min(barsEndX + WATCH_GAP, watch.track.right - width - END_IN_VIEW);
  return { ...watch.track, left, right: left + width };
}

/** The timer's stopwatch says that it has stopped, unless those words would push it over the CPU's bars. */
function chooseCpuReading({ scene, cues }: TimerProps, running: string, barsEndX: number): string {
  const { cpuWatch, cpuReading } = scene;
  if (cues.call < 1) return running;
  const coversBars = placeWatch(cpuWatch, cpuWatch.label.text, barsEndX).left < barsEndX;
  return coversBars ? cpuReading : cpuWatch.label.text;
}

export function TimerView({ scene, cues }: TimerProps) {
  const theme = useTheme();
  const { stage, zoom, closeUpBars, gpuWatch, format } = scene;
  const scale = computeZoomScale(zoom, easeInOut(cues.zoom));
  const factor = scale / zoom.scale;
  const nowMs = computeNowMs({ scene, cues });
  const nowX = cues.call > 0 ? zoom.origin + nowMs * scale : -1;
  const isDone = cues.overrun >= 1;
  const reading = formatFilmTime(Math.min(nowMs, scene.doneMs), format.unit, format);

  const cpuEndX = zoom.origin + Math.min(nowMs, scene.returnedMs) * scale;
  const cpuReading = chooseCpuReading({ scene, cues }, reading, cpuEndX);
  const cpuWatchBox = placeWatch(scene.cpuWatch, cpuReading, cpuEndX);
  const cpuBars = (
    closeUpBars && cues.zoom < 1
      ? closeUpBars.map((bar) => magnifyBar(bar, scale / zoom.closeUpScale, zoom))
      : scene.cpuBars
  ).map((bar) =>
    bar.label && areOverlapping(getLabelBox(bar.label), cpuWatchBox) ? { ...bar, label: undefined } : bar,
  );
  const queued = scene.queued.map(({ box, launchX }) => ({
    box: magnify(box, factor, zoom),
    launchX: zoom.origin + (launchX - zoom.origin) * factor,
    label: scene.queueLabel,
  }));
  const gpuReading = isDone && gpuWatch ? gpuWatch.label.text : `${reading}…`;
  const gpuBars = scene.gpuBars.map((bar) => magnifyBar(bar, factor, zoom));
  const gpuEndX = Math.max(...gpuBars.map(({ box }) => box.right));

  return (
    <>
      <StageView stage={stage} cues={cues} />
      <Fade shown={fadeInAfterMorph(cues.rearrange)}>
        <Axis scene={scene} scale={scale} />
      </Fade>
      <Bars bars={cpuBars} nowX={nowX} />
      <Bars bars={gpuBars} nowX={nowX} />
      {!isDone && <QueueItems queue={stage.queue} items={queued} nowX={nowX} />}
      <Text label={scene.idle} color={theme.gpu} opacity={cues.verdict} />
      <Fade shown={cues.startTimer}>
        <Stopwatch
          scene={scene.cpuWatch}
          left={cpuWatchBox.left}
          text={cpuReading}
          turns={TURNS.call * cues.call}
          color={scene.isTimerWrong && cues.stopTimer > 0 ? 'wrong' : 'timer'}
        />
      </Fade>
      {gpuWatch && (
        <Fade shown={cues.startTimer}>
          <Stopwatch
            scene={gpuWatch}
            left={placeWatch(gpuWatch, gpuReading, Math.min(zoom.origin + nowMs * scale, gpuEndX)).left}
            text={gpuReading}
            turns={TURNS.call * cues.call + TURNS.zoom * cues.zoom + TURNS.overrun * cues.overrun}
            color="text"
          />
        </Fade>
      )}
    </>
  );
}
