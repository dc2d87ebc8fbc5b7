import { measureTextWidth } from '../typography/measure';
import { fillLines } from '../typography/wrap';

const STRING_OR_COMMENT = /#.*|("""|'''|"|')(?:\\.|[^\\])*?(?:\1|$)/g;
const CONTINUATION = '    ';

/** The line without its comment, and with each character of a string replaced by a quote, so that indices hold. */
export const maskStringsAndComment = (line: string): string =>
  line.replace(STRING_OR_COMMENT, (it) => (it.startsWith('#') ? '' : '"'.repeat(it.length))).trimEnd();

/** How many brackets are open after each character. */
function depthsIn(syntax: string): number[] {
  let depth = 0;
  return syntax
    .split('')
    .map((it) => (depth = Math.max(0, depth + Number('([{'.includes(it)) - Number(')]}'.includes(it)))));
}

const NO_EXPRESSION =
  /;|^(assert|async|del|for|from|global|if|import|pass|raise|return|try|while|with)\b|\b(await|lambda|yield)\b|:=/;

/** An expression, or an assignment of one, as its two parts. Nothing for any other statement. */
export function parseAssignment(code: string): { target: string; value: string } | undefined {
  const syntax = maskStringsAndComment(code);
  const depths = depthsIn(syntax);
  const outer = syntax.replace(/[^]/g, (it, at: number) => (depths[at] ? '_' : it));
  if (!outer || NO_EXPRESSION.test(outer)) return undefined;
  const start = /^.*(?:<<|>>|[^=!<>])=(?!=) */.exec(outer)?.[0].length ?? 0;
  const value = code.slice(start, syntax.length);
  return { target: code.slice(0, start), value: outer.includes(',', start) ? `(${value})` : value };
}

const fitsIn = (columns: number, text: string) =>
  measureTextWidth(text, 'code', 1) <= measureTextWidth('0', 'code', columns) + 1e-6;

const indentOf = (line: string) => /^ */.exec(line)?.[0] ?? '';

function commentRows(comment: string, indent: string, columns: number): string[] {
  const rowOf = (words: string) => `${indent}# ${words}`;
  return fillLines(comment.replace(/^#+ */, '').split(/ +/), (it) => fitsIn(columns, rowOf(it))).map(rowOf);
}

/** Where a line may break, the best kind first: after a bracket or a comma, at a space, and before a dot. */
const BREAKS = [/(?<=[([{])(?![)\]}])|(?<=,)/g, /(?<=\S) (?! *\\$)/g, /(?<=[)\]\p{L}_])\.(?=[\p{L}_])/gu];

function statementRows(code: string, columns: number): string[] {
  const syntax = maskStringsAndComment(code);
  const depths = depthsIn(syntax);
  const breaks = BREAKS.map((kind) => [...syntax.matchAll(kind)].map(({ index }) => index));
  const rows: string[] = [];
  for (let [from, indent] = [indentOf(code).length, indentOf(code)]; ;) {
    const textTo = (end?: number) => indent + code.slice(from, end).trim();
    // Outside brackets, only a backslash continues a line.
    const rowTo = (end: number) => textTo(end) + (depths[end - 1] ? '' : ' \\');
    const isUsable = (end: number) => end > from + 1 && end <= from + columns && fitsIn(columns, rowTo(end));
    const cut = breaks.map((ends) => ends.findLast(isUsable)).find(Boolean);
    if (!cut || fitsIn(columns, textTo())) return [...rows, textTo()];
    rows.push(rowTo(cut));
    [from, indent] = [cut, indentOf(code) + CONTINUATION];
  }
}

/** The same Python in rows of at most `columns`. Nothing if a name or a string is wider than that. */
export function wrapCode(line: string, columns: number): string[] | undefined {
  if (fitsIn(columns, line)) return [line];
  const code = line.slice(0, maskStringsAndComment(line).length);
  const comment = line.slice(code.length).trim();
  const rows = [
    ...(comment ? commentRows(comment, indentOf(line), columns) : []),
    ...(code ? statementRows(code, columns) : []),
  ];
  return rows.every((row) => fitsIn(columns, row)) ? rows : undefined;
}
