// Attention's matrix of scores is written to memory whole. Then one tile sweeps it, and nothing is kept.
import type { ColorName } from '../../../parts/colors';
import { stagger, type Mark, type CueRange } from '../../../parts/drawing';
import {
  type Box,
  splitIntoGrid,
  boxHeight,
  inset,
  sliceLeft,
  middleX,
  middleY,
  boxesToPath,
  sliceRows,
  boxWidth,
} from '../../../parts/geometry';
import { STYLE, type TextStyle } from '../../../parts/typography/faces';
import { getLabelBox } from '../../../parts/typography/typesetter';
import { formatWholeNumber, formatMemorySize } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import { mapBoth } from '../../../story/pair';
import type { IllustrateCause } from './scene';

const [CELLS, TILES] = [12, 6];
const SHADES = [0.4, 0.62, 0.9];
/** Q and K are thin beside the matrix that they span. */
const EDGE = 48;
const MEMORY_HEIGHT = 184;
const FIGURE: TextStyle = { ...STYLE.figure, face: 'display', size: 120 };

const turnOf = (row: number) => stagger('fill', row, CELLS, 0.35);

const scoresIn = (matrix: Box) =>
  splitIntoGrid(matrix, 1, CELLS, 3).flatMap((box, row) =>
    SHADES.map((fill, shade): Mark => {
      // Tokens attend most to themselves, which lights the diagonal.
      const shadeOf = (column: number) =>
        column === row ? 2 : ((row * 7 + column * column * 3 + row * column) % 5) % 2;
      const own = splitIntoGrid(box, CELLS, 1, 3).filter((_, column) => shadeOf(column) === shade);
      return { d: boxesToPath(own), color: 'gpu', fill, enters: turnOf(row) };
    }),
  );

/** The memory stands under the matrix, or beside it where there is room. */
function placesIn(box: Box) {
  const isBeside = boxWidth(box) > 1.4 * boxHeight(box);
  const side = Math.min(
    boxHeight(box) - (isBeside ? 0 : MEMORY_HEIGHT),
    boxWidth(box) * (isBeside ? 0.52 : 1),
  );
  const [right, bottom] = [box.left + side, box.top + side];
  const matrix = { left: box.left + EDGE, top: box.top + EDGE, right, bottom };
  const memory = isBeside
    ? { ...inset(matrix, 0, side * 0.05), left: right + 70, right: box.right }
    : { ...box, top: bottom, bottom: bottom + MEMORY_HEIGHT };
  const tray = sliceRows(memory, 0.32, 0.56);
  return {
    matrix,
    tray,
    Q: { ...matrix, left: box.left, right: matrix.left - 8 },
    K: { ...matrix, top: box.top, bottom: matrix.top - 8 },
    caption: sliceRows(memory, 0.08, 0.3),
    figure: sliceRows(memory, 0.58, 0.98),
    arrow: isBeside
      ? `M${right + 12} ${middleY(tray)}h44m-15 -15l15 15l-15 15`
      : `M${right - 16} ${bottom + 10}v38m-15 -15l15 15l15 -15`,
  };
}

type Places = ReturnType<typeof placesIn>;

export const illustrateAttention: IllustrateCause = (
  { finding, profile, cured },
  { layout, typesetter, words, sayWith },
) => {
  if (finding.code !== 'slow-op' || finding.cause !== 'unfused-attention') return undefined;
  const { labels } = words.why.scores;
  const [was = 0, now = Infinity] = [profile, cured].map((it) => it?.run?.memory?.callMiB);
  const isMeasured = now < was;
  const mib = isMeasured ? was : finding.scores?.mib;
  const size = finding.scores?.sides.map((it) => formatWholeNumber(it, words)).join(' × ');
  const matrices = finding.scores?.matrices ?? 1;
  const counted =
    matrices > 1 ? fillValue(labels.matrices, formatWholeNumber(matrices, words)) : labels.memory;
  const stored = isMeasured ? labels.callMemory : counted;
  const much = mib ? formatMemorySize(mib, words) : labels.everything;
  const little = isMeasured ? formatMemorySize(now, words) : labels.nothing;

  const text = (line: string, style: TextStyle, box: Box, color: ColorName, enters?: CueRange): Mark => ({
    label: typesetter.line(line, style, box),
    color,
    enters,
  });

  const frame = (at: Places, enters?: CueRange, from = at): Mark[] => [
    { d: boxesToPath(splitIntoGrid(at.matrix, CELLS, CELLS, 3)), color: 'edge', fill: 0.6, enters },
    { box: at.tray, color: 'edge', strength: 0.6, enters },
    ...(['Q', 'K'] as const).flatMap((name): Mark[] => {
      const label = typesetter.line(name, STYLE.smallLabel, at[name], 'middle');
      return [
        { box: from[name], moves: enters && [[enters, at[name]]], color: 'accent', enters },
        { label, from: enters && [enters, from[name]], color: 'accent', isOnIt: true, enters },
      ];
    }),
  ];

  function plate(
    matrix: Box,
    line: string,
    color: ColorName,
    enters?: CueRange,
    style: TextStyle = STYLE.label,
  ): Mark[] {
    const label = typesetter.line(line, style, inset(matrix, 24), 'middle');
    return [
      { box: inset(getLabelBox(label), -14, -8), color: 'background', enters },
      { label, color, enters },
    ];
  }

  function whole(at: Places): Mark[] {
    const rows = splitIntoGrid(at.matrix, 1, CELLS, 3);
    const written = splitIntoGrid(at.tray, CELLS, 1, 3).map((slot, row): Mark => {
      const [cue, from = 0] = turnOf(row);
      const moves: [CueRange, Box][] = [[turnOf(row), slot]];
      return { box: rows[row] ?? slot, moves, radius: 4, color: 'gpu', enters: [cue, from, from + 0.03] };
    });
    return [
      ...frame(at),
      ...scoresIn(at.matrix),
      text(stored, STYLE.label, at.caption, 'text'),
      ...written,
      { d: at.arrow, color: 'gpu', width: 6, enters: ['fill', 0, 0.2] },
      ...(size ? plate(at.matrix, size, 'text', ['fill', 0.85]) : []),
      text(much, FIGURE, at.figure, 'gpu', ['fill', 0.85]),
    ];
  }

  function tiled(at: Places, from: Places): Mark[] {
    const route = splitIntoGrid(at.matrix, 1, TILES, 3).flatMap((row, index) =>
      index % 2 ? splitIntoGrid(row, TILES, 1, 3) : splitIntoGrid(row, TILES, 1, 3).reverse(),
    );
    const step = (index: number, steps = 1): CueRange => [
      'sweep',
      index / route.length,
      Math.min(1, (index + steps) / route.length),
    ];
    const tile = { color: 'event', radius: 4 } as const;
    const kept = sliceLeft(at.tray, Math.max(now / was, 6 / boxWidth(at.tray)));
    return [
      ...frame(at, ['copy'], from),
      text(isMeasured ? labels.callMemory : labels.memory, STYLE.label, at.caption, 'text', ['copy']),
      {
        d: `M${route.map((it) => `${middleX(it)} ${middleY(it)}`).join('L')}`,
        color: 'event',
        isDashed: true,
        enters: ['verdict'],
      },
      ...route.slice(0, -1).map((box, index) => ({
        ...tile,
        box,
        strength: 0.5,
        enters: step(index),
        leaves: step(index + 1, 4),
      })),
      {
        ...tile,
        box: route[0] ?? at.matrix,
        moves: route.map((box, index) => [step(index), box]),
        enters: ['copy', 0.8],
      },
      ...plate(at.matrix, labels.dropped, 'event', ['verdict']),
      ...(isMeasured ? [{ ...tile, box: kept, enters: step(0, route.length) }] : []),
      text(little, FIGURE, at.figure, 'event', ['verdict']),
    ];
  }

  /** The whole matrix beside one tile of it, each with the memory that it takes. */
  function sideBySide(): Mark[] {
    const halves = splitIntoGrid(layout.cover.bars, 2, 1, layout.stage.left) as [Box, Box];
    const [full, empty] = mapBoth(halves, (it) => {
      const side = Math.min(boxWidth(it), boxHeight(it) * 0.86);
      return { ...it, right: it.left + side, bottom: it.top + side };
    });
    return [
      ...scoresIn(full),
      ...plate(full, much, 'text', undefined, { ...FIGURE, size: 72 }),
      text(labels.allStored, STYLE.label, sliceRows(halves[0], 0.88, 1), 'gpu'),
      { d: boxesToPath(splitIntoGrid(empty, CELLS, CELLS, 3)), color: 'edge', fill: 0.6 },
      { box: splitIntoGrid(empty, TILES, TILES, 3)[TILES + 1] ?? empty, color: 'event', radius: 4 },
      ...plate(empty, little, 'event', undefined, { ...FIGURE, size: 72 }),
      text(labels.tileStored, STYLE.label, sliceRows(halves[1], 0.88, 1), 'event'),
    ];
  }

  const [left, right] = splitIntoGrid(layout.stage, 2, 1, layout.stage.left) as [Box, Box];
  const [before, after] = [left, right].map((it) => placesIn(sliceRows(it, 0.085, 1))) as [Places, Places];
  const note = typesetter.line(labels.schematic, STYLE.note, sliceRows(right, 0, 0.07), 'end');
  return {
    cues: { fill: [0.6, 2.2], copy: [2.8, 3.2], sweep: [3.2, 4.9], verdict: [4.9, 5.3] },
    marks: [
      text(labels.whole, STYLE.figure, sliceRows(left, -0.01, 0.07), 'gpu'),
      text(labels.tiled, STYLE.figure, sliceRows(right, -0.01, 0.07), 'event', ['copy']),
      { label: note, color: 'faint', enters: ['copy'] },
      ...whole(before),
      ...tiled(after, before),
    ],
    coverMarks: cured ? sideBySide() : whole(placesIn(layout.cover.bars)),
    coverShows: cured && 'halves',
    pickTexts: (it) => it.why.scores,
    say: sayWith(profile.figures),
  };
};
