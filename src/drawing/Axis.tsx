import { AXIS_Y, MEASURED_LANES, ORIGIN, RIGHT, TICK_LABEL_Y, TRACK_LEFT } from '../storyboard/layout';
import { rulerAt, type Scales, ticksAt } from '../storyboard/scale';
import { STYLE } from '../storyboard/typography/faces';
import { COLOR } from './theme';
import { Stroke } from './shapes';
import { Text } from './Text';

export function Axis({ scales, scale }: { scales: Scales; scale: number }) {
  const ticks = [{ x: ORIGIN, text: '0', opacity: 1 }, ...ticksAt(scales, scale)];
  return (
    <g data-part="axis">
      <Stroke d={`M${TRACK_LEFT} ${AXIS_Y}H${RIGHT}`} color={COLOR.rule} width={2} />
      {ticks.map(({ x, text, opacity }, index) => (
        <g key={index}>
          <Stroke d={`M${x} ${AXIS_Y}v9`} color={COLOR.accent} width={3} strokeOpacity={opacity} />
          <Text
            label={{ ...STYLE.tick, text, x, y: TICK_LABEL_Y, align: 'middle' }}
            color={COLOR.accent}
            opacity={opacity}
          />
        </g>
      ))}
    </g>
  );
}

/** Lines across both lanes, which show the zoom while the GPU's bar still fills its lane. */
export function Ruler({ scale, strength }: { scale: number; strength: number }) {
  if (strength <= 0) return null;
  const { cpu, gpu } = MEASURED_LANES;
  return rulerAt(scale).map(({ x, opacity }, index) => (
    <g key={index} strokeOpacity={opacity * strength * 0.55}>
      <Stroke d={`M${x} ${cpu.top}V${gpu.top}`} color={COLOR.accent} width={2} />
      <Stroke d={`M${x} ${gpu.top}v20m0 ${gpu.height - 40}v20`} color={COLOR.ink} width={5} />
    </g>
  ));
}
