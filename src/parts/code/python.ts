// Reads and rewraps single lines of Python. A wrapped line is still valid Python with the same meaning, because
// viewers copy the code from the video and the post.
import { measureTextWidth } from '../typography/measure';
import { fillLines } from '../typography/wrap';

const STRING_OR_COMMENT = /#.*|("""|'''|"|')(?:\\.|[^\\])*?(?:\1|$)/g;
/** Matches code that is neither an expression nor a plain assignment, or that cannot be moved into a function. */
const OTHER_STATEMENT =
  /;|^(assert|async|del|for|from|global|if|import|pass|raise|return|try|while|with)\b|\b(await|lambda|yield)\b|:=/;
/** Matches everything up to the last `=` that assigns, as opposed to the one in `==`, `!=`, `<=` or `>=`. */
const ASSIGNMENT_TARGET = /^.*(?:<<|>>|[^=!<>])=(?!=) */;
/** Where a line may break, from the best kind of place to the worst. */
const BREAK_PATTERNS = [
  /(?<=[([{])(?![)\]}])|(?<=,)/g, // After an opening bracket or a comma.
  /(?<=\S) (?! *\\$)/g, // At a space.
  /(?<=[)\]\p{L}_])\.(?=[\p{L}_])/gu, // Before the dot of an attribute.
];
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

/** Breaks each row at the last place that fits, of the best kind of place that it has. */
function wrapStatement(code: string, columns: number): string[] {
  const masked = maskStringsAndComment(code);
  const depths = listBracketDepths(masked);
  const breaksByKind = BREAK_PATTERNS.map((pattern) =>
    [...masked.matchAll(pattern)].map(({ index }) => index),
  );
  const rows: string[] = [];
  let indent = getIndent(code);
  let start = indent.length;

  const formatText = (end?: number) => indent + code.slice(start, end).trim();
  // Outside brackets, Python continues a line only after a backslash.
  const formatRow = (end: number) => formatText(end) + (depths[end - 1] ? '' : ' \\');
  const canBreakAt = (end: number) =>
    end > start + 1 && end <= start + columns && canFitColumns(formatRow(end), columns);

  while (!canFitColumns(formatText(), columns)) {
    const end = breaksByKind.map((breaks) => breaks.findLast(canBreakAt)).find(Boolean);
    if (!end) break;
    rows.push(formatRow(end));
    start = end;
    indent = getIndent(code) + CONTINUATION_INDENT;
  }
  return [...rows, formatText()];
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
