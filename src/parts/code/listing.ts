import { plainText } from '../../common/plain-text';
import type { ColorName } from '../colors';
import { type Box, grid, heightOf, inset, widthOf } from '../geometry';
import type { Kit } from '../kit';
import { wrapCode } from './python';
import { LEAST_SIZE, STYLE } from '../typography/faces';
import { textWidth } from '../typography/measure';
import { shortenTo } from '../../common/shorten';
import { boxOf, type Label } from '../typography/typesetter';

export interface Statement {
  /** The line lights up on the cue of this name. A name that two listings share keeps its line on screen. */
  name: string;
  text: string;
  /** The highlight's colour, which is that of the line's effect in the lanes. */
  color: ColorName;
  comment?: string;
  /** The line that the act is about: once lit, it stays lit. */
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
const LARGE_CODE = { ...STYLE.code, size: 44 };
/** From one line to the next, in ems. */
const [LEAST_PITCH, PITCH] = [1.25, 1.65];

/** `size` is one for all the listings of a film, so that their lines can travel between them. */
export function listingOf(
  statements: Statement[],
  panel: Box,
  size: number,
  { typesetter, layout }: Kit,
): Listing {
  const style = { ...STYLE.code, size: size / layout.typeScale };
  const rows = grid(inset(panel, PADDING.x, PADDING.y), 1, statements.length, 0);
  const lines = statements.map(({ text, comment, ...rest }, index) => {
    const row = rows[index] ?? panel;
    const code = typesetter.line(text, style, row);
    const after = { ...row, left: boxOf(code).right + size * 0.6 };
    return {
      ...rest,
      row,
      code,
      comment: typesetter.firstFitting(comment ? [`# ${comment}`] : [], style, after, 'end'),
    };
  });
  return { panel, lines };
}

/** The largest size at which `text` fits a panel. */
export function codeSizeFor(text: string, panel: Box, { typesetter }: Kit): number {
  return typesetter.line(text, STYLE.code, inset(panel, PADDING.x, PADDING.y)).size;
}

/** A user's code as lines: tabs become spaces, and the common indent and the blank lines at its ends go. */
export function codeLinesOf(code: string): string[] {
  const lines = code
    .replace(/^\s*\n|\s+$/g, '')
    .replaceAll('\t', '    ')
    .split(/\r?\n/);
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return code.trim() ? lines.map((line) => plainText(line.slice(indent)).normalize().trimEnd()) : [];
}

/** A line in at most `most` rows. One that cannot be shown whole gives way to a comment that says so. */
export function rowsOfCode(line: string, columns: number, most: number, { words, warnings }: Kit): string[] {
  const rows = wrapCode(line, columns);
  if (rows && rows.length <= most) return rows;
  warnings.add(`The line "${shortenTo(line.trim(), 80)}" is too long for the video, and is left out.`);
  return [`# ${words.comments.longLine}`];
}

/** How many characters of code fit across a panel at this size. */
export const columnsIn = (panel: Box, size: number): number =>
  Math.floor(widthOf(inset(panel, PADDING.x)) / textWidth('0', 'code', size));

/** How many rows of code fit down a panel at the least size. */
export const rowsIn = (panel: Box): number =>
  Math.floor(heightOf(inset(panel, PADDING.x, PADDING.y)) / (LEAST_SIZE.code * LEAST_PITCH));

/** Long lines are wrapped, and a mark stands for the last ones if they do not fit. */
function fitted(statements: Statement[], room: Box, kit: Kit): Statement[] {
  const [columns, most] = [columnsIn(room, LEAST_SIZE.code), rowsIn(room)];
  const lines = statements.map((it) =>
    rowsOfCode(it.text, columns, most, kit).map((text, row) => ({
      ...it,
      name: it.name + '+'.repeat(row),
      text,
    })),
  );
  if (lines.flat().length <= most) return lines.flat();
  const kept = lines.filter((_, at) => lines.slice(0, at + 1).flat().length < most);
  kit.warnings.add(`The code has ${lines.length} lines, and only ${kept.length} fit in the video.`);
  return [...kept.flat(), { name: 'the rest', text: '…', color: 'accent' }];
}

/** A listing at the top of `room`, as large as its widest line allows and only as tall as it needs. */
export function listingIn(statements: Statement[], room: Box, kit: Kit): Listing {
  const inner = inset(room, PADDING.x, PADDING.y);
  const kept = fitted(statements, room, kit);
  const row = { ...inner, bottom: inner.top + heightOf(inner) / kept.length };
  const size = Math.min(...kept.map(({ text }) => kit.typesetter.line(text, LARGE_CODE, row).size));
  const bottom = Math.min(room.bottom, room.top + kept.length * size * PITCH + 2 * PADDING.y);
  return listingOf(kept, { ...room, bottom }, size, kit);
}
