// Fits a diff into a code panel: it chooses the font size, wraps long lines, and leaves out what has no room.
import { least, range, sort, sum } from 'd3-array';
import type { DiffLine } from '../../parts/code/diff';
import { wrapCodeOrOmit } from '../../parts/code/listing';
import { wrapCode } from '../../parts/code/python';
import { type Box, boxHeight, boxWidth, inset, middleY, splitIntoGrid } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { MIN_FONT_SIZE, STYLE } from '../../parts/typography/faces';
import { measureTextWidth } from '../../parts/typography/measure';

export type DiffPanel = ReturnType<typeof layOutDiffPanel>;

/** One row on the screen. A long line is wrapped into several, and only the first of them shows its sign. */
type DiffRow = DiffLine & { isContinuation?: boolean };

const PADDING = { x: 24, y: 16 };
const MAX_FONT_SIZE = 46;
/** The margin for the signs + and - is this many characters wide. */
const GUTTER_COLUMNS = 1.7;
/** Line heights are in ems. */
const LINE_HEIGHT = 1.7;
const MIN_LINE_HEIGHT = 1.25;
/** Even a diff of one line takes this share of the room, so that the picture is not left half empty. */
const MIN_PANEL_SHARE = 0.7;
/** A diff that is cut shows an unchanged line only if it is at most this far from a changed one. */
const CONTEXT_LINES = 2;

/** Returns the height of a panel that holds so many rows in the smallest type. */
export const computeDiffHeight = (rows: number) =>
  rows * MIN_FONT_SIZE.code * MIN_LINE_HEIGHT + 2 * PADDING.y;

/**
 * Returns the lines' indices in the order in which they get room. The changed lines come first, two added
 * ones for each removed one. The unchanged lines follow, the nearest to a change first.
 */
function rankLinesByImportance(lines: DiffLine[]): number[] {
  const findIndices = (sign: DiffLine['sign']) =>
    lines.flatMap((line, index) => (line.sign === sign ? index : []));
  const added = findIndices('+');
  const removed = findIndices('-');
  const changed = sort([...added, ...removed], (index) =>
    Math.max(added.indexOf(index), removed.indexOf(index) * 2),
  );
  const measureDistance = (index: number) => Math.min(...changed.map((other) => Math.abs(other - index)));
  const context = findIndices(' ').filter((index) => measureDistance(index) <= CONTEXT_LINES);
  return [...changed, ...sort(context, measureDistance)];
}

/** Wraps the lines into at most `maxRows` rows. Only whole lines are left out, and "…" stands for each run of them. */
function wrapDiff(lines: DiffLine[], columns: number, maxRows: number, kit: LayoutKit): DiffRow[] {
  // One line among several leaves room for a "…" above it and below it.
  const maxRowsOfLine = lines.length > 1 ? maxRows - 2 : maxRows;
  const rowsByLine = lines.map(({ sign, text }) =>
    wrapCodeOrOmit(text, columns, maxRowsOfLine, kit).map((rowText, index): DiffRow => ({
      sign,
      text: rowText,
      isContinuation: index > 0,
    })),
  );
  if (rowsByLine.flat().length <= maxRows) return rowsByLine.flat();

  const keptLines = new Set<number>();
  const listKeptRows = () =>
    rowsByLine.flatMap((rows, index): DiffRow[] => {
      if (keptLines.has(index)) return rows;
      const startsOmission = index === 0 || keptLines.has(index - 1);
      return startsOmission ? [{ sign: ' ', text: '…' }] : [];
    });
  for (const index of rankLinesByImportance(lines)) {
    keptLines.add(index);
    if (listKeptRows().length > maxRows) keptLines.delete(index);
  }

  const changed = lines.flatMap(({ sign }, index) => (sign === ' ' ? [] : index));
  const keptCount = changed.filter((index) => keptLines.has(index)).length;
  if (keptCount < changed.length)
    kit.warnings.add(`The change takes ${changed.length} lines, and only ${keptCount} fit in the video.`);
  return listKeptRows();
}

const measureCharacter = (fontSize: number) => measureTextWidth('0', 'code', fontSize);
const countColumns = (box: Box, fontSize: number) =>
  Math.floor(boxWidth(box) / measureCharacter(fontSize) - GUTTER_COLUMNS);
const countRows = (box: Box, fontSize: number) => Math.floor(boxHeight(box) / (fontSize * MIN_LINE_HEIGHT));

/** A wrapped line reads worse than a smaller one, so this is the largest size that needs the fewest rows. */
function chooseFontSize(lines: DiffLine[], box: Box, typeScale: number): number {
  const countNeededRows = (size: number) =>
    sum(lines, ({ text }) => wrapCode(text, countColumns(box, size))?.length ?? Infinity);
  const sizes = range(Math.round(MAX_FONT_SIZE * typeScale), MIN_FONT_SIZE.code - 1, -1);
  const fittingSizes = sizes.filter((size) => countNeededRows(size) <= countRows(box, size));
  return least(fittingSizes, countNeededRows) ?? MIN_FONT_SIZE.code;
}

/** Lays out the diff's panel at the top of `room`. */
export function layOutDiffPanel(lines: DiffLine[], room: Box, kit: LayoutKit) {
  const { typesetter, layout } = kit;
  const textRoom = inset(room, PADDING.x, PADDING.y);
  const fontSize = chooseFontSize(lines, textRoom, layout.typeScale);
  const diffRows = wrapDiff(lines, countColumns(textRoom, fontSize), countRows(textRoom, fontSize), kit);

  const textHeight = Math.min(boxHeight(textRoom), diffRows.length * fontSize * LINE_HEIGHT);
  const paddingY = Math.max(PADDING.y, (boxHeight(room) * MIN_PANEL_SHARE - textHeight) / 2);
  const panel = { ...room, bottom: room.top + textHeight + 2 * paddingY };
  const boxes = splitIntoGrid(inset(panel, PADDING.x, paddingY), 1, diffRows.length, 0);
  const style = { ...STYLE.code, size: fontSize / layout.typeScale };
  const oldRows = diffRows.filter(({ sign }) => sign !== '+');

  const rows = diffRows.map((row, index) => {
    const { sign, text, isContinuation } = row;
    const box = boxes[index] ?? panel;
    // Until the added lines are there, the old ones stand together in the middle of the panel.
    const startY = middleY(panel) + (oldRows.indexOf(row) - (oldRows.length - 1) / 2) * boxHeight(box);
    return {
      sign,
      box: { ...box, left: panel.left + 8, right: panel.right - 8 },
      mark: sign === ' ' || isContinuation ? undefined : typesetter.line(sign, style, box),
      code: typesetter.line(text, style, {
        ...box,
        left: box.left + GUTTER_COLUMNS * measureCharacter(fontSize),
      }),
      startOffsetY: sign === '+' ? 0 : startY - middleY(box),
    };
  });
  return { panel, rows };
}
