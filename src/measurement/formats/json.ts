import { badFile, placeOf, shortened } from './faults';
import { MAX_OBJECTS, MAX_VALUES } from './limits';

// JSON.parse reads clean files. The scanner below runs only when that fails: it mends what has one
// meaning, and otherwise names the line, the column and the field, which JSON.parse does not.

const JSON_SPACE = /[ \t\r\n]*/y;
/** White space of any kind, a comment, or a Markdown fence. */
const FILLER = /\s+|\/\/.*|\/\*[^]*?\*\/|```\w*/y;
// eslint-disable-next-line no-control-regex
const PLAIN_STRING = /"[^"\\\0-\x1f]*"/y;
const STRING = /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"/y;
/** A string that is followed as one must be. */
const AFTER_STRING = /\s*(?:[,:}\]]|\/[/*]|$)/y;
/** A Windows folder with its closing backslash, which hides the closing quote. */
const FOLDER_STRING = /"[^"\r\n]*\\"(?=\s*[,}\]])/y;
const LITERAL = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?![\w.+-])/y;
/** As Python and the profiler's C++ write them. */
const NOT_FINITE = /-?(?:nan|inf(?:inity)?)\b/iy;
/** The start of a string, a word or a number, with nothing after it. */
const UNFINISHED_TOKEN = /(?:"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*\\?|[\w.+-]*)[\s\0]*$/y;

const MAX_DEPTH = 200;
const TYPED_BY_HAND = 1_000_000;

const HINTS: [found: RegExp, hint: string][] = [
  [/^</, 'This looks like a web page: download the raw file.'],
  [/^\\rtf/, 'This is rich text: save it as plain text.'],
  [/^version https:\/\/git-lfs/, 'This is a Git LFS pointer: run git lfs pull.'],
  [/^('|True|False|None)/, 'This looks like a printed Python value: write it with json.dump.'],
  [/^[“”„«]/, 'An editor has curled the quotes: JSON takes straight ones.'],
];

export function lineAndColumn(text: string, offset: number): string {
  const lineEnd = /\r\n?|\n/g;
  let line = 1;
  let lineStart = 0;
  while (lineEnd.test(text) && lineEnd.lastIndex <= offset) {
    line += 1;
    lineStart = lineEnd.lastIndex;
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const hasLoneBackslash = (text: string) =>
  text.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g, '').includes('\\');

/** Who leaves one backslash unescaped leaves them all, so C:\new holds no line break. \uXXXX is still a letter. */
function unescaped(inner: string, isPath: boolean): string {
  const escape = isPath ? /\\(?:u[\da-fA-F]{4}|")/g : /\\(?:u.{4}|.)/g;
  return inner.replace(escape, (it) => JSON.parse(`"${it}"`) as string);
}

export type OnRepeatedKey = (place: string) => void;

class Scanner {
  private offset = 0;
  /** The text up to `copiedTo`, mended. */
  private readonly pieces: string[] = [];
  private copiedTo = 0;
  private depth = 0;
  /** A key for each open object and an index for each open list. */
  private readonly path: (string | number)[] = [];

  constructor(
    private readonly text: string,
    private readonly name: string,
    private readonly onRepeatedKey?: OnRepeatedKey,
  ) {}

  /** All the values of the text, as the source of one JSON list. */
  mend(): string {
    this.skipFiller();
    while (this.offset < this.text.length) {
      this.value();
      this.skipFiller();
      const end = this.offset;
      this.take(',');
      this.replaceFrom(end, '');
      this.skipFiller();
      if (this.offset < this.text.length) this.replaceFrom(this.offset, ',');
    }
    return `[${this.pieces.join('')}]`;
  }

  private value(): void {
    const start = this.offset;
    if (this.take('{')) this.members('}');
    else if (this.take('[')) this.members(']');
    else if (this.string() || this.match(LITERAL)) return;
    else if (this.match(NOT_FINITE)) {
      // As text it survives a trip through JSON, and is refused only where a time is wanted.
      const word = this.text.slice(start, this.offset);
      this.replaceFrom(start, /nan/i.test(word) ? '"NaN"' : `"${word.replace(/\w+/, 'Infinity')}"`);
    } else this.fail('a value');
  }

  private members(closer: string): void {
    this.depth += 1;
    if (this.depth > MAX_DEPTH) this.fail(`at most ${MAX_DEPTH} levels of nesting`);
    this.skipFiller();
    const keys = this.onRepeatedKey && new Set<string | number>();
    for (let index = 0; !this.take(closer); index++) {
      const key = closer === '}' ? this.key() : index;
      this.path.push(key);
      if (keys?.has(key)) this.onRepeatedKey?.(placeOf(this.path));
      if (closer === '}') keys?.add(key);
      this.value();
      this.path.pop();
      this.skipFiller();
      if (this.text[this.offset] !== closer) this.comma(closer);
    }
    this.depth -= 1;
  }

  private key(): string {
    const start = this.offset;
    if (!this.string()) this.fail('a key in double quotes');
    const key = this.text.slice(start + 1, this.offset - 1);
    this.skipFiller();
    if (!this.take(':')) this.fail('a colon');
    this.skipFiller();
    return key;
  }

  private comma(closer: string): void {
    const start = this.offset;
    if (!this.take(',')) this.fail(`a comma or ${closer}`);
    const hadFiller = this.passFiller();
    if (this.text[this.offset] === closer) this.replaceFrom(start, '');
    else if (hadFiller) this.replaceFrom(start, ',');
  }

  /** The profiler leaves Windows paths and control characters in its strings unescaped. */
  private string(): boolean {
    const start = this.offset;
    if (this.match(PLAIN_STRING)) return true;
    const ends = [STRING, FOLDER_STRING].map((pattern) => this.endOf(pattern, start));
    const [usual, folder] = ends.map((end) =>
      end === undefined ? undefined : this.text.slice(start + 1, end - 1),
    );
    const fitsAsUsual = ends[0] !== undefined && this.endOf(AFTER_STRING, ends[0]) !== undefined;
    const isFolder = folder !== undefined && (!fitsAsUsual || hasLoneBackslash(folder.slice(0, -1)));
    const inner = isFolder ? folder : usual;
    if (inner === undefined) return false;
    this.offset = start + inner.length + 2;
    if (isFolder || !isJson(`"${inner}"`)) {
      this.replaceFrom(start, JSON.stringify(unescaped(inner, isFolder || hasLoneBackslash(inner))));
    }
    return true;
  }

  private skipFiller(): void {
    const start = this.offset;
    if (this.passFiller()) this.replaceFrom(start, '');
  }

  /** Moves to the next token, and says whether JSON forbids any of what lay between. */
  private passFiller(): boolean {
    if (this.text.charCodeAt(this.offset) <= 0x20) this.match(JSON_SPACE);
    const start = this.offset;
    while (this.match(FILLER));
    return this.offset > start;
  }

  private take(character: string): boolean {
    const found = this.text[this.offset] === character;
    if (found) this.offset += 1;
    return found;
  }

  private endOf(pattern: RegExp, from: number): number | undefined {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : undefined;
  }

  private match(pattern: RegExp): boolean {
    const end = this.endOf(pattern, this.offset);
    this.offset = end ?? this.offset;
    return end !== undefined;
  }

  private replaceFrom(start: number, replacement: string): void {
    this.pieces.push(this.text.slice(this.copiedTo, start), replacement);
    this.copiedTo = this.offset;
  }

  private fail(wanted: string): never {
    const { text, offset, path, name } = this;
    const place = lineAndColumn(text, offset) + (path.length > 0 ? `, in ${placeOf(path)}` : '');
    if (/^[\s\0]*$/.test(text)) throw badFile(name, 'holds only zero bytes. Copy or export it again.');
    if (this.depth > 0 && this.match(UNFINISHED_TOKEN)) {
      throw badFile(name, `is cut off at ${place}. Copy or export it again.`);
    }
    const found = text.slice(offset, offset + 100).split(/[\r\n]/)[0] ?? '';
    const hint = HINTS.find(([pattern]) => pattern.test(found))?.[1];
    const fault = `expected ${wanted}, found "${shortened(found)}"`;
    throw badFile(name, `is not valid JSON at ${place}: ${fault}.${hint ? ` ${hint}` : ''}`);
  }
}

/** Counts in strings too, which is quick and errs far less than the limits allow for. */
function holdsMoreThan(limit: number, characters: string, text: string): boolean {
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
  if (holdsMoreThan(MAX_OBJECTS, '{[', text) || holdsMoreThan(MAX_VALUES, ',', text)) {
    const limits = `${MAX_OBJECTS / 1e6} million objects and lists, or ${MAX_VALUES / 1e6} million values`;
    throw badFile(name, `holds more than the limit of ${limits}. If it is a trace, profile fewer steps.`);
  }
  // JSON.parse keeps the last of two equal keys in silence. Only a person's file, which is short, has any.
  if (onRepeatedKey && text.length < TYPED_BY_HAND) new Scanner(text, name, onRepeatedKey).mend();
  try {
    return JSON.parse(text);
  } catch {
    const values = JSON.parse(new Scanner(text, name).mend()) as unknown[];
    if (values.length === 0) throw badFile(name, 'is empty.');
    return values.length === 1 ? values[0] : values;
  }
}
