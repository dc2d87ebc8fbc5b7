// JSON.parse reads clean files. Where it fails, unambiguous faults are repaired and the text is parsed again. No
// repair adds a closing bracket or quote, so a cut-off file stays invalid, and jsonc-parser finds the fault's place.
import { type JSONPath, printParseErrorCode, visit } from 'jsonc-parser';
import { createFileError, type JsonPath, formatJsonPath, shortenQuote } from './errors';
import { MAX_OBJECTS, MAX_VALUES } from './limits';

const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;
const COMMENT = /\/\/.*$|\/\*(?:(?!\*\/)[^])*\*\//.source;
const TOKEN = new RegExp(
  [
    // A string with valid escapes, followed by what may follow a string.
    String.raw`"[^"\\\r\n]*(?:${ESCAPE.source}[^"\\\r\n]*)*"(?=\s*[,:}\]/])`,
    // A Windows folder, whose last backslash hides the closing quote.
    String.raw`"[^"\r\n]*\\"(?=\s*[,}\]])`,
    // Any other string.
    String.raw`"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"`,
    // NaN and infinity, as Python and the profiler's C++ write them.
    String.raw`-?\b(?:[nN]a[nN]|NAN|[iI]nf(?:inity)?|INF)\b`,
    // A bracket, a comment, a Markdown fence, a space that JSON lacks, or a trailing comma.
    String.raw`[{}[\]]|${COMMENT}|\x60{3}\w*|[^\S \t\r\n]|,(?=(?:\s|${COMMENT})*[}\]])`,
  ].join('|'),
  'gm',
);
/** The start of a string, a word or a number, with nothing after it. */
const UNFINISHED_TOKEN = /^(?:"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*\\?|[\w.+-]*)[\s\0]*$/;

const MAX_DEPTH = 200;
const MAX_HANDWRITTEN_LENGTH = 1_000_000;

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

export type OnRepeatedKey = (place: string) => void;

/** One top-level value of a text. A file of JSON lines has many. */
interface TopLevelValue {
  start: number;
  json: string;
  /** The same with stand-ins for the repairs, so that every token keeps its place in the text. */
  aligned: string;
  isUnclosed: boolean;
}

export function formatLineAndColumn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** The profiler writes Windows paths and control characters into its strings unescaped. */
function repairString(token: string): string {
  if (!/[\\\p{Control}]/u.test(token)) return token;
  const inner = token.slice(1, -1);
  // One invalid escape shows that the writer escaped no backslash, so the \n in C:\dir\new is no line break.
  const escapes = inner.replace(ESCAPE, '').includes('\\') ? /\\(?:u[\da-fA-F]{4}|")/g : ESCAPE;
  return JSON.stringify(inner.replace(escapes, (it) => JSON.parse(`"${it}"`) as string));
}

function repairToken(token: string): string {
  if (token.startsWith('"')) return repairString(token);
  if (!/^[-a-z]/i.test(token)) return '{}[]'.includes(token) ? token : ' ';
  // As text, NaN survives a trip through JSON, and is refused only where a time is wanted.
  return /nan/i.test(token) ? '"NaN"' : `"${token.replace(/\w+/, 'Infinity')}"`;
}

function* splitTopLevelValues(text: string): Generator<TopLevelValue> {
  let [start, copiedTo, depth, json, aligned] = [0, 0, 0, '', ''];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const step = Number(token === '{' || token === '[') - Number(token === '}' || token === ']');
    depth += step;
    const [repair, endsPiece] = [repairToken(token), step < 0 && depth <= 0];
    if (repair === token && !endsPiece) continue;
    const before = text.slice(copiedTo, index);
    json += before + repair;
    aligned += before + (repair.startsWith('"') ? '""' : repair).padEnd(token.length);
    copiedTo = index + token.length;
    if (!endsPiece) continue;
    yield { start, json, aligned, isUnclosed: false };
    // A comma may follow each of the values.
    if (text[copiedTo] === ',') copiedTo += 1;
    [start, json, aligned] = [copiedTo, '', ''];
  }
  const rest = text.slice(copiedTo);
  if ((json + rest).trim())
    yield { start, json: json + rest, aligned: aligned + rest, isUnclosed: depth > 0 };
}

function describeSyntaxError(
  text: string,
  offset: number,
  path: JsonPath,
  isUnclosed: boolean,
  expected?: string,
): string {
  const place = formatLineAndColumn(text, offset) + (path.length > 0 ? `, in ${formatJsonPath(path)}` : '');
  if (/^[\s\0]*$/.test(text)) return 'holds only zero bytes. Copy or export it again.';
  if (isUnclosed && UNFINISHED_TOKEN.test(text.slice(offset)))
    return `is cut off at ${place}. Copy or export it again.`;
  // eslint-disable-next-line no-control-regex
  if (/[\0-\x06]/.test(text.slice(0, 1024)))
    return 'is a binary file, not JSON. If it is an archive, unpack it. If it is text, save it as UTF-8.';
  const found = text.slice(offset, offset + 100).split(/[\r\n]/)[0] ?? '';
  const hint = HINTS.find(([pattern]) => pattern.test(found))?.[1];
  const fault = `${expected ? `expected ${expected}, found` : 'cannot read'} "${shortenQuote(found)}"`;
  return `is not valid JSON at ${place}: ${fault}.${hint ? ` ${hint}` : ''}`;
}

/** Throws at the first fault of a piece. Each repeated key before that goes to `onRepeatedKey`. */
function checkSyntax(
  { start, aligned, isUnclosed }: TopLevelValue,
  text: string,
  name: string,
  onRepeatedKey?: OnRepeatedKey,
) {
  const keysByDepth: Set<string>[] = [];
  let pathNow = (): JSONPath => [];
  const fail = (offset: number, expected?: string) => {
    // The parser counts an item of a list only after it has read the item, so the index is left out.
    const path = pathNow().filter((step, at, all) => typeof step === 'string' || at < all.length - 1);
    throw createFileError(name, describeSyntaxError(text, start + offset, path, isUnclosed, expected));
  };
  const open = (offset: number, _length: number, _line: number, _column: number, path: () => JSONPath) => {
    pathNow = path;
    if (keysByDepth.push(new Set()) > MAX_DEPTH) fail(offset, `at most ${MAX_DEPTH} levels of nesting`);
  };
  visit(aligned, {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: () => keysByDepth.pop(),
    onArrayEnd: () => keysByDepth.pop(),
    onObjectProperty(key) {
      if (keysByDepth.at(-1)?.has(key)) onRepeatedKey?.(formatJsonPath([...pathNow(), key]));
      keysByDepth.at(-1)?.add(key);
    },
    onError: (error, offset) => fail(offset, EXPECTED[printParseErrorCode(error)]),
  });
}

/** For speed, this also counts characters inside strings. The limits leave room for that. */
function hasMoreThan(limit: number, characters: string, text: string): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  for (const character of characters) {
    for (let at = text.indexOf(character); at >= 0 && count <= limit; at = text.indexOf(character, at + 1))
      count++;
  }
  return count > limit;
}

/** One value; several in a row, as in JSON lines, become a list. */
export function parseJson(text: string, name: string, onRepeatedKey?: OnRepeatedKey): unknown {
  if (hasMoreThan(MAX_OBJECTS, '{[', text) || hasMoreThan(MAX_VALUES, ',', text)) {
    const limits = `${MAX_OBJECTS / 1e6} million objects and lists, or ${MAX_VALUES / 1e6} million values`;
    throw createFileError(
      name,
      `holds more than the limit of ${limits}. If it is a trace, profile fewer steps.`,
    );
  }
  // JSON.parse silently keeps the last of two equal keys. Only a short, typed file is likely to have any.
  if (onRepeatedKey && text.length < MAX_HANDWRITTEN_LENGTH)
    for (const piece of splitTopLevelValues(text)) checkSyntax(piece, text, name, onRepeatedKey);
  try {
    return JSON.parse(text);
  } catch {
    const values = Array.from(splitTopLevelValues(text), (piece): unknown => {
      try {
        return JSON.parse(piece.json);
      } catch (error) {
        checkSyntax(piece, text, name);
        throw error;
      }
    });
    if (values.length === 0) throw createFileError(name, 'is empty.');
    return values.length === 1 ? values[0] : values;
  }
}
