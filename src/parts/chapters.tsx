import { type Box, grid, leftPart, part } from './geometry';
import { Rect } from './shapes';
import { useTheme } from './theme';

/** Steps once per act. A bar that crept on would keep every frame from being at rest. */
export function Chapters({ box, count, reached }: { box: Box; count: number; reached: number }) {
  const { edge, accent } = useTheme();
  return grid(box, count, 1, 12).map((segment, index) => (
    <g key={index}>
      <Rect box={segment} fill={edge} />
      <Rect box={leftPart(segment, part(reached, index, index + 1))} fill={accent} />
    </g>
  ));
}
