import type { ColorName } from './colors';
import type { Kit } from './film';
import { type Box, grid, inset } from './geometry';
import { STYLE } from './typography/faces';
import { boxOf, type Label } from './typography/typesetter';

export interface Statement {
  /** It runs on the cue of this name. A line that two listings have stays on screen between them. */
  name: string;
  text: string;
  /** What it does in the lanes. */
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

/** `size` is one for all the listings of a film, so that their lines can travel between them. */
export function listingOf(statements: Statement[], panel: Box, size: number, { type, layout }: Kit): Listing {
  const style = { ...STYLE.code, size: size / layout.typeScale };
  const rows = grid(inset(panel, PADDING.x, PADDING.y), 1, statements.length, 0);
  const lines = statements.map(({ text, comment, ...rest }, index) => {
    const row = rows[index] ?? panel;
    const code = type.line(text, style, row);
    const after = { ...row, left: boxOf(code).right + size * 0.6 };
    return {
      ...rest,
      row,
      code,
      comment: type.firstFitting(comment ? [`# ${comment}`] : [], style, after, 'end'),
    };
  });
  return { panel, lines };
}

/** The largest size at which `text` fits a panel. */
export function codeSizeFor(text: string, panel: Box, { type }: Kit): number {
  return type.line(text, STYLE.code, inset(panel, PADDING.x, PADDING.y)).size;
}
