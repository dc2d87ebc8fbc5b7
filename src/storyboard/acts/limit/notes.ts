// Places the notes of the roofline chart so that none covers a line, a dot or another note.
import { max, range, sort, sum } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import type { CueRange, Mark } from '../../../parts/drawing';
import { areOverlapping, type Box, inset, middleX, middleY, squareAround } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { Point } from '../../scenes/obstacles';

/** Places are tried on a grid of this many pixels. */
const SEARCH_STEP = 12;
const LINE_HEIGHT = 1.24;

/**
 * Returns a function that puts a note at the free place nearest to an anchor, and remembers that place as taken. A note
 * is a name, with or without a smaller line under it. A note for which there is no room is left out.
 */
export function createNotePlacer(area: Box, obstacles: Box[], { typesetter }: LayoutKit) {
  const taken = [...obstacles];
  return (
    [anchorX, anchorY]: Point,
    lines: string[],
    size: number,
    color: ColorName,
    enters: CueRange,
  ): Mark[] => {
    const labels = lines.map((text, row) =>
      typesetter.line(text, row === 0 ? { ...STYLE.label, size } : STYLE.plainLabel, area, 'middle'),
    );
    const halfWidth = (max(labels, (label) => label.width) ?? 0) / 2;
    const halfHeight = sum(labels, (label) => label.size * LINE_HEIGHT) / 2;

    const centers = inset(area, halfWidth + 4, halfHeight + 2);
    const candidates = range(centers.right, centers.left, -SEARCH_STEP).flatMap((x) =>
      range(centers.top, centers.bottom, SEARCH_STEP).map((y) =>
        inset(squareAround(x, y, 0), -halfWidth, -halfHeight),
      ),
    );
    // Distance is measured in the note's own sizes, so that a wide note may stand farther to the side.
    const measureDistance = (box: Box) =>
      Math.hypot((middleX(box) - anchorX) / (halfWidth + 40), (middleY(box) - anchorY) / (halfHeight + 40));
    const place = sort(candidates, measureDistance).find(
      (box) => !taken.some((other) => areOverlapping(other, box)),
    );
    if (!place) return [];

    taken.push(inset(place, -10, -4));
    return labels.map((label, row) => {
      const halfLine = (label.size * LINE_HEIGHT) / 2;
      const y = row === 0 ? place.top + halfLine : place.bottom - halfLine;
      return { label: { ...label, x: middleX(place), y }, color: row === 0 ? color : 'text', enters };
    });
  };
}
