// An odd size: rows whose length is no multiple of 8 push each other off the grid. Padded with zeros, they snap back.
import { range } from 'd3-array';
import { formatNumber } from '../../../common/units';
import { paddedTwinOf, sidesOf } from '../../../measurement/analysis/mechanisms';
import type { ColorName } from '../../../parts/colors';
import { inTurn, type Mark, type When } from '../../../parts/drawing';
import { type Box, grid as cellsOf, inset, mix, slice } from '../../../parts/geometry';
import { STYLE, type Style } from '../../../parts/typography/faces';
import { countOf } from '../../../words/figures';
import { withValue } from '../../../words/say';
import type { WhyScene } from './scene';

const [STEP, COLUMNS, ROWS] = [8, 24, 6];
const FIGURE: Style = { ...STYLE.figure, face: 'display', size: 64 };

/** The cells of one row, from one column to another. */
function span(box: Box, row: number, from: number, to: number): Box {
  const [left = 0, right = 0] = [from, to].map((it) => mix(box.left, box.right, it / COLUMNS));
  return { ...inset(slice(box, row / ROWS, (row + 1) / ROWS), 0, 6), left, right };
}

/** The room for a label over the rows, up to a column. */
const above = (box: Box, to: number): Box => ({
  ...span(box, 0, 0, to),
  top: box.top - 48,
  bottom: box.top - 8,
});

/** Thin gaps cut the rows into cells of one number each, and every eighth gap is a line of the grid. */
function ruling(box: Box, enters?: When): Mark[] {
  const lines = (every: number, beyond: number) =>
    range(0, COLUMNS + 1, every)
      .map((it) => `M${span(box, 0, it, it).left} ${box.top - beyond}V${box.bottom + beyond}`)
      .join('');
  return [
    { d: lines(1, 0), color: 'background', width: 4, enters },
    { d: lines(STEP, 4), color: 'timer', width: 4, enters },
  ];
}

export const grid: WhyScene = ({ finding, profile, cured }, { layout, typesetter, words, sayWith }) => {
  if (finding.code !== 'slow-op' || finding.cause !== 'unaligned') return undefined;
  const { labels } = words.why.grid;
  // The last odd size is shown, because the first may be the number of rows, which needs no alignment.
  const size = finding.oddSizes.at(-1);
  const slow = profile.arithmetic.find((it) => it.name === 'matmul' && size && sidesOf(it).includes(size));
  const fast = slow && paddedTwinOf(slow, cured);
  const padded = sidesOf(fast)[sidesOf(slow).indexOf(size ?? 0)] ?? finding.cure?.sizes?.at(-1)?.[1];
  const rate = (tflops: number, digits?: number) =>
    `${formatNumber(tflops, words.notation, digits)}\u00a0TFLOP/s`;
  const peak = slow && profile.peaks?.halfTflops;

  // A drawn row is short, but overhangs the grid by as much as the real one.
  const overhang = (size ?? 1) % STEP;
  const starts = range(ROWS).map((row) => (row * overhang) % STEP);
  const length = overhang + (Math.max(...starts) + overhang > STEP ? STEP : 2 * STEP);
  const paddedLength = length - overhang + STEP;

  const text = (line: string | undefined, style: Style, box: Box, color: ColorName, enters?: When): Mark[] =>
    line ? [{ label: typesetter.line(line, style, box), color, enters }] : [];

  function drifting(box: Box): Mark[] {
    const rows = starts.flatMap((start, row): Mark[] => {
      const turn = inTurn('drift', Math.max(0, row - 1), ROWS - 1);
      const moved = span(box, row, start, start + length);
      const bar: Mark = { box: span(box, row, 0, length), moves: [[turn, moved]], color: 'gpu', radius: 0 };
      const end = (starts[row - 1] ?? 0) + length;
      const tail = span(box, row - 1, end - start, end);
      const [gap, [, from = 0, to = 1]] = [span(box, row, 0, start), turn];
      const lands: When = ['drift', to - 0.03, to];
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
      const snap: [When, Box] = [['snap'], snapped];
      const end = start + length;
      const zeros: [When, Box][] = [
        [['pad'], span(box, row, end, Math.min(COLUMNS, start + paddedLength))],
        [['snap'], span(box, row, length, paddedLength)],
      ];
      const copied = { box: span(from, row, start, end), enters: ['copy', 0, 0.1] as When };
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
  const [before, after] = [slice(left, 0.27, 0.79), slice(right, 0.27, 0.79)];
  const around = (box: Box, color: ColorName, lines: (string | undefined)[], named?: When, rated?: When) => [
    ...text(lines[0], STYLE.smallLabel, slice(box, 0, 0.06), 'text', named),
    ...text(lines[1], FIGURE, slice(box, 0.06, 0.18), color, named),
    ...text(lines[2], STYLE.smallLabel, slice(box, 0.81, 0.875), 'text', rated),
    ...text(lines[3], FIGURE, slice(box, 0.875, 0.99), color, rated),
  ];
  const schematic = (box: Box): Mark => ({
    label: typesetter.line(labels.schematic, STYLE.note, box, 'end'),
    color: 'faint',
  });
  const odd = size ? countOf(size, words) : `≠ ${STEP} × n`;
  const even = padded ? countOf(padded, words) : `${STEP} × n`;
  const hoped = fast ? rate(fast.tflops) : peak ? withValue(labels.atMost, rate(peak, 2)) : undefined;
  const { bars } = layout.cover;
  const [slipped, padding] = cellsOf(bars, 2, 1, layout.stage.left) as [Box, Box];
  const rowsIn = (box: Box) => slice(box, 0.14, 0.8);
  const sideBySide = [
    ...drifting(rowsIn(slipped)),
    ...snapping(rowsIn(padding), rowsIn(padding)),
    schematic(above(rowsIn(slipped), COLUMNS)),
    ...text(withValue(labels.rowOf, odd), FIGURE, slice(slipped, 0.83, 1), 'gpu'),
    ...text(withValue(labels.rowOf, even), FIGURE, slice(padding, 0.83, 1), 'event'),
  ];
  const indivisible = typesetter.line(
    withValue(labels.indivisible, odd),
    STYLE.figure,
    slice(bars, 0.02, 0.17),
    'end',
  );
  const alone = [...drifting(slice(bars, 0.2, 0.89)), schematic(slice(bars, 0.91, 1))];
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
    cover: cured ? sideBySide : size ? [...alone, { label: indivisible, color: 'gpu' }] : alone,
    lines: (it) => it.why.grid,
    say: sayWith(profile.figures),
  };
};
