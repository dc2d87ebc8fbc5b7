// An odd size: rows whose length is no multiple of 8 push each other off the grid. Padded with zeros, they snap back.
import { range } from 'd3-array';
import { formatNumber } from '../../../common/units';
import { findPaddedProduct, listProductSizes } from '../../../analysis/mechanisms';
import type { ColorName } from '../../../parts/colors';
import { stagger, type Mark, type CueRange } from '../../../parts/drawing';
import { type Box, splitIntoGrid as cellsOf, inset, lerp, sliceRows } from '../../../parts/geometry';
import { STYLE, type TextStyle } from '../../../parts/typography/faces';
import { formatWholeNumber } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { IllustrateCause } from './scene';

const [STEP, COLUMNS, ROWS] = [8, 24, 6];
const FIGURE: TextStyle = { ...STYLE.figure, face: 'display', size: 64 };

/** The cells of one row, from one column to another. */
function span(box: Box, row: number, from: number, to: number): Box {
  const [left = 0, right = 0] = [from, to].map((it) => lerp(box.left, box.right, it / COLUMNS));
  return { ...inset(sliceRows(box, row / ROWS, (row + 1) / ROWS), 0, 6), left, right };
}

/** The room for a label over the rows, up to a column. */
const above = (box: Box, to: number): Box => ({
  ...span(box, 0, 0, to),
  top: box.top - 48,
  bottom: box.top - 8,
});

/** Thin gaps cut the rows into cells of one number each, and every eighth gap is a line of the grid. */
function ruling(box: Box, enters?: CueRange): Mark[] {
  const lines = (every: number, beyond: number) =>
    range(0, COLUMNS + 1, every)
      .map((it) => `M${span(box, 0, it, it).left} ${box.top - beyond}V${box.bottom + beyond}`)
      .join('');
  return [
    { d: lines(1, 0), color: 'background', width: 4, enters },
    { d: lines(STEP, 4), color: 'timer', width: 4, enters },
  ];
}

export const illustrateAlignment: IllustrateCause = (
  { finding, profile, cured },
  { layout, typesetter, words, sayWith },
) => {
  if (finding.code !== 'slow-op' || finding.cause !== 'unaligned') return undefined;
  const { labels } = words.why.grid;
  // The last odd size is shown, because the first may be the number of rows, which needs no alignment.
  const size = finding.oddSizes.at(-1);
  const slow = profile.arithmetic.find(
    (it) => it.name === 'matmul' && size && listProductSizes(it).includes(size),
  );
  const fast = slow && findPaddedProduct(slow, cured);
  const padded =
    listProductSizes(fast)[listProductSizes(slow).indexOf(size ?? 0)] ?? finding.cure?.sizes?.at(-1)?.[1];
  const rate = (tflops: number, digits?: number) =>
    `${formatNumber(tflops, words.notation, digits)}\u00a0TFLOP/s`;
  const peak = slow && profile.peaks?.halfTflops;

  // A drawn row is short, but overhangs the grid by as much as the real one.
  const overhang = (size ?? 1) % STEP;
  const starts = range(ROWS).map((row) => (row * overhang) % STEP);
  const length = overhang + (Math.max(...starts) + overhang > STEP ? STEP : 2 * STEP);
  const paddedLength = length - overhang + STEP;

  const text = (
    line: string | undefined,
    style: TextStyle,
    box: Box,
    color: ColorName,
    enters?: CueRange,
  ): Mark[] => (line ? [{ label: typesetter.line(line, style, box), color, enters }] : []);

  function drifting(box: Box): Mark[] {
    const rows = starts.flatMap((start, row): Mark[] => {
      const turn = stagger('drift', Math.max(0, row - 1), ROWS - 1);
      const moved = span(box, row, start, start + length);
      const bar: Mark = { box: span(box, row, 0, length), moves: [[turn, moved]], color: 'gpu', radius: 0 };
      const end = (starts[row - 1] ?? 0) + length;
      const tail = span(box, row - 1, end - start, end);
      const [gap, [, from = 0, to = 1]] = [span(box, row, 0, start), turn];
      const lands: CueRange = ['drift', to - 0.03, to];
      const tails: Mark[] = [
        { box: gap, color: 'gpu', strength: 0.25, radius: 0, enters: lands },
        {
          box: tail,
          moves: [[turn, gap]],
          color: 'timer',
          radius: 0,
          enters: ['drift', from, from + 0.02],
          leaves: lands,
        },
      ];
      return start > 0 ? [bar, ...tails] : [bar];
    });
    return [...rows, ...ruling(box), ...text(labels.step, STYLE.smallLabel, above(box, 2 * STEP), 'timer')];
  }

  function snapping(box: Box, from: Box): Mark[] {
    const rows = starts.flatMap((start, row): Mark[] => {
      const [before, snapped] = [span(box, row, start, start + length), span(box, row, 0, length)];
      const snap: [CueRange, Box] = [['snap'], snapped];
      const end = start + length;
      const zeros: [CueRange, Box][] = [
        [['pad'], span(box, row, end, Math.min(COLUMNS, start + paddedLength))],
        [['snap'], span(box, row, length, paddedLength)],
      ];
      const copied = { box: span(from, row, start, end), enters: ['copy', 0, 0.1] as CueRange };
      return [
        { ...copied, moves: [[['copy'], before], snap], color: 'gpu', radius: 0, leaves: ['snap', 0.95] },
        { box: before, moves: [snap], color: 'event', radius: 0, enters: ['snap', 0.5] },
        { box: span(box, row, end, end), moves: zeros, color: 'text', radius: 0, enters: ['pad', 0, 0.1] },
      ];
    });
    const note = typesetter.line(labels.zeros, STYLE.smallLabel, above(box, paddedLength), 'end');
    return [...rows, ...ruling(box, ['copy']), { label: note, color: 'text', enters: ['snap', 0.5] }];
  }

  const [left, right] = cellsOf(layout.stage, 2, 1, layout.stage.left) as [Box, Box];
  const [before, after] = [sliceRows(left, 0.27, 0.79), sliceRows(right, 0.27, 0.79)];
  const around = (
    box: Box,
    color: ColorName,
    lines: (string | undefined)[],
    named?: CueRange,
    rated?: CueRange,
  ) => [
    ...text(lines[0], STYLE.smallLabel, sliceRows(box, 0, 0.06), 'text', named),
    ...text(lines[1], FIGURE, sliceRows(box, 0.06, 0.18), color, named),
    ...text(lines[2], STYLE.smallLabel, sliceRows(box, 0.81, 0.875), 'text', rated),
    ...text(lines[3], FIGURE, sliceRows(box, 0.875, 0.99), color, rated),
  ];
  const schematic = (box: Box): Mark => ({
    label: typesetter.line(labels.schematic, STYLE.note, box, 'end'),
    color: 'faint',
  });
  const odd = size ? formatWholeNumber(size, words) : `≠ ${STEP} × n`;
  const even = padded ? formatWholeNumber(padded, words) : `${STEP} × n`;
  const hoped = fast ? rate(fast.tflops) : peak ? fillValue(labels.atMost, rate(peak, 2)) : undefined;
  const { bars } = layout.cover;
  const [slipped, padding] = cellsOf(bars, 2, 1, layout.stage.left) as [Box, Box];
  const rowsIn = (box: Box) => sliceRows(box, 0.14, 0.8);
  const sideBySide = [
    ...drifting(rowsIn(slipped)),
    ...snapping(rowsIn(padding), rowsIn(padding)),
    schematic(above(rowsIn(slipped), COLUMNS)),
    ...text(fillValue(labels.rowOf, odd), FIGURE, sliceRows(slipped, 0.83, 1), 'gpu'),
    ...text(fillValue(labels.rowOf, even), FIGURE, sliceRows(padding, 0.83, 1), 'event'),
  ];
  const indivisible = typesetter.line(
    fillValue(labels.indivisible, odd),
    STYLE.figure,
    sliceRows(bars, 0.02, 0.17),
    'end',
  );
  const alone = [...drifting(sliceRows(bars, 0.2, 0.89)), schematic(sliceRows(bars, 0.91, 1))];
  return {
    cues: { drift: [0.8, 2.9], copy: [3.4, 3.8], pad: [3.9, 4.4], snap: [4.6, 5.2], verdict: [5.2, 5.6] },
    marks: [
      ...snapping(after, before),
      ...drifting(before),
      schematic(above(before, COLUMNS)),
      ...around(left, 'gpu', [labels.row, odd, labels.slow, slow && rate(slow.tflops)], undefined, [
        'drift',
        0.85,
      ]),
      ...around(right, 'event', [labels.paddedRow, even, labels.fast, hoped], ['pad'], ['verdict']),
    ],
    coverShows: cured && 'halves',
    coverMarks: cured ? sideBySide : size ? [...alone, { label: indivisible, color: 'gpu' }] : alone,
    pickTexts: (it) => it.why.grid,
    say: sayWith(profile.figures),
  };
};
