import { type Box, splitIntoGrid, sliceLeft, progressBetween } from './geometry';
import { Rect } from './shapes';
import { useTheme } from './theme';

/** The chapter bar steps once per act. If it moved all the time, no frame could be reused. */
export function Chapters({ box, count, reached }: { box: Box; count: number; reached: number }) {
  const { edge, accent } = useTheme();
  return splitIntoGrid(box, count, 1, 12).map((segment, index) => (
    <g key={index}>
      <Rect box={segment} fill={edge} />
      <Rect box={sliceLeft(segment, progressBetween(reached, index, index + 1))} fill={accent} />
    </g>
  ));
}
