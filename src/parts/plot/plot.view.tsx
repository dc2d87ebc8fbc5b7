import { inkOn, legible, type Theme, tint } from '../colors';
import { inset, part, widthOf } from '../geometry';
import { type Bar, visible } from './plot';
import { boxOf, type Label } from '../typography/typesetter';
import { Rect } from '../shapes.view';
import { Text } from '../typography/text.view';
import { useTheme } from '../colors.view';

const DIM = 0.36;
const FAINT = 0.12;

/** A label waits for the playhead to pass, so that it is never cut. */
export function passed(label: Label, nowX: number): number {
  const { right } = boxOf(label);
  return part(nowX, right + 4, right + 13);
}

function colorsOf({ look, color: name }: Bar, theme: Theme) {
  const color = theme[name];
  if (look === 'solid' || look === 'fading') return { fill: color, ink: inkOn(color) };
  const fill = tint(color, look === 'dim' ? DIM : FAINT, theme.panel);
  return { fill, ink: legible(look === 'dim' ? theme.text : color, fill) };
}

function Shape({ bar, nowX }: { bar: Bar; nowX: number }) {
  const theme = useTheme();
  const box = visible({ ...bar.box, right: Math.min(bar.box.right, nowX) });
  const color = theme[bar.color];
  const shape = { box, fill: colorsOf(bar, theme).fill, 'data-measures': `${bar.color} ${bar.measures}` };
  if (bar.look === 'outline' && widthOf(box) > 12) {
    // The outline starts a little late, so that it does not cover a thin bar before it.
    const inner = { ...box, left: box.left + 6, right: box.right - 1.5 };
    return <Rect {...shape} box={inner} stroke={color} strokeWidth={3} strokeDasharray="12 9" />;
  }
  if (bar.look === 'dim') return <Rect {...shape} box={inset(box, 1)} stroke={color} strokeWidth={2} />;
  if (bar.look !== 'fading') return <Rect {...shape} fill={bar.look === 'outline' ? color : shape.fill} />;
  const id = `fading-${Math.round(box.top)}-${Math.round(bar.solidX ?? 0)}`;
  return (
    <>
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x1={box.left} x2={bar.solidX} y1={0} y2={0}>
        <stop offset={0} stopColor={color} stopOpacity={0} />
        <stop offset={1} stopColor={color} />
      </linearGradient>
      <Rect {...shape} fill={`url(#${id})`} />
    </>
  );
}

/** Work that is launched and still to come. */
export function Pending({ box, color, label }: Pick<Bar, 'box' | 'color' | 'label'>) {
  const theme = useTheme();
  const fill = tint(theme[color], FAINT, theme.panel);
  return (
    <>
      <Rect box={inset(visible(box), 1)} fill={fill} stroke={tint(theme[color], 0.7, fill)} strokeWidth={2} />
      <Text label={label} color={legible(theme[color], fill)} />
    </>
  );
}

interface BarsProps {
  bars: Bar[];
  /** The playhead. Bars are drawn only as far as here. */
  nowX: number;
  labelOpacity?: number;
}

export function Bars({ bars, nowX, labelOpacity = 1 }: BarsProps) {
  const theme = useTheme();
  const begun = bars.filter(({ box }) => box.left <= nowX);
  return (
    <>
      {begun.map((bar, index) => (
        <Shape key={index} bar={bar} nowX={nowX} />
      ))}
      {begun.map(
        (bar, index) =>
          bar.label && (
            <Text
              key={index}
              label={bar.label}
              color={colorsOf(bar, theme).ink}
              opacity={labelOpacity * passed(bar.label, nowX)}
            />
          ),
      )}
    </>
  );
}
