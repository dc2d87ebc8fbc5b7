// Repairs the faults of JSON that have only one possible meaning, such as a trailing comma, a comment or NaN.
// No repair adds a closing bracket or quote, so a file that was cut off stays invalid.

const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;
const COMMENT = /\/\/.*$|\/\*(?:(?!\*\/)[^])*\*\//.source;

/** Matches the brackets, and every token that may need a repair. */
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
    // A bracket, a comment, a Markdown fence, a kind of space that JSON lacks, or a trailing comma.
    String.raw`[{}[\]]|${COMMENT}|\x60{3}\w*|[^\S \t\r\n]|,(?=(?:\s|${COMMENT})*[}\]])`,
  ].join('|'),
  'gm',
);

/** One top-level value of a text. A file of JSON lines has many. */
export interface TopLevelValue {
  /** The offset at which the value starts in the text. */
  start: number;
  /** The value's text, repaired. */
  json: string;
  /** The same with fillers for the repairs, so that every token keeps its offset. Faults are looked for in this. */
  aligned: string;
  /** The text ends before the value's last bracket. */
  isUnclosed: boolean;
}

/** The profiler writes Windows paths and control characters into its strings without escaping them. */
function repairString(token: string): string {
  if (!/[\\\p{Control}]/u.test(token)) return token;
  const content = token.slice(1, -1);
  // One invalid escape shows that the writer escaped no backslash, so the \n in C:\dir\new is no line break.
  const hasInvalidEscape = content.replace(ESCAPE, '').includes('\\');
  const trueEscapes = hasInvalidEscape ? /\\(?:u[\da-fA-F]{4}|")/g : ESCAPE;
  return JSON.stringify(content.replace(trueEscapes, (escape) => JSON.parse(`"${escape}"`) as string));
}

function repairToken(token: string): string {
  if (token.startsWith('"')) return repairString(token);
  if ('{}[]'.includes(token)) return token;
  // NaN and infinity become strings. They then survive in a props file, and are refused only where a number is needed.
  if (/^-?nan/i.test(token)) return '"NaN"';
  if (/^-?inf/i.test(token)) return token.startsWith('-') ? '"-Infinity"' : '"Infinity"';
  return ' ';
}

/** Splits a text into its top-level values, and repairs each. */
export function* splitTopLevelValues(text: string): Generator<TopLevelValue> {
  let start = 0;
  let copiedTo = 0;
  let depth = 0;
  let json = '';
  let aligned = '';
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const isClosing = token === '}' || token === ']';
    if (isClosing) depth -= 1;
    else if (token === '{' || token === '[') depth += 1;
    const endsValue = isClosing && depth <= 0;
    const repaired = repairToken(token);
    if (repaired === token && !endsValue) continue;

    const unchanged = text.slice(copiedTo, index);
    const filler = (repaired.startsWith('"') ? '""' : repaired).padEnd(token.length);
    json += unchanged + repaired;
    aligned += unchanged + filler;
    copiedTo = index + token.length;
    if (!endsValue) continue;

    yield { start, json, aligned, isUnclosed: false };
    // A comma may follow each of the values.
    if (text[copiedTo] === ',') copiedTo += 1;
    start = copiedTo;
    json = '';
    aligned = '';
  }
  const rest = text.slice(copiedTo);
  if ((json + rest).trim())
    yield { start, json: json + rest, aligned: aligned + rest, isUnclosed: depth > 0 };
}
