import type { BarRow as BarRowScene } from './bar-rows';
import { inkOn, tint } from './colors';
import { leftPart, mix } from './geometry';
import type { Lane } from './lanes';
import { visible } from './plot/plot';
import { arrival, easeInOut, mixBoxes } from './motion';
import { Panel, Rect } from './shapes.view';
import { Text } from './typography/text.view';
import { useTheme } from './colors.view';

const RADIUS = 14;

interface BarRowProps {
  row: BarRowScene;
  /** The earlier act's lane that turns into this bar as `morph` runs. Without one, the row fades in. */
  from?: Lane;
  morph?: number;
  /** Override the bar's length and colour while it is animated. */
  filled?: number;
  fill?: string;
  /** Draws the bar dashed, for a time that is estimated and not measured. */
  isOutline?: boolean;
  /** The opacity of the figure, and of the note. */
  read?: number;
  noted?: number;
}

export function BarRow({
  row,
  from,
  morph = 1,
  filled,
  fill,
  isOutline,
  read = 1,
  noted = read,
}: BarRowProps) {
  const theme = useTheme();
  const { lane, name, figure, note } = row;
  const [moved, arrived] = [easeInOut(morph), arrival(morph)];
  const track = mixBoxes((from ?? lane).track, lane.track, moved);
  const share = filled ?? lane.filled ?? 0;
  const length = from ? mix(from.filled ?? 0, share, moved) : share;
  const color = tint(fill ?? theme[lane.color], moved, theme[(from ?? lane).color]);
  return (
    <g data-part="row" opacity={from ? 1 : arrived}>
      <Panel box={track} radius={RADIUS} />
      {length > 0 && (
        <Rect
          box={visible(leftPart(track, length))}
          radius={RADIUS}
          fill={isOutline ? tint(color, 0.2, theme.panel) : color}
          {...(isOutline && { stroke: color, strokeWidth: 4, strokeDasharray: '14 10' })}
          data-row-bar
        />
      )}
      <Text label={name} opacity={arrived} />
      <Text label={figure} color={theme[lane.color]} opacity={arrived * read} />
      <Text label={note} color={note?.align === 'end' ? inkOn(color) : color} opacity={arrived * noted} />
    </g>
  );
}
