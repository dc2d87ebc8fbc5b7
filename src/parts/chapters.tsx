// The progress bar at the top of the frame, which has one segment for each act.
import { type Box, progressBetween, sliceLeft, splitIntoGrid } from './geometry';
import { Rect } from './shapes';
import { useTheme } from './theme';

interface ChaptersProps {
  box: Box;
  count: number;
  /** How many segments are filled. At 1.5, the second one is half full. */
  reached: number;
}

/** The bar moves only as an act starts. If it moved all the time, the renderer could reuse no frame. */
export function Chapters({ box, count, reached }: ChaptersProps) {
  const { edge, accent } = useTheme();
  return splitIntoGrid(box, count, 1, 12).map((segment, index) => (
    <g key={index}>
      <Rect box={segment} fill={edge} />
      <Rect box={sliceLeft(segment, progressBetween(reached, index, index + 1))} fill={accent} />
    </g>
  ));
}
