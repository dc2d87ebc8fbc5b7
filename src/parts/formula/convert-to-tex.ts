// Turns a formula as people type it on a slide into the TeX that draws it. Plain TeX would drop all that follows
// a %, run words and lines together, and draw the dollars of "$a$ and $b$".

/** A group in braces, with two levels of groups inside it. */
const GROUP = String.raw`\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\])*\})*\})*\}`;
const TEXT_COMMAND = String.raw`\\(?:text(?:rm|bf|it|sf|tt|up|normal)?|[mhf]box)\s*`;
const NAME_COMMAND = String.raw`\\(?:begin\{(?:sub)?array\}|begin|end|(?:text)?color|colorbox|label|hspace)\s*(?:\[\w*\])?`;
/** Words in an alphabet that TeX's mathematics does not use, with the spaces around them. */
const FOREIGN_WORD = String.raw`\p{Script=Cyrillic}[\p{Script=Cyrillic}\p{M}]*`;
const FOREIGN_WORDS = String.raw` *${FOREIGN_WORD}(?:[ ,.:;-]+${FOREIGN_WORD})*(?:[,.:;]? +)?`;

/** A command, a word, a run of white space or one character. A command that takes text or a name comes with it. */
const TOKEN = new RegExp(
  [
    `(?:${TEXT_COMMAND}|${NAME_COMMAND})${GROUP}`,
    String.raw`\\(?:[a-zA-Z]+|.)`,
    FOREIGN_WORDS,
    String.raw`[a-zA-Z]+|\$\$|\s+|.`,
  ].join('|'),
  'gsu',
);
const TEXT_TOKEN = new RegExp(String.raw`^(${TEXT_COMMAND})\{(.*)\}$`, 's');
const FOREIGN_TOKEN = /^ *\p{Script=Cyrillic}/u;

const CLOSERS: Partial<Record<string, string>> = { $: '$', $$: '$$', '\\(': '\\)', '\\[': '\\]' };
const RELATION = /[=<>≤≥≈≠]|\\(?:[lgn]eq?|approx|sim|equiv|propto|in|to|gets|ll|gg|coloneqq)(?![a-zA-Z])/;
const OPERATOR = new RegExp(String.raw`${RELATION.source}|[-+*/^_&]|\\\\|\\(?:cdot|times|pm|q?quad)`);
const ENDS_WITH_OPERATOR = new RegExp(String.raw`(?:${OPERATOR.source})\s*$`);
const STARTS_WITH_OPERATOR = new RegExp(String.raw`^\s*(?:${OPERATOR.source})`);
const UNCLOSED_DOLLAR = /(?<![\d\\])\$[a-zA-Z\\$]|^\$ /;
const GREEK_LETTER =
  /^\\(?:var)?(?:alpha|beta|gamma|delta|epsilon|[zt]?h?eta|iota|kappa|lambda|[mnt]a?u|[xp]i|rho|sigma|[pc]hi|psi|omega)$/i;
const TEX_UNIT = /^(?:pt|em|ex|mu|cm|mm|px)$/;
const DEFINES_MACRO = /\\(?:(?:re)?new(?:command|environment)|[gex]?def|Declare[a-zA-Z]+)(?![a-zA-Z])/;

const tokenize = (text: string): string[] => text.match(TOKEN) ?? [];

/** How a token changes the depth of braces, environments and \left ... \right. */
function changeOfDepth(token: string): number {
  if (/^(?:\{|\\left$|\\begin\b)/.test(token)) return 1;
  return /^(?:\}|\\right$|\\end\b)/.test(token) ? -1 : 0;
}

/**
 * A % is a sign. Only a formula of several lines can have comments: on a line of their own, after a row's end, or
 * as the bare % that joins two lines. Words after any other % may be either, which is a doubt.
 */
function removeComments(formula: string, doubts: string[]): string {
  if (!formula.trim().includes('\n')) return formula;
  function removeComment(line: string): string {
    let code = '';
    for (const token of tokenize(line)) {
      if (token === '%' && !/\d$/.test(code)) {
        const rest = line.slice(code.length + 1);
        const startsLine = !code.trim();
        const mayBeModulo = startsLine && /^ *\d/.test(rest);
        if (!mayBeModulo && /(?:^|\\\\|\\begin(?:\{[^}]*\})+)\s*$/.test(code)) return code;
        if (!rest.trim() && /[{}]$/.test(code)) return code;
        if (mayBeModulo || tokenize(rest).some((it) => /^ *\p{L}{2}/u.test(it))) {
          doubts.push(
            `"%${rest.trimEnd()}" may be a comment or a sign. Write \\% for the sign, or delete the comment`,
          );
          return code;
        }
      }
      code += token;
    }
    return line;
  }
  return formula.split(/\r?\n/).map(removeComment).join('\n');
}

/** Where the delimiter at `start` is closed. A dollar that belongs to a price opens and closes nothing. */
function findCloser(tokens: string[], start: number): number | undefined {
  const closer = CLOSERS[tokens[start] ?? ''];
  if (!closer || (closer === '$' && /\d$/.test(tokens[start - 1] ?? ''))) return undefined;
  const end = tokens.indexOf(closer, start + 1);
  if (end < 0) return undefined;
  if (closer !== '$') return end;
  let depth = 0;
  for (const token of tokens.slice(start + 1, end)) {
    depth += changeOfDepth(token);
    if (depth < 0) return undefined;
  }
  const [before = '', after = ''] = [tokens[end - 1], tokens[end + 1]];
  const isPrice = /^\d/.test(after) && (/^\d/.test(tokens[start + 1] ?? '') || /\s$/.test(before));
  const opensNext = /\s$/.test(before) && /^[a-zA-Z\\]/.test(after);
  return depth > 0 || isPrice || opensNext ? undefined : end;
}

interface Segment {
  text: string;
  /** The delimiter that opened it. What stands between formulas has none. */
  opener?: string;
}

function splitAtDelimiters(text: string): Segment[] {
  const tokens = tokenize(text);
  const segments: Segment[] = [];
  let between = '';
  for (let at = 0; at < tokens.length; at++) {
    const end = findCloser(tokens, at);
    if (end === undefined) between += tokens[at] ?? '';
    else {
      segments.push({ text: between }, { text: tokens.slice(at + 1, end).join(''), opener: tokens[at] });
      [between, at] = ['', end];
    }
  }
  return [...segments, { text: between }];
}

/** Escapes what \text would take for markup. A tilde before a number means "about". */
const escapeProse = (text: string) =>
  text
    .replace(/\\.|[%&$]/gs, (match) => (match.length > 1 ? match : `\\${match}`))
    .replace(/(?<=^|[\s(])~(?=\d)/g, '${\\sim}$');

/** The inside of \text{...}, which may hold formulas in turn. */
const convertText = (text: string): string =>
  splitAtDelimiters(text)
    .map((segment) => (segment.opener ? `$${convertMath(segment.text)}$` : escapeProse(segment.text)))
    .join('');

/** Two statements on two lines stay on two. A long one that was wrapped in the source goes on. */
function separatesStatements(before: string, after: string): boolean {
  const [line = '', next = ''] = [before.trimEnd().split('\n').at(-1), after.split('\n')[0]];
  const goesOn = ENDS_WITH_OPERATOR.test(line) || STARTS_WITH_OPERATOR.test(next);
  return !goesOn && RELATION.test(line) && RELATION.test(next);
}

/** TeX drops the spaces of "5 ms" and "a and b". Those around single letters and signs are meant to go. */
function separatesWords(previous: string, next: string): boolean {
  const isWord = (token: string) => /^[a-zA-Z]{2,}$/.test(token) && !TEX_UNIT.test(token);
  return (
    (isWord(previous) && (/^[a-zA-Z\d$]/.test(next) || GREEK_LETTER.test(next))) ||
    (isWord(next) && (/^[a-zA-Z\d)}%]/.test(previous) || GREEK_LETTER.test(previous)))
  );
}

/** "x ~ N(0, 1)" and "~5" hold a sign. In "a~b", and beside text or a comma, the tilde is TeX's space. */
const isTildeSign = (before: string, after: string) =>
  /(?:^|[\s(=])$/.test(before) && !/[,;~]\s*$/.test(before) && !/^\s*(?:~|\\text|$)/.test(after);

function convertMath(formula: string): string {
  const tokens = tokenize(formula.trim());
  let depth = 0;
  function convertToken(token: string, at: number): string {
    const [before, after] = [tokens.slice(0, at).join(''), tokens.slice(at + 1).join('')];
    const [, textCommand, text = ''] = TEXT_TOKEN.exec(token) ?? [];
    depth += changeOfDepth(token);
    if (textCommand) return `${textCommand}{${convertText(text)}}`;
    if (FOREIGN_TOKEN.test(token)) {
      // An operator brings its own spacing.
      const start = ENDS_WITH_OPERATOR.test(before) ? token.trimStart() : token;
      return `{\\text{${STARTS_WITH_OPERATOR.test(after) ? start.trimEnd() : start}}}`;
    }
    if (token.includes('\n') && !token.trim() && depth === 0 && separatesStatements(before, after))
      return ' \\\\ ';
    if (!token.trim()) return separatesWords(tokens[at - 1] ?? '', tokens[at + 1] ?? '') ? '\\ ' : token;
    if (token === '%' && /[a-zA-Z)}] $/.test(before) && /^ [\w(\\]/.test(after)) return '\\mathbin{\\%}';
    if (token === '%' || token === '$') return `\\${token}`;
    // One formula ends and the next begins, as in "$a$$b$".
    if (token === '$$') return '\\ ';
    if (token === '&' && depth === 0 && !STARTS_WITH_OPERATOR.test(after) && !after.includes('\\\\'))
      return '\\mathbin{\\&}';
    if (token === '~' && isTildeSign(before, after)) return /^\d/.test(after) ? '{\\sim}' : '\\sim ';
    return token;
  }
  return (
    tokens
      .map(convertToken)
      .join('')
      // TeX would raise only the first character of 2^10 or 10^-3, and read "a != b" as a factorial.
      .replace(/(?<!\\|\\log)([\^_])(-?\d+(?:\.\d+)?)/g, '$1{$2}')
      .replace(/(?<=\s)!=/g, '\\ne ')
  );
}

/** What stands between formulas is prose, unless it has TeX of its own. */
function convertBetween(text: string): string {
  if (/\\[a-zA-Z\\,;]|[{}^_]/.test(text) || /^\s*[-+=<>]\s*$/.test(text)) return ` ${convertMath(text)} `;
  const lines = text.split(/\s*\n\s*/);
  return lines.map((line) => line && `\\text{${escapeProse(line)}}`).join(' \\\\ ');
}

/** A # is a sign, unless it is part of a colour, or the formula defines a macro with arguments. */
const escapeHashes = (formula: string) =>
  DEFINES_MACRO.test(formula)
    ? formula
    : formula.replace(/\\.|\{#(?:[\da-f]{3}){1,2}\}|#/gis, (match) => (match === '#' ? '\\#' : match));

/** The TeX for a typed formula. The causes of what could be read in two ways go to `doubts`. */
export function convertToTex(typed: string, doubts: string[]): string {
  const segments = splitAtDelimiters(escapeHashes(removeComments(typed, doubts)).trim());
  const isDisplayed = (segment?: Segment) => segment?.opener === '$$' || segment?.opener === '\\[';
  return segments
    .map(({ text, opener }, at) => {
      if (opener) return convertMath(text);
      const outsideText = tokenize(text).filter((token) => !TEXT_TOKEN.test(token));
      if (UNCLOSED_DOLLAR.test(outsideText.join('')))
        doubts.push('a $ opens a formula that is never closed. Close it, or write \\$ for a dollar');
      if (segments.length === 1) return convertMath(text);
      const isBetweenDisplays = isDisplayed(segments[at - 1]) && isDisplayed(segments[at + 1]);
      return convertBetween(isBetweenDisplays && !text.trim() ? '\n' : text);
    })
    .join('');
}
