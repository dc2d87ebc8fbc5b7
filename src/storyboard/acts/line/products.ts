// Draws a batch of tiny matrix products: one of them large, with its shapes, and then a field of them that fades out.
import { max, range, sum } from 'd3-array';
import { type Mark, stagger } from '../../../parts/drawing';
import { type Box, boxesToPath, boxHeight, boxWidth, splitIntoGrid } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { Products } from '../../../story/line';
import { formatWholeNumber } from '../../../words/figures';

const GAP = 30;
const LABEL_HEIGHT = 50;
/** The share of the room's width that the large product takes. */
const SPECIMEN_SHARE = 0.3;
/** The width of one product in the field, in pixels. */
const SMALL_WIDTH = 54;

/** Measures two matrices side by side, in cells, with this many cells between them. */
const measureSides = (sides: number[][], between: number) => ({
  columns: sum(sides, ([, columns]) => columns) + between,
  rows: max(sides, ([rows]) => rows) ?? 1,
});

/** Lists the cells of each of the two matrices. */
function placeCells(sides: number[][], left: number, top: number, cell: number, between: number): Box[][] {
  return sides.map(([rows = 1, columns = 1], index) => {
    const start = left + index * ((sides[0]?.[1] ?? 1) + between) * cell;
    const gap = cell * 0.18;
    return splitIntoGrid(
      { left: start, top, right: start + columns * cell - gap, bottom: top + rows * cell - gap },
      columns,
      rows,
      gap,
    );
  });
}

export function drawProducts(
  { count, sides }: Products,
  room: Box,
  { typesetter, words }: LayoutKit,
): Mark[] {
  const area = { ...room, top: room.top + GAP, bottom: room.bottom - LABEL_HEIGHT };
  const labelRow = { ...room, top: area.bottom + 4 };
  const specimenRight = area.left + boxWidth(area) * SPECIMEN_SHARE;
  const large = measureSides(sides, 0.7);
  const cell = Math.min((specimenRight - area.left) / large.columns, boxHeight(area) / large.rows);
  const specimen = placeCells(sides, area.left, area.bottom - large.rows * cell, cell, 0.7);
  const shapes = sides.map((side) => side.join('×')).join(' @ ');

  const field = { ...area, left: specimenRight + 1.5 * GAP };
  const small = measureSides(sides, 0.4);
  const smallCell = SMALL_WIDTH / Math.max(small.columns, small.rows);
  const columns = Math.floor(boxWidth(field) / (small.columns * smallCell + 12));
  const rows = Math.max(1, Math.floor(boxHeight(field) / (small.rows * smallCell + 10)));
  const places = splitIntoGrid(field, columns, rows, 0);
  const total = `×\u00a0${formatWholeNumber(count, words)}`;
  return [
    ...specimen.map((cells, side): Mark => ({
      d: boxesToPath(cells),
      color: side ? 'accent' : 'gpu',
      fill: 1,
      enters: ['beam'],
    })),
    {
      label: typesetter.line(shapes, STYLE.figure, { ...labelRow, right: field.left }),
      color: 'text',
      enters: ['beam'],
    },
    ...range(columns).flatMap((column) => {
      const products = places
        .filter((_, index) => index % columns === column)
        .map(({ left, top }) => placeCells(sides, left, top, smallCell, 0.4));
      return [0, 1].map((side): Mark => ({
        d: boxesToPath(products.flatMap((product) => product[side] ?? [])),
        color: side ? 'accent' : 'gpu',
        fill: 1 - (0.85 * column) / columns,
        enters: stagger('play', column, columns),
      }));
    }),
    {
      label: typesetter.line(total, STYLE.figure, { ...labelRow, left: field.left }, 'end'),
      color: 'timer',
      enters: ['verdict'],
    },
  ];
}
