// Reads and rewraps single lines of Python. A wrapped line is still valid Python with the same meaning, because
// viewers copy the code from the video and the post.
import { least } from 'd3-array';
import { measureTextWidth } from '../typography/measure';
import { fillLines } from '../typography/wrap';
import { type LineBreak, listLineBreaks } from './line-breaks';

const STRING_OR_COMMENT = /#.*|("""|'''|"|')(?:\\.|[^\\])*?(?:\1|$)/g;
/** Matches code that is neither an expression nor a plain assignment, or that cannot be moved into a function. */
const OTHER_STATEMENT =
  /;|^(assert|async|del|for|from|global|if|import|pass|raise|return|try|while|with)\b|\b(await|lambda|yield)\b|:=/;
/** Matches everything up to the last `=` that assigns, as opposed to the one in `==`, `!=`, `<=` or `>=`. */
const ASSIGNMENT_TARGET = /^.*(?:<<|>>|[^=!<>])=(?!=) */;
const CONTINUATION_INDENT = '    ';

/**
 * Drops a line's comment and blanks its strings, so that a search finds only syntax: `f("a,b")` becomes `f(""""")`.
 * Every character that remains keeps its index.
 */
export function maskStringsAndComment(line: string): string {
  const mask = (match: string) => (match.startsWith('#') ? '' : '"'.repeat(match.length));
  return line.replace(STRING_OR_COMMENT, mask).trimEnd();
}

/** Returns how many brackets are open after each character. */
function listBracketDepths(maskedCode: string): number[] {
  let depth = 0;
  return maskedCode.split('').map((character) => {
    if ('([{'.includes(character)) depth++;
    if (')]}'.includes(character) && depth > 0) depth--;
    return depth;
  });
}

/**
 * Splits `y = f(x)` into the target "y = " and the value "f(x)". A bare expression has an empty target, and any
 * other statement gives undefined. A tuple without brackets gets them.
 */
export function parseAssignment(code: string): { target: string; value: string } | undefined {
  const masked = maskStringsAndComment(code);
  const depths = listBracketDepths(masked);
  const outsideBrackets = masked.replace(/./gs, (character, index: number) =>
    depths[index] ? '_' : character,
  );
  if (!outsideBrackets || OTHER_STATEMENT.test(outsideBrackets)) return undefined;
  const valueStart = ASSIGNMENT_TARGET.exec(outsideBrackets)?.[0].length ?? 0;
  const value = code.slice(valueStart, masked.length);
  const isBareTuple = outsideBrackets.includes(',', valueStart);
  return { target: code.slice(0, valueStart), value: isBareTuple ? `(${value})` : value };
}

/** The text is measured rather than counted, because some characters are wider than one column. */
function canFitColumns(text: string, columns: number): boolean {
  return measureTextWidth(text, 'code', 1) <= measureTextWidth('0', 'code', columns) + 1e-6;
}

const getIndent = (line: string) => /^ */.exec(line)?.[0] ?? '';

function wrapComment(comment: string, indent: string, columns: number): string[] {
  const formatRow = (text: string) => `${indent}# ${text}`;
  const words = comment.replace(/^#+ */, '').split(/ +/);
  return fillLines(words, (text) => canFitColumns(formatRow(text), columns)).map(formatRow);
}

/** Chooses the breaks that cost the least in all. Of equal choices, the one that fills the first rows wins. */
function chooseBreaks(breaks: LineBreak[], canFitRow: (start?: LineBreak, end?: LineBreak) => boolean) {
  const bestAfter = new Map<LineBreak | undefined, { cost: number; chosen: LineBreak[] }>();
  for (const start of [...breaks.toReversed(), undefined]) {
    const choices = [...bestAfter].flatMap(([end, rest]) =>
      end && canFitRow(start, end) ? { cost: end.cost + rest.cost, chosen: [end, ...rest.chosen] } : [],
    );
    const best = canFitRow(start) ? { cost: 0, chosen: [] } : least(choices, ({ cost }) => cost);
    if (best) bestAfter.set(start, best);
  }
  return bestAfter.get(undefined)?.chosen ?? [];
}

/** Counts the indents of each row. A row hangs one deeper than the row on which its bracket opened. */
function listHangingLevels(breaks: LineBreak[]): number[] {
  const levels = [0];
  for (const { opening = 0 } of breaks)
    levels.push((levels[breaks.findIndex(({ index }) => index > opening)] ?? 0) + 1);
  return levels;
}

function wrapStatement(code: string, columns: number): string[] {
  function formatRow(start?: LineBreak, end?: LineBreak, level = start ? 1 : 0): string {
    // Outside brackets, Python continues a line only after a backslash.
    const backslash = end && end.opening === undefined ? ' \\' : '';
    const indent = getIndent(code) + CONTINUATION_INDENT.repeat(level);
    return indent + code.slice(start?.index, end?.index).trim() + backslash;
  }
  const canFitRow = (start?: LineBreak, end?: LineBreak) =>
    (end?.index ?? code.length) - (start?.index ?? 0) <= columns + 1 &&
    canFitColumns(formatRow(start, end), columns);

  const breaks = chooseBreaks(listLineBreaks(maskStringsAndComment(code)), canFitRow);
  const nested = listHangingLevels(breaks).map((level, row) =>
    formatRow(breaks[row - 1], breaks[row], level),
  );
  if (nested.every((row) => canFitColumns(row, columns))) return nested;
  return nested.map((_, row) => formatRow(breaks[row - 1], breaks[row]));
}

/**
 * Wraps a line into rows of at most `columns` characters, and moves its comment above it. Returns undefined if
 * that cannot be done, because a name or a string is too wide.
 */
export function wrapCode(line: string, columns: number): string[] | undefined {
  if (canFitColumns(line, columns)) return [line];
  const code = line.slice(0, maskStringsAndComment(line).length);
  const comment = line.slice(code.length).trim();
  const rows = [
    ...(comment ? wrapComment(comment, getIndent(line), columns) : []),
    ...(code ? wrapStatement(code, columns) : []),
  ];
  return rows.every((row) => canFitColumns(row, columns)) ? rows : undefined;
}
