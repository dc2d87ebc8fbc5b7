// Splits a typed formula into tokens, and into the mathematics and the prose that delimiters such as $ separate.

/** Matches a group in braces, with up to two levels of groups inside it. */
const GROUP = String.raw`\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\])*\})*\})*\}`;
/** Matches a command whose argument is prose, such as \text. */
const TEXT_COMMAND = String.raw`\\(?:text(?:rm|bf|it|sf|tt|up|normal)?|[mhf]box)\s*`;
/** Matches a command whose argument is a name, such as \color. */
const NAME_COMMAND = String.raw`\\(?:begin\{(?:sub)?array\}|begin|end|(?:text)?color|colorbox|label|hspace)\s*(?:\[\w*\])?`;
const CYRILLIC_WORD = String.raw`\p{Script=Cyrillic}[\p{Script=Cyrillic}\p{M}]*`;
/** TeX's mathematics has no Cyrillic letters, so a run of such words, with the spaces around it, is always prose. */
const CYRILLIC_WORDS = String.raw` *${CYRILLIC_WORD}(?:[ ,.:;-]+${CYRILLIC_WORD})*(?:[,.:;]? +)?`;

/** A token is a command, a word, a run of white space or one character. An argument of prose or a name is included. */
const TOKEN = new RegExp(
  [
    `(?:${TEXT_COMMAND}|${NAME_COMMAND})${GROUP}`,
    String.raw`\\(?:[a-zA-Z]+|.)`,
    CYRILLIC_WORDS,
    String.raw`[a-zA-Z]+|\$\$|\s+|.`,
  ].join('|'),
  'gsu',
);
/** Matches a token such as `\text{a b}`, and captures the command and the prose. */
export const TEXT_TOKEN = new RegExp(String.raw`^(${TEXT_COMMAND})\{(.*)\}$`, 's');
export const CYRILLIC_TOKEN = /^ *\p{Script=Cyrillic}/u;

const CLOSING_DELIMITERS: Partial<Record<string, string>> = { $: '$', $$: '$$', '\\(': '\\)', '\\[': '\\]' };

export const tokenizeTex = (text: string): string[] => text.match(TOKEN) ?? [];

/** Returns 1 for a token that opens a group, an environment or a \left, and -1 for one that closes it. */
export function getDepthChange(token: string): number {
  if (/^(?:\{|\\left$|\\begin\b)/.test(token)) return 1;
  return /^(?:\}|\\right$|\\end\b)/.test(token) ? -1 : 0;
}

function isBalanced(tokens: string[]): boolean {
  let depth = 0;
  for (const token of tokens) {
    depth += getDepthChange(token);
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Whether the dollars at `start` and `end` enclose mathematics. Those of prices, as in "$5 or $10", do not. */
function isDollarPair(tokens: string[], start: number, end: number): boolean {
  const followsNumber = /\d$/.test(tokens[start - 1] ?? '');
  const startsWithNumber = /^\d/.test(tokens[start + 1] ?? '');
  const endsWithSpace = /\s$/.test(tokens[end - 1] ?? '');
  const afterEnd = tokens[end + 1] ?? '';
  const endStartsPrice = /^\d/.test(afterEnd) && (startsWithNumber || endsWithSpace);
  const endStartsFormula = endsWithSpace && /^[a-zA-Z\\]/.test(afterEnd);
  return !followsNumber && !endStartsPrice && !endStartsFormula && isBalanced(tokens.slice(start + 1, end));
}

/** If the token at `start` opens mathematics, returns the index of the token that closes it. */
function findClosingDelimiter(tokens: string[], start: number): number | undefined {
  const closer = CLOSING_DELIMITERS[tokens[start] ?? ''];
  const end = closer ? tokens.indexOf(closer, start + 1) : -1;
  if (end < 0 || (closer === '$' && !isDollarPair(tokens, start, end))) return undefined;
  return end;
}

export interface Segment {
  text: string;
  /** The delimiter that opened this mathematics. The text outside delimiters has none. */
  opener?: string;
}

/**
 * The segments alternate, and the first and the last are outside delimiters.
 * So "$a$ or $b$" gives the texts "", "a", " or ", "b" and "".
 */
export function splitAtDelimiters(text: string): Segment[] {
  const tokens = tokenizeTex(text);
  const segments: Segment[] = [];
  let outside = '';
  for (let index = 0; index < tokens.length; index++) {
    const end = findClosingDelimiter(tokens, index);
    if (end === undefined) {
      outside += tokens[index] ?? '';
      continue;
    }
    segments.push({ text: outside }, { text: tokens.slice(index + 1, end).join(''), opener: tokens[index] });
    outside = '';
    index = end;
  }
  return [...segments, { text: outside }];
}
