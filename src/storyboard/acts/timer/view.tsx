import { CodePanel } from '../../../parts/code/listing';
import { pickTextColor } from '../../../parts/colors';
import { middleX, lerp, progressBetween, boxWidth } from '../../../parts/geometry';
import { getLanesBox, Lanes } from '../../../parts/lanes';
import { fadeInAfterMorph, easeInOut, easeOut } from '../../../parts/motion';
import { type Bar, Bars } from '../../../parts/timeline/bars';
import { Fade, Playhead, Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { Text } from '../../../parts/typography/text';
import type { ViewProps } from '../../act';
import type { layOutTimerAct } from './act';
import { listRulerLines, computeZoomScale, listVisibleTicks } from './zoom';

type Props = ViewProps<typeof layOutTimerAct>;
type TimerScene = Props['scene'];

/** The zoom slows down early, because the end of the GPU's work comes into view only near its finish. */
const easeZoom = (progress: number) => easeInOut(1 - (1 - progress) ** 1.35);

/** A bracket from t0 to t1. When the call is too thin to enclose, an arrow points at it instead. */
function Bracket({ scene, cues, stopX }: Props & { stopX: number }) {
  const { timer } = useTheme();
  const { bracketY: top, zoom, lanes } = scene;
  const [left, right] = [zoom.origin - 2, Math.max(stopX, zoom.origin + 4) + 2];
  const isOpen = right - left > 22;
  const bottom = isOpen ? lanes[0].track.bottom + 10 : top;
  const mark = (x: number, dropped: number) =>
    dropped > 0 ? `M${x} ${top}V${lerp(top, bottom, easeOut(dropped))}` : '';
  const span = cues.stopTimer > 0 ? `M${left} ${top}H${lerp(left, right, easeOut(cues.stopTimer))}` : '';
  return (
    <>
      <Stroke d={mark(left, cues.startTimer) + mark(right, cues.stopTimer) + span} color={timer} />
      {cues.stopTimer > 0 && !isOpen && (
        <path d={`M${(left + right) / 2 - 17} ${top - 6}h34l-17 26z`} fill={timer} />
      )}
    </>
  );
}

/** A ruler between the lanes shows during the zoom. Without it, a bar that fills its lane would not seem to zoom. */
function Axis({ scene: { axis, zoom, lanes }, cues, scale }: Props & { scale: number }) {
  const ruled = progressBetween(cues.zoom, 0, 0.12) * (1 - progressBetween(cues.zoom, 0.7, 0.9));
  const { accent, faint } = useTheme();
  const [cpu, gpu] = lanes;
  const ticks = [{ x: zoom.origin, text: '0', opacity: 1 }, ...listVisibleTicks(zoom, scale)];
  return (
    <g data-part="axis">
      {ruled > 0 &&
        listRulerLines(zoom, scale).map(({ x, opacity }, index) => (
          <Stroke
            key={index}
            d={`M${x} ${cpu.track.bottom + 8}V${gpu.track.top - 8}`}
            color={accent}
            width={3}
            strokeOpacity={opacity * ruled * 0.7}
          />
        ))}
      <Stroke
        d={`M${cpu.track.left} ${axis.y}H${cpu.track.right}`}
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

/** A bar seen `factor` times closer. Its label rides along for as long as it fits. */
function magnified(bar: Bar, factor: number, { zoom: { origin }, offScreen }: TimerScene): Bar {
  const at = (x: number) => Math.min(offScreen, origin + (x - origin) * factor);
  const box = { ...bar.box, left: at(bar.box.left), right: at(bar.box.right) };
  const label =
    bar.label && bar.label.width + 20 < boxWidth(box)
      ? { ...bar.label, x: bar.look === 'fading' ? bar.label.x : middleX(box) }
      : undefined;
  return { ...bar, box, label, solidX: bar.solidX && at(bar.solidX) };
}

export function TimerView({ scene, cues }: Props) {
  const theme = useTheme();
  const { zoom, lanes, closeUp } = scene;
  const scale = computeZoomScale(zoom, easeZoom(cues.zoom));
  const xOf = (ms: number) => Math.min(scene.offScreen, zoom.origin + ms * scale);
  const [stopX, endX] = [xOf(scene.returnedMs), xOf(scene.endMs)];
  const nowX = cues.call > 0 ? lerp(lerp(zoom.origin, stopX, cues.call), endX, cues.overrun) : -1;
  const arrived = fadeInAfterMorph(cues.rearrange);

  const isCpu = (bar: Bar) => bar.color !== 'gpu';
  const cpu =
    closeUp && cues.zoom < 1
      ? closeUp.cpu.map((it) => magnified(it, scale / zoom.closeUp, scene))
      : scene.bars.filter(isCpu);
  const gpu = scene.bars.filter((it) => !isCpu(it)).map((it) => magnified(it, scale / zoom.scale, scene));

  return (
    <>
      <Lanes lanes={lanes} from={scene.from} morph={cues.rearrange} />
      <Fade shown={arrived}>
        <CodePanel to={scene.listing} cues={cues} />
        <Axis scene={scene} scale={scale} cues={cues} />
      </Fade>
      <Bars bars={cpu} nowX={nowX} />
      <Bars bars={gpu} nowX={nowX} labelOpacity={cues.result} />
      <Text
        label={closeUp?.running}
        color={pickTextColor(theme.gpu)}
        opacity={progressBetween(cues.overrun, 0.9, 1) * (1 - progressBetween(cues.zoom, 0, 0.15))}
      />
      <Text label={scene.pointer} color={theme.cpu} opacity={cues.result} />
      <Text label={scene.idle} color={theme.gpu} opacity={cues.result} />
      <Bracket scene={scene} cues={cues} stopX={stopX} />
      <Fade shown={cues.stopTimer} dy={20}>
        <Text label={scene.reading} color={theme.timer} />
      </Fade>
      <Playhead
        x={nowX}
        over={getLanesBox(lanes)}
        opacity={cues.call > 0 && cues.overrun < 1 && cues.result <= 0 ? 1 : 0}
      />
    </>
  );
}
