// The scenes "attention" and "alignment" show the fault on the left and its cure on the right.
import { type Box, splitIntoGrid } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';

/** The gap between the halves is as wide as the frame's margin. */
export function splitIntoHalves(box: Box, { layout }: LayoutKit): [left: Box, right: Box] {
  const [left = box, right = box] = splitIntoGrid(box, 2, 1, layout.stage.left);
  return [left, right];
}
