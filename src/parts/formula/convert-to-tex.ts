// Turns a formula as people type it on a slide into the TeX that draws it. Plain TeX would drop all that follows
// a %, run words and lines together, and draw the dollars of "$a$ and $b$". docs/cards.md lists the rules.
import {
  CYRILLIC_TOKEN,
  getDepthChange,
  type Segment,
  splitAtDelimiters,
  TEXT_TOKEN,
  tokenizeTex,
} from './tokens';

const RELATION = /[=<>≤≥≈≠]|\\(?:[lgn]eq?|approx|sim|equiv|propto|in|to|gets|ll|gg|coloneqq)(?![a-zA-Z])/;
const OPERATOR = new RegExp(String.raw`${RELATION.source}|[-+*/^_&]|\\\\|\\(?:cdot|times|pm|q?quad)`);
const ENDS_WITH_OPERATOR = new RegExp(String.raw`(?:${OPERATOR.source})\s*$`);
const STARTS_WITH_OPERATOR = new RegExp(String.raw`^\s*(?:${OPERATOR.source})`);
/** Matches code that is empty, or that ends with the start of an array or the end of one of its rows. */
const ENDS_BETWEEN_ROWS = /(?:^|\\\\|\\begin(?:\{[^}]*\})+)\s*$/;
const UNCLOSED_DOLLAR = /(?<![\d\\])\$[a-zA-Z\\$]|^\$ /;
const GREEK_LETTER =
  /^\\(?:var)?(?:alpha|beta|gamma|delta|epsilon|[zt]?h?eta|iota|kappa|lambda|[mnt]a?u|[xp]i|rho|sigma|[pc]hi|psi|omega)$/i;
const TEX_UNIT = /^(?:pt|em|ex|mu|cm|mm|px)$/;
const DEFINES_MACRO = /\\(?:(?:re)?new(?:command|environment)|[gex]?def|Declare[a-zA-Z]+)(?![a-zA-Z])/;

/**
 * A % starts a comment at the start of a line, after the end of a row, or as the bare % with which TeX joins two
 * lines. Before words anywhere else it could be either a comment or a sign, which is added to `ambiguities`.
 */
function removeLineComment(line: string, ambiguities: string[]): string {
  let code = '';
  for (const token of tokenizeTex(line)) {
    if (token === '%' && !/\d$/.test(code)) {
      const rest = line.slice(code.length + 1);
      const mayBeModulo = !code.trim() && /^ *\d/.test(rest);
      const joinsLines = !rest.trim() && /[{}]$/.test(code);
      if (joinsLines || (!mayBeModulo && ENDS_BETWEEN_ROWS.test(code))) return code;
      const hasWords = tokenizeTex(rest).some((it) => /^ *\p{L}{2}/u.test(it));
      if (mayBeModulo || hasWords) {
        ambiguities.push(
          `"%${rest.trimEnd()}" may be a comment or a sign. Write \\% for the sign, or delete the comment`,
        );
        return code;
      }
    }
    code += token;
  }
  return line;
}

/** Only a formula of several lines can have comments. In a single line, every % is a percent or modulo sign. */
function removeComments(formula: string, ambiguities: string[]): string {
  if (!formula.trim().includes('\n')) return formula;
  return formula
    .split(/\r?\n/)
    .map((line) => removeLineComment(line, ambiguities))
    .join('\n');
}

/** Escapes every #, unless it is part of a colour such as {#f00}, or the formula defines a macro, which needs #1. */
function escapeHashes(formula: string): string {
  if (DEFINES_MACRO.test(formula)) return formula;
  return formula.replace(/\\.|\{#(?:[\da-f]{3}){1,2}\}|#/gis, (match) => (match === '#' ? '\\#' : match));
}

/** Escapes the characters that \text would take for markup. A tilde before a number means "about". */
function escapeProse(text: string): string {
  return text
    .replace(/\\.|[%&$]/gs, (match) => (match.length > 1 ? match : `\\${match}`))
    .replace(/(?<=^|[\s(])~(?=\d)/g, '${\\sim}$');
}

/** Converts the argument of \text, which may in turn hold mathematics between delimiters. */
function convertText(text: string): string {
  return splitAtDelimiters(text)
    .map((segment) => (segment.opener ? `$${convertMath(segment.text)}$` : escapeProse(segment.text)))
    .join('');
}

/** Whether a line break lies between two equations, rather than inside one long equation that the author wrapped. */
function isBetweenEquations(before: string, after: string): boolean {
  const line = before.trimEnd().split('\n').at(-1) ?? '';
  const nextLine = after.split('\n')[0] ?? '';
  const continuesLine = ENDS_WITH_OPERATOR.test(line) || STARTS_WITH_OPERATOR.test(nextLine);
  return !continuesLine && RELATION.test(line) && RELATION.test(nextLine);
}

/** Whether a space must be kept, as in "5 ms" or "a and b". TeX drops all spaces, which is right for "a + b". */
function isBetweenWords(previous: string, next: string): boolean {
  const isWord = (token: string) => /^[a-zA-Z]{2,}$/.test(token) && !TEX_UNIT.test(token);
  return (
    (isWord(previous) && (/^[a-zA-Z\d$]/.test(next) || GREEK_LETTER.test(next))) ||
    (isWord(next) && (/^[a-zA-Z\d)}%]/.test(previous) || GREEK_LETTER.test(previous)))
  );
}

/** Whether a tilde is a sign, as in "x ~ N(0, 1)" or "~5". In "a~b", or beside prose or a comma, it is TeX's space. */
function isTildeSign(before: string, after: string): boolean {
  return /(?:^|[\s(=])$/.test(before) && !/[,;~]\s*$/.test(before) && !/^\s*(?:~|\\text|$)/.test(after);
}

/** Converts the token at `index`. `isTopLevel` says that it lies in no group or environment. */
function convertToken(tokens: string[], index: number, isTopLevel: boolean): string {
  const token = tokens[index] ?? '';
  const before = tokens.slice(0, index).join('');
  const after = tokens.slice(index + 1).join('');

  const [, textCommand, text = ''] = TEXT_TOKEN.exec(token) ?? [];
  if (textCommand) return `${textCommand}{${convertText(text)}}`;
  if (CYRILLIC_TOKEN.test(token)) {
    // TeX puts its own space around an operator, so the typed space beside one is dropped.
    const words = ENDS_WITH_OPERATOR.test(before) ? token.trimStart() : token;
    return `{\\text{${STARTS_WITH_OPERATOR.test(after) ? words.trimEnd() : words}}}`;
  }
  if (!token.trim()) {
    if (token.includes('\n') && isTopLevel && isBetweenEquations(before, after)) return ' \\\\ ';
    return isBetweenWords(tokens[index - 1] ?? '', tokens[index + 1] ?? '') ? '\\ ' : token;
  }
  switch (token) {
    case '%': {
      const isModulo = /[a-zA-Z)}] $/.test(before) && /^ [\w(\\]/.test(after);
      return isModulo ? '\\mathbin{\\%}' : '\\%';
    }
    case '&': {
      const alignsColumns = !isTopLevel || STARTS_WITH_OPERATOR.test(after) || after.includes('\\\\');
      return alignsColumns ? token : '\\mathbin{\\&}';
    }
    case '~':
      if (!isTildeSign(before, after)) return token;
      return /^\d/.test(after) ? '{\\sim}' : '\\sim ';
    case '$':
      return '\\$';
    case '$$':
      // One formula ends here and the next begins, as in "$a$$b$".
      return '\\ ';
    default:
      return token;
  }
}

function convertMath(formula: string): string {
  const tokens = tokenizeTex(formula.trim());
  let tex = '';
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    depth += getDepthChange(token);
    tex += convertToken(tokens, index, depth === 0);
  }
  // TeX would raise only the first character of 2^10 or 10^-3, and would read "a != b" as a factorial.
  return tex.replace(/(?<!\\|\\log)([\^_])(-?\d+(?:\.\d+)?)/g, '$1{$2}').replace(/(?<=\s)!=/g, '\\ne ');
}

/** Converts the text between two formulas. It is prose, unless it holds TeX of its own or is a lone operator. */
function convertBetweenFormulas(text: string): string {
  if (/\\[a-zA-Z\\,;]|[{}^_]/.test(text) || /^\s*[-+=<>]\s*$/.test(text)) return ` ${convertMath(text)} `;
  const lines = text.split(/\s*\n\s*/);
  return lines.map((line) => line && `\\text{${escapeProse(line)}}`).join(' \\\\ ');
}

function hasUnclosedDollar(text: string): boolean {
  const outsideProse = tokenizeTex(text).filter((token) => !TEXT_TOKEN.test(token));
  return UNCLOSED_DOLLAR.test(outsideProse.join(''));
}

/** Whether a segment is in TeX's display mode, which gives it a line of its own. */
const isDisplayMath = (segment?: Segment) => segment?.opener === '$$' || segment?.opener === '\\[';

/** Returns the TeX for a typed formula. Wherever it could be read in two ways, the reason is added to `ambiguities`. */
export function convertToTex(typed: string, ambiguities: string[]): string {
  const segments = splitAtDelimiters(escapeHashes(removeComments(typed, ambiguities)).trim());
  const hasDelimiters = segments.length > 1;
  return segments
    .map(({ text, opener }, index) => {
      if (opener) return convertMath(text);
      if (hasUnclosedDollar(text)) {
        ambiguities.push('a $ opens a formula that is never closed. Close it, or write \\$ for a dollar');
      }
      if (!hasDelimiters) return convertMath(text);
      const isBetweenDisplays = isDisplayMath(segments[index - 1]) && isDisplayMath(segments[index + 1]);
      return convertBetweenFormulas(isBetweenDisplays && !text.trim() ? '\n' : text);
    })
    .join('');
}
