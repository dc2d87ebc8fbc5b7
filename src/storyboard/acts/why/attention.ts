// The scene for unfused attention. On the left, the whole matrix of scores is written to the GPU's memory. On the
// right, as in FlashAttention, one tile sweeps the matrix and no score is kept. Its texts are under `why.scores`.
import type { AttentionScores } from '../../../analysis/findings/types';
import { mapDefined } from '../../../common/map-defined';
import type { ColorName } from '../../../parts/colors';
import { type CueRange, type Mark, stagger } from '../../../parts/drawing';
import {
  type Box,
  boxesToPath,
  boxHeight,
  boxWidth,
  inset,
  middleX,
  middleY,
  sliceLeft,
  sliceRows,
  splitIntoGrid,
} from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE, type TextStyle } from '../../../parts/typography/faces';
import { getLabelBox, type Label } from '../../../parts/typography/typesetter';
import type { CauseStory } from '../../../story/cause';
import { mapBoth } from '../../../story/pair';
import type { Words } from '../../../words';
import { formatMemorySize, formatWholeNumber } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { Illustration } from '../../scenes/illustration';
import { splitIntoHalves } from './halves';

const CUES = { fill: [0.6, 2.2], copy: [2.8, 3.2], sweep: [3.2, 4.9], verdict: [4.9, 5.3] } as const;

const CELLS_PER_SIDE = 12;
const TILES_PER_SIDE = 6;
const CELL_GAP = 3;
/** A score is drawn in one of these strengths of colour. The last is for the diagonal. */
const SHADES = [0.4, 0.62, 0.9];
/** Q and K are drawn as thin strips along the matrix that they span. */
const STRIP_WIDTH = 48;
const MEMORY_HEIGHT = 184;
const SHAPE_LINE_HEIGHT = 44;
const FIGURE_STYLE: TextStyle = { ...STYLE.figure, face: 'display', size: 120 };
const TILE_LOOK = { color: 'event', radius: 4 } as const;

/** What one half of the scene says about memory. */
interface MemoryUse {
  caption: string;
  /** Such as "4 GB", or "nothing". */
  amount: string;
}

interface ShapeLine {
  text: string;
  style: TextStyle;
  color: ColorName;
}

type Half = ReturnType<typeof layOutHalf>;

/** The memory stands under the matrix, or beside it where there is room. */
function layOutHalf(box: Box) {
  const isBeside = boxWidth(box) > 1.4 * boxHeight(box);
  const side = isBeside
    ? Math.min(boxHeight(box), boxWidth(box) * 0.52)
    : Math.min(boxHeight(box) - MEMORY_HEIGHT, boxWidth(box));
  const right = box.left + side;
  const bottom = box.top + side;
  const matrix = { left: box.left + STRIP_WIDTH, top: box.top + STRIP_WIDTH, right, bottom };
  const memory = isBeside
    ? { ...inset(matrix, 0, side * 0.05), left: right + 70, right: box.right }
    : { ...box, top: bottom, bottom: bottom + MEMORY_HEIGHT };
  const memoryBar = sliceRows(memory, 0.32, 0.56);
  return {
    matrix,
    Q: { ...matrix, left: box.left, right: matrix.left - 8 },
    K: { ...matrix, top: box.top, bottom: matrix.top - 8 },
    caption: sliceRows(memory, 0.08, 0.3),
    memoryBar,
    amount: sliceRows(memory, 0.58, 0.98),
    arrowToMemory: isBeside
      ? `M${right + 12} ${middleY(memoryBar)}h44m-15 -15l15 15l-15 15`
      : `M${right - 16} ${bottom + 10}v38m-15 -15l15 15l15 -15`,
  };
}

const whileRowFills = (row: number) => stagger('fill', row, CELLS_PER_SIDE, 0.35);

/** Tokens attend most to themselves, which lights the diagonal. The other cells only have to look irregular. */
function chooseShade(row: number, column: number): number {
  return column === row ? 2 : ((row * 7 + column * column * 3 + row * column) % 5) % 2;
}

function drawScores(matrix: Box): Mark[] {
  return splitIntoGrid(matrix, 1, CELLS_PER_SIDE, CELL_GAP).flatMap((rowBox, row) => {
    const cells = splitIntoGrid(rowBox, CELLS_PER_SIDE, 1, CELL_GAP);
    return SHADES.map((fill, shade): Mark => {
      const cellsOfShade = cells.filter((_, column) => chooseShade(row, column) === shade);
      return { d: boxesToPath(cellsOfShade), color: 'gpu', fill, enters: whileRowFills(row) };
    });
  });
}

function drawEmptyCells(matrix: Box, enters?: CueRange): Mark {
  const cells = splitIntoGrid(matrix, CELLS_PER_SIDE, CELLS_PER_SIDE, CELL_GAP);
  return { d: boxesToPath(cells), color: 'edge', fill: 0.6, enters };
}

/** Draws the empty matrix, the empty memory, and Q and K. They fade in, as no lane of another act is like them. */
function drawEmptyHalf(half: Half, { typesetter }: LayoutKit, enters: CueRange): Mark[] {
  return [
    drawEmptyCells(half.matrix, enters),
    { box: half.memoryBar, color: 'edge', strength: 0.6, enters },
    ...(['Q', 'K'] as const).flatMap((name): Mark[] => {
      const label = typesetter.line(name, STYLE.smallLabel, half[name], 'middle');
      return [
        { box: half[name], color: 'accent', enters },
        { label, color: 'accent', isOnFill: true, enters },
      ];
    }),
  ];
}

/** Puts a plain background behind a label, so that it can be read over the matrix. */
function drawOnPlate(label: Label, color: ColorName, enters?: CueRange): Mark[] {
  return [
    { box: inset(getLabelBox(label), -14, -8), color: 'background', enters },
    { label, color, enters },
  ];
}

const centerOnMatrix = (text: string, style: TextStyle, matrix: Box, { typesetter }: LayoutKit) =>
  typesetter.line(text, style, inset(matrix, 24), 'middle');

/** Writes lines of text on one plate, in the middle of the matrix. */
function drawShape(lines: ShapeLine[], matrix: Box, { typesetter, layout }: LayoutKit): Mark[] {
  const enters: CueRange = ['fill', 0.85];
  const height = Math.min(boxHeight(matrix), lines.length * SHAPE_LINE_HEIGHT * layout.typeScale);
  const block = inset(matrix, 18, (boxHeight(matrix) - height) / 2);
  const rows = splitIntoGrid(block, 1, lines.length, 0);
  const texts = lines.map(({ text, style, color }, index) => {
    return { label: typesetter.line(text, style, rows[index] ?? block, 'middle'), color, enters };
  });
  if (texts.length === 0) return [];
  const width = Math.max(...texts.map(({ label }) => boxWidth(getLabelBox(label))));
  return [
    { box: inset(block, (boxWidth(block) - width) / 2 - 10, -6), color: 'background', enters },
    ...texts,
  ];
}

/** Multiplies out the size of the scores: one matrix, times the batch and the heads. */
function listShapeLines(scores: AttentionScores | undefined, showsSize: boolean, words: Words): ShapeLine[] {
  if (!scores) return [];
  const { labels } = words.why.scores;
  const multiply = (sizes: number[]) => sizes.map((size) => formatWholeNumber(size, words)).join(' × ');
  const figure = (text: string): ShapeLine => ({ text, style: STYLE.label, color: 'text' });
  return [
    figure(multiply(scores.sides)),
    figure(fillValue(labels.matrices, multiply(scores.stack))),
    { text: labels.batchAndHeads, style: STYLE.note, color: 'faint' },
    ...(showsSize ? [figure(`= ${formatMemorySize(scores.mib, words)}`)] : []),
  ];
}

/** The rows of scores fill in one after another, and the memory fills in step with them. */
function drawUnfusedHalf(half: Half, memory: MemoryUse, shape: ShapeLine[], kit: LayoutKit): Mark[] {
  const { typesetter } = kit;
  const storedRows = splitIntoGrid(half.memoryBar, CELLS_PER_SIDE, 1, CELL_GAP).map((box, row): Mark => ({
    box,
    radius: 4,
    color: 'gpu',
    enters: whileRowFills(row),
  }));
  return [
    ...drawEmptyHalf(half, kit, ['enter', 0.4]),
    ...drawScores(half.matrix),
    { label: typesetter.line(memory.caption, STYLE.label, half.caption), color: 'text' },
    ...storedRows,
    { d: half.arrowToMemory, color: 'gpu', width: 6, enters: ['fill', 0, 0.2] },
    ...drawShape(shape, half.matrix, kit),
    {
      label: typesetter.line(memory.amount, FIGURE_STYLE, half.amount),
      color: 'gpu',
      enters: ['fill', 0.85],
    },
  ];
}

/** One tile snakes through the matrix, with a fading trail. `keptShare` is the measured share of memory still used. */
function drawTiledHalf(half: Half, memory: MemoryUse, keptShare: number | undefined, kit: LayoutKit): Mark[] {
  const { typesetter, words } = kit;
  const route = splitIntoGrid(half.matrix, 1, TILES_PER_SIDE, CELL_GAP).flatMap((row, index) => {
    const tiles = splitIntoGrid(row, TILES_PER_SIDE, 1, CELL_GAP);
    return index % 2 ? tiles : tiles.toReversed();
  });
  const duringSteps = (first: number, count = 1): CueRange => [
    'sweep',
    first / route.length,
    Math.min(1, (first + count) / route.length),
  ];
  const routeLine = `M${route.map((tile) => `${middleX(tile)} ${middleY(tile)}`).join('L')}`;
  const trail = route.slice(0, -1).map((box, step): Mark => ({
    ...TILE_LOOK,
    box,
    strength: 0.5,
    enters: duringSteps(step),
    leaves: duringSteps(step + 1, 4),
  }));
  const moves = route.map((box, step): [CueRange, Box] => [duringSteps(step), box]);
  const keptMemory = mapDefined(keptShare, (share): Mark => {
    const box = sliceLeft(half.memoryBar, Math.max(share, 6 / boxWidth(half.memoryBar)));
    return { ...TILE_LOOK, box, enters: duringSteps(0, route.length) };
  });
  const droppedLabel = centerOnMatrix(words.why.scores.labels.dropped, STYLE.label, half.matrix, kit);
  return [
    ...drawEmptyHalf(half, kit, ['copy']),
    { label: typesetter.line(memory.caption, STYLE.label, half.caption), color: 'text', enters: ['copy'] },
    { d: routeLine, color: 'event', isDashed: true, enters: ['verdict'] },
    ...trail,
    { ...TILE_LOOK, box: route[0] ?? half.matrix, moves, enters: ['copy', 0.8] },
    ...drawOnPlate(droppedLabel, 'event', ['verdict']),
    ...(keptMemory ? [keptMemory] : []),
    { label: typesetter.line(memory.amount, FIGURE_STYLE, half.amount), color: 'event', enters: ['verdict'] },
  ];
}

/** A comparison's cover shows the whole matrix beside one tile of it, each with the memory that it takes. */
function drawPairCover(unfused: MemoryUse, tiled: MemoryUse, kit: LayoutKit): Mark[] {
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.scores;
  const [left, right] = splitIntoHalves(layout.cover.bars, kit);
  const [full, empty] = mapBoth([left, right], (box) => {
    const side = Math.min(boxWidth(box), boxHeight(box) * 0.86);
    return { ...box, right: box.left + side, bottom: box.top + side };
  });
  const amountStyle = { ...FIGURE_STYLE, size: 72 };
  const tiles = splitIntoGrid(empty, TILES_PER_SIDE, TILES_PER_SIDE, CELL_GAP);
  return [
    ...drawScores(full),
    ...drawOnPlate(centerOnMatrix(unfused.amount, amountStyle, full, kit), 'text'),
    { label: typesetter.line(labels.allStored, STYLE.label, sliceRows(left, 0.88, 1)), color: 'gpu' },
    drawEmptyCells(empty),
    { ...TILE_LOOK, box: tiles[TILES_PER_SIDE + 1] ?? empty },
    ...drawOnPlate(centerOnMatrix(tiled.amount, amountStyle, empty, kit), 'event'),
    { label: typesetter.line(labels.tileStored, STYLE.label, sliceRows(right, 0.88, 1)), color: 'event' },
  ];
}

export function illustrateAttention(
  { finding, profile, cured }: CauseStory,
  kit: LayoutKit,
): Illustration | undefined {
  if (finding.code !== 'slow-op' || finding.cause !== 'unfused-attention') return undefined;
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.scores;
  const { scores } = finding;

  // If a pair has measured that the call's memory fell, those two amounts are shown. Otherwise the scores' size is.
  const mibBefore = profile.run?.memory?.callMiB ?? 0;
  const mibAfter = cured?.run?.memory?.callMiB ?? Infinity;
  const isMeasured = mibAfter < mibBefore;
  const shape = listShapeLines(scores, isMeasured, words);
  const copies = mapDefined(scores?.copies, (count) => fillValue(labels.copies, String(count)));
  const unfused: MemoryUse = isMeasured
    ? { caption: copies ?? labels.callMemory, amount: formatMemorySize(mibBefore, words) }
    : { caption: labels.memory, amount: scores ? formatMemorySize(scores.mib, words) : labels.everything };
  const tiled: MemoryUse = isMeasured
    ? { caption: labels.callMemory, amount: formatMemorySize(mibAfter, words) }
    : { caption: labels.memory, amount: labels.nothing };

  const [left, right] = splitIntoHalves(layout.stage, kit);
  const unfusedHalf = layOutHalf(sliceRows(left, 0.085, 1));
  const tiledHalf = layOutHalf(sliceRows(right, 0.085, 1));
  const layOutTitle = (text: string, box: Box) =>
    typesetter.line(text, STYLE.figure, sliceRows(box, -0.01, 0.07));
  const note = typesetter.line(labels.schematic, STYLE.note, sliceRows(right, 0, 0.07), 'end');
  return {
    cues: CUES,
    marks: [
      { label: layOutTitle(labels.whole, left), color: 'gpu' },
      { label: layOutTitle(labels.tiled, right), color: 'event', enters: ['copy'] },
      { label: note, color: 'faint', enters: ['copy'] },
      ...drawUnfusedHalf(unfusedHalf, unfused, shape, kit),
      ...drawTiledHalf(tiledHalf, tiled, isMeasured ? mibAfter / mibBefore : undefined, kit),
    ],
    coverMarks: cured
      ? drawPairCover(unfused, tiled, kit)
      : drawUnfusedHalf(layOutHalf(layout.cover.bars), unfused, shape, kit),
    coverShows: cured && 'halves',
    pickTexts: (texts) => texts.why.scores,
    say: kit.sayWith(profile.figures),
  };
}
