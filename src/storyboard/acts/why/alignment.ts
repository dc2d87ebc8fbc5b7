// The scene for a matrix whose rows' length is no multiple of 8. On the left, each row pushes the next off
// the 8-element grid that fast kernels need. On the right, the rows are padded with zeros and snap back onto
// it. Its texts are under `why.grid` in the words.
import { range } from 'd3-array';
import { findPaddedProduct, listProductSizes } from '../../../analysis/mechanisms';
import { formatNumber } from '../../../common/units';
import type { ColorName } from '../../../parts/colors';
import { type CueRange, type Mark, stagger } from '../../../parts/drawing';
import { type Box, inset, lerp, sliceRows } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE, type TextStyle } from '../../../parts/typography/faces';
import type { CauseStory } from '../../../story/cause';
import { formatWholeNumber } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { Illustration } from '../../scenes/illustration';
import { splitIntoHalves } from './halves';

const CUES = {
  drift: [0.8, 2.9],
  copy: [3.4, 3.8],
  pad: [3.9, 4.4],
  snap: [4.6, 5.2],
  verdict: [5.2, 5.6],
} as const;

const ALIGNMENT = 8;
const COLUMNS = 24;
const ROWS = 6;
const FIGURE_STYLE: TextStyle = { ...STYLE.figure, face: 'display', size: 64 };

/** The rows as they are drawn. All figures are in columns. */
interface DrawnRows {
  /** How far past a line of the grid each row starts. */
  starts: number[];
  length: number;
  paddedLength: number;
}

/** A drawn row is short, but it overhangs the grid by as much as a real row of this size does. */
function planRows(size = 1): DrawnRows {
  const overhang = size % ALIGNMENT;
  const starts = range(ROWS).map((row) => (row * overhang) % ALIGNMENT);
  // A row has two whole groups of 8, or only one if a shifted row would then leave the picture.
  const alignedPart = Math.max(...starts) + overhang > ALIGNMENT ? ALIGNMENT : 2 * ALIGNMENT;
  return { starts, length: alignedPart + overhang, paddedLength: alignedPart + ALIGNMENT };
}

const placeColumn = (matrix: Box, column: number) => lerp(matrix.left, matrix.right, column / COLUMNS);

/** Returns the cells of one row, from one column to another. */
function placeCells(matrix: Box, row: number, from: number, to: number): Box {
  const rowBox = inset(sliceRows(matrix, row / ROWS, (row + 1) / ROWS), 0, 6);
  return { ...rowBox, left: placeColumn(matrix, from), right: placeColumn(matrix, to) };
}

/** Returns the room for a label over the matrix, from its left edge to a column. */
function placeAbove(matrix: Box, column: number): Box {
  return {
    left: matrix.left,
    right: placeColumn(matrix, column),
    top: matrix.top - 48,
    bottom: matrix.top - 8,
  };
}

/** Thin gaps cut the rows into cells of one number each, and every eighth gap is a line of the grid. */
function drawGrid(matrix: Box, enters?: CueRange): Mark[] {
  const traceLines = (step: number, overshoot: number) =>
    range(0, COLUMNS + 1, step)
      .map(
        (column) => `M${placeColumn(matrix, column)} ${matrix.top - overshoot}V${matrix.bottom + overshoot}`,
      )
      .join('');
  return [
    { d: traceLines(1, 0), color: 'background', width: 4, enters },
    { d: traceLines(ALIGNMENT, 4), color: 'timer', width: 4, enters },
  ];
}

/** Rows follow each other in memory, so the tail of each row wraps around and shifts the next one to the right. */
function drawUnalignedRows(
  { starts, length }: DrawnRows,
  matrix: Box,
  { typesetter, words }: LayoutKit,
): Mark[] {
  const rows = starts.flatMap((start, row): Mark[] => {
    const shifts = stagger('drift', Math.max(0, row - 1), ROWS - 1);
    const shifted = placeCells(matrix, row, start, start + length);
    const bar: Mark = {
      box: placeCells(matrix, row, 0, length),
      moves: [[shifts, shifted]],
      color: 'gpu',
      radius: 0,
    };
    if (start === 0) return [bar];

    const endAbove = (starts[row - 1] ?? 0) + length;
    const tailAbove = placeCells(matrix, row - 1, endAbove - start, endAbove);
    const wrappedTail = placeCells(matrix, row, 0, start);
    const [, from = 0, to = 1] = shifts;
    const liftsOff: CueRange = ['drift', from, from + 0.02];
    const lands: CueRange = ['drift', to - 0.03, to];
    return [
      bar,
      { box: wrappedTail, color: 'gpu', strength: 0.25, radius: 0, enters: lands },
      {
        box: tailAbove,
        moves: [[shifts, wrappedTail]],
        color: 'timer',
        radius: 0,
        enters: liftsOff,
        leaves: lands,
      },
    ];
  });
  const gridLabel = typesetter.line(
    words.why.grid.labels.step,
    STYLE.smallLabel,
    placeAbove(matrix, 2 * ALIGNMENT),
  );
  return [...rows, ...drawGrid(matrix), { label: gridLabel, color: 'timer' }];
}

/** Copies of the shifted rows come over from `source`, grow a tail of zeros, and snap to the grid. */
function drawPaddedRows(
  drawnRows: DrawnRows,
  matrix: Box,
  source: Box,
  { typesetter, words }: LayoutKit,
): Mark[] {
  const { starts, length, paddedLength } = drawnRows;
  const rows = starts.flatMap((start, row): Mark[] => {
    const end = start + length;
    const original = placeCells(source, row, start, end);
    const shifted = placeCells(matrix, row, start, end);
    const snap: [CueRange, Box] = [['snap'], placeCells(matrix, row, 0, length)];
    const copyMoves: [CueRange, Box][] = [[['copy'], shifted], snap];
    const zerosMoves: [CueRange, Box][] = [
      [['pad'], placeCells(matrix, row, end, Math.min(COLUMNS, start + paddedLength))],
      [['snap'], placeCells(matrix, row, length, paddedLength)],
    ];
    return [
      {
        box: original,
        moves: copyMoves,
        color: 'gpu',
        radius: 0,
        enters: ['copy', 0, 0.1],
        leaves: ['snap', 0.95],
      },
      { box: shifted, moves: [snap], color: 'event', radius: 0, enters: ['snap', 0.5] },
      {
        box: placeCells(matrix, row, end, end),
        moves: zerosMoves,
        color: 'text',
        radius: 0,
        enters: ['pad', 0, 0.1],
      },
    ];
  });
  const zerosLabel = typesetter.line(
    words.why.grid.labels.zeros,
    STYLE.smallLabel,
    placeAbove(matrix, paddedLength),
    'end',
  );
  return [
    ...rows,
    ...drawGrid(matrix, ['copy']),
    { label: zerosLabel, color: 'text', enters: ['snap', 0.5] },
  ];
}

export function illustrateAlignment(
  { finding, profile, cured }: CauseStory,
  kit: LayoutKit,
): Illustration | undefined {
  if (finding.code !== 'slow-op' || finding.cause !== 'unaligned') return undefined;
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.grid;

  // If both sides of the matrix are odd, the last is the length of its rows.
  const oddSize = finding.oddSizes.at(-1);
  const slowProduct = profile.arithmetic.find(
    (operation) => operation.name === 'matmul' && oddSize && listProductSizes(operation).includes(oddSize),
  );
  // The padded size and its rate are measured if there is a cured recording, and else they are the advice's.
  const paddedProduct = slowProduct && findPaddedProduct(slowProduct, cured);
  const oddSizeIndex = listProductSizes(slowProduct).indexOf(oddSize ?? 0);
  const paddedSize = listProductSizes(paddedProduct)[oddSizeIndex] ?? finding.cure?.sizes?.at(-1)?.[1];
  const oddText = oddSize ? formatWholeNumber(oddSize, words) : `≠ ${ALIGNMENT} × n`;
  const paddedText = paddedSize ? formatWholeNumber(paddedSize, words) : `${ALIGNMENT} × n`;
  const formatRate = (tflops: number, digits?: number) =>
    `${formatNumber(tflops, words.notation, digits)}\u00a0TFLOP/s`;
  function formatPaddedRate(): string | undefined {
    if (paddedProduct) return formatRate(paddedProduct.tflops);
    const peak = slowProduct && profile.peaks?.halfTflops;
    return peak ? fillValue(labels.atMost, formatRate(peak, 2)) : undefined;
  }

  const rows = planRows(oddSize);
  function drawText(
    text: string | undefined,
    style: TextStyle,
    box: Box,
    color: ColorName,
    enters?: CueRange,
  ): Mark[] {
    return text ? [{ label: typesetter.line(text, style, box), color, enters }] : [];
  }
  const drawRowSize = (half: Box, caption: string, size: string, color: ColorName, enters?: CueRange) => [
    ...drawText(caption, STYLE.smallLabel, sliceRows(half, 0, 0.06), 'text', enters),
    ...drawText(size, FIGURE_STYLE, sliceRows(half, 0.06, 0.18), color, enters),
  ];
  const drawRate = (
    half: Box,
    caption: string,
    rate: string | undefined,
    color: ColorName,
    enters: CueRange,
  ) => [
    ...drawText(caption, STYLE.smallLabel, sliceRows(half, 0.81, 0.875), 'text', enters),
    ...drawText(rate, FIGURE_STYLE, sliceRows(half, 0.875, 0.99), color, enters),
  ];
  const drawSchematicNote = (box: Box): Mark => ({
    label: typesetter.line(labels.schematic, STYLE.note, box, 'end'),
    color: 'faint',
  });

  function drawStage(): Mark[] {
    const [left, right] = splitIntoHalves(layout.stage, kit);
    const unaligned = sliceRows(left, 0.27, 0.79);
    return [
      ...drawPaddedRows(rows, sliceRows(right, 0.27, 0.79), unaligned, kit),
      ...drawUnalignedRows(rows, unaligned, kit),
      drawSchematicNote(placeAbove(unaligned, COLUMNS)),
      ...drawRowSize(left, labels.row, oddText, 'gpu'),
      ...drawRate(left, labels.slow, slowProduct && formatRate(slowProduct.tflops), 'gpu', ['drift', 0.85]),
      ...drawRowSize(right, labels.paddedRow, paddedText, 'event', ['pad']),
      ...drawRate(right, labels.fast, formatPaddedRate(), 'event', ['verdict']),
    ];
  }

  function drawPairCover(): Mark[] {
    const [left, right] = splitIntoHalves(layout.cover.bars, kit);
    const unaligned = sliceRows(left, 0.14, 0.8);
    const padded = sliceRows(right, 0.14, 0.8);
    return [
      ...drawUnalignedRows(rows, unaligned, kit),
      ...drawPaddedRows(rows, padded, padded, kit),
      drawSchematicNote(placeAbove(unaligned, COLUMNS)),
      ...drawText(fillValue(labels.rowOf, oddText), FIGURE_STYLE, sliceRows(left, 0.83, 1), 'gpu'),
      ...drawText(fillValue(labels.rowOf, paddedText), FIGURE_STYLE, sliceRows(right, 0.83, 1), 'event'),
    ];
  }

  function drawSingleCover(): Mark[] {
    const { bars } = layout.cover;
    const marks = [
      ...drawUnalignedRows(rows, sliceRows(bars, 0.2, 0.89), kit),
      drawSchematicNote(sliceRows(bars, 0.91, 1)),
    ];
    if (!oddSize) return marks;
    const label = typesetter.line(
      fillValue(labels.indivisible, oddText),
      STYLE.figure,
      sliceRows(bars, 0.02, 0.17),
      'end',
    );
    return [...marks, { label, color: 'gpu' }];
  }

  return {
    cues: CUES,
    marks: drawStage(),
    coverMarks: cured ? drawPairCover() : drawSingleCover(),
    coverShows: cured && 'halves',
    pickTexts: (texts) => texts.why.grid,
    say: kit.sayWith(profile.figures),
  };
}
