// A listing is a panel of Python in the video. This file fits the code into the panel, and code-panel.tsx draws it.
import { toPlainText } from '../../common/plain-text';
import { shortenTo } from '../../common/shorten';
import type { ColorName } from '../colors';
import { type Box, boxHeight, boxWidth, inset, splitIntoGrid } from '../geometry';
import type { LayoutKit } from '../layout-kit';
import { MIN_FONT_SIZE, STYLE } from '../typography/faces';
import { measureTextWidth } from '../typography/measure';
import { getLabelBox, type Label } from '../typography/typesetter';
import { wrapCode } from './python';

export interface Statement {
  /**
   * The line is highlighted when the cue of this name starts. If the next act's listing has a line of the same
   * name, the line stays on screen and moves to its new place.
   */
  name: string;
  /** A cue that highlights the line, in place of the cue of its name. */
  cue?: string;
  text: string;
  /** The highlight's colour, which matches the bar that the line causes in the timeline. */
  color: ColorName;
  comment?: string;
  /** Marks the line that the act is about. Once it is highlighted, it stays so. */
  key?: boolean;
}

export interface CodeLine extends Omit<Statement, 'text' | 'comment'> {
  row: Box;
  code: Label;
  comment?: Label;
}

export interface Listing {
  panel: Box;
  lines: CodeLine[];
}

const PADDING = { x: 26, y: 13 };
const LARGE_CODE_STYLE = { ...STYLE.code, size: 44 };
/** The distance from one line to the next, in ems. */
const LINE_HEIGHT = 1.65;
const MIN_LINE_HEIGHT = 1.25;

const getContentBox = (panel: Box) => inset(panel, PADDING.x, PADDING.y);

/** Spreads the statements evenly over a panel. Listings that share lines between acts need the same `fontSize`. */
export function layOutListing(
  statements: Statement[],
  panel: Box,
  fontSize: number,
  kit: LayoutKit,
): Listing {
  const { typesetter, layout } = kit;
  const style = { ...STYLE.code, size: fontSize / layout.typeScale };
  const rows = splitIntoGrid(getContentBox(panel), 1, statements.length, 0);
  const lines = statements.map(({ text, comment, ...rest }, index) => {
    const row = rows[index] ?? panel;
    const code = typesetter.line(text, style, row);
    const commentBox = { ...row, left: getLabelBox(code).right + fontSize * 0.6 };
    const commentLabel = comment
      ? typesetter.firstFitting([`# ${comment}`], style, commentBox, 'end')
      : undefined;
    return { ...rest, row, code, comment: commentLabel };
  });
  return { panel, lines };
}

/** Returns the largest font size at which a line of code fits a panel. */
export function fitCodeSize(text: string, panel: Box, { typesetter }: LayoutKit): number {
  return typesetter.line(text, STYLE.code, getContentBox(panel)).size;
}

/** Splits the author's code into lines. Tabs become spaces, and the common indent and outer blank lines are dropped. */
export function splitCodeLines(code: string): string[] {
  if (!code.trim()) return [];
  const lines = code
    .replace(/^\s*\n|\s+$/g, '')
    .replaceAll('\t', '    ')
    .split(/\r?\n/);
  const commonIndent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => toPlainText(line.slice(commonIndent)).normalize().trimEnd());
}

/** Wraps a line into at most `maxRows` rows. Code is never cut: a line that does not fit is replaced by a comment. */
export function wrapCodeOrOmit(line: string, columns: number, maxRows: number, kit: LayoutKit): string[] {
  const rows = wrapCode(line, columns);
  if (rows && rows.length <= maxRows) return rows;
  kit.warnings.add(`The line "${shortenTo(line.trim(), 80)}" is too long for the video, and is left out.`);
  return [`# ${kit.words.comments.longLine}`];
}

/** Counts the characters of code that fit across a panel at this font size. */
export const countCodeColumns = (panel: Box, fontSize: number): number =>
  Math.floor(boxWidth(getContentBox(panel)) / measureTextWidth('0', 'code', fontSize));

/** Counts the rows of code that fit down a panel at the smallest font size. */
const countCodeRows = (panel: Box): number =>
  Math.floor(boxHeight(getContentBox(panel)) / (MIN_FONT_SIZE.code * MIN_LINE_HEIGHT));

/** Wraps the statements into rows. If the panel cannot hold them all, an ellipsis replaces the last statements. */
function wrapStatements(statements: Statement[], panel: Box, kit: LayoutKit): Statement[] {
  const columns = countCodeColumns(panel, MIN_FONT_SIZE.code);
  const maxRows = countCodeRows(panel);
  const wrapped = statements.map((statement) => {
    const rows = wrapCodeOrOmit(statement.text, columns, maxRows, kit);
    // Each row needs a name of its own, so a continuation row gets plus signs after its statement's name.
    return rows.map((text, row) => ({ ...statement, name: statement.name + '+'.repeat(row), text }));
  });
  if (wrapped.flat().length <= maxRows) return wrapped.flat();
  const kept = wrapped.filter((_, index) => wrapped.slice(0, index + 1).flat().length < maxRows);
  kit.warnings.add(`The code has ${wrapped.length} lines, and only ${kept.length} fit in the video.`);
  return [...kept.flat(), { name: 'the rest', text: '…', color: 'accent' }];
}

/** Lays out a listing at the top of `room`, in the largest font that fits, on a panel no taller than it needs. */
export function fitListing(statements: Statement[], room: Box, kit: LayoutKit): Listing {
  const content = getContentBox(room);
  const rows = wrapStatements(statements, room, kit);
  const rowBox = { ...content, bottom: content.top + boxHeight(content) / rows.length };
  const fontSize = Math.min(
    ...rows.map(({ text }) => kit.typesetter.line(text, LARGE_CODE_STYLE, rowBox).size),
  );
  const bottom = Math.min(room.bottom, room.top + rows.length * fontSize * LINE_HEIGHT + 2 * PADDING.y);
  return layOutListing(rows, { ...room, bottom }, fontSize, kit);
}
