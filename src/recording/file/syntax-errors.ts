// Finds where a text stops being JSON, and says so with a line, a column and a hint. JSON.parse gives too little
// for that, so the text goes through jsonc-parser.
import { type JSONPath, printParseErrorCode, visit } from 'jsonc-parser';
import { createFileError, formatJsonPath, type JsonPath, shortenQuote } from './errors';
import type { TopLevelValue } from './repair-json';

const MAX_DEPTH = 200;

/** The start of a string, a word or a number, with nothing after it. */
const UNFINISHED_TOKEN = /^(?:"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*\\?|[\w.+-]*)[\s\0]*$/;

/** Words for jsonc-parser's error codes. */
const EXPECTED: Record<string, string> = {
  ValueExpected: 'a value',
  PropertyNameExpected: 'a key in double quotes',
  ColonExpected: 'a colon',
  CommaExpected: 'a comma',
};

const HINTS: [found: RegExp, hint: string][] = [
  [/^</, 'This looks like a web page: download the raw file.'],
  [/^\\rtf/, 'This is rich text: save it as plain text.'],
  [/^version https:\/\/git-lfs/, 'This is a Git LFS pointer: run git lfs pull.'],
  [/^('|True|False|None)/, 'This looks like a printed Python value: write it with json.dump.'],
  [/^[“”„«]/, 'An editor has curled the quotes: JSON takes straight ones.'],
];

export function formatLineAndColumn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** The description goes on from the file's name. */
function describeSyntaxError(
  text: string,
  offset: number,
  path: JsonPath,
  isUnclosed: boolean,
  expected?: string,
): string {
  const place = formatLineAndColumn(text, offset) + (path.length > 0 ? `, in ${formatJsonPath(path)}` : '');
  if (/^[\s\0]*$/.test(text)) return 'holds only zero bytes. Copy or export it again.';
  if (isUnclosed && UNFINISHED_TOKEN.test(text.slice(offset))) {
    return `is cut off at ${place}. Copy or export it again.`;
  }
  // eslint-disable-next-line no-control-regex
  if (/[\0-\x06]/.test(text.slice(0, 1024))) {
    return 'is a binary file, not JSON. If it is an archive, unpack it. If it is text, save it as UTF-8.';
  }
  const found = text.slice(offset, offset + 100).split(/[\r\n]/)[0] ?? '';
  const hint = HINTS.find(([pattern]) => pattern.test(found))?.[1];
  const fault = `${expected ? `expected ${expected}, found` : 'cannot read'} "${shortenQuote(found)}"`;
  return `is not valid JSON at ${place}: ${fault}.${hint ? ` ${hint}` : ''}`;
}

/** Throws at the first fault in a value of `text`. The path of each repeated key before it goes to `onRepeatedKey`. */
export function checkSyntax(
  value: TopLevelValue,
  text: string,
  fileName: string,
  onRepeatedKey?: (path: string) => void,
): void {
  const keysByDepth: Set<string>[] = [];
  let getPath = (): JSONPath => [];

  function fail(offset: number, expected?: string): never {
    // The parser counts an item of a list only after it has read the item, so a last index would be wrong.
    const path = getPath();
    const knownPath = typeof path.at(-1) === 'number' ? path.slice(0, -1) : path;
    const cause = describeSyntaxError(text, value.start + offset, knownPath, value.isUnclosed, expected);
    throw createFileError(fileName, cause);
  }

  function open(offset: number, _length: number, _line: number, _column: number, getOwnPath: () => JSONPath) {
    getPath = getOwnPath;
    keysByDepth.push(new Set());
    if (keysByDepth.length > MAX_DEPTH) fail(offset, `at most ${MAX_DEPTH} levels of nesting`);
  }

  visit(value.aligned, {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: () => keysByDepth.pop(),
    onArrayEnd: () => keysByDepth.pop(),
    onObjectProperty(key) {
      if (keysByDepth.at(-1)?.has(key)) onRepeatedKey?.(formatJsonPath([...getPath(), key]));
      keysByDepth.at(-1)?.add(key);
    },
    onError: (error, offset) => fail(offset, EXPECTED[printParseErrorCode(error)]),
  });
}
