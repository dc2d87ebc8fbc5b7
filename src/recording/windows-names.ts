// A profiler on Windows spells types as MSVC does, and leaves the names of kernels mangled. The analysis knows
// one spelling, which is GCC's, so both are put into it when a file is read.

/** "struct c10::BFloat16" becomes "c10::BFloat16", and "__int64" becomes "long int". */
export function normalizeType(type: string): string {
  return type
    .replace(/\b(struct|class|enum) /g, '')
    .replace(/^unsigned __int64$/, 'long unsigned int')
    .replace(/^(signed )?__int64$/, 'long int')
    .replace(/^short$/, 'short int');
}

/** One token of a mangled name, other than an identifier: a number, a back-reference, a lambda or a letter. */
const TOKEN = /L[a-z]n?\d+E|[ST][\dA-Z]*_|S[a-z]|A\d+_|Ul|./y;
const DIGITS = /\d+/y;
/** A template argument that is a number, such as "Li128E", or "Lin1E" for -1. */
const NUMBER = /^L.+E$/;
/** The tokens that open a group, which an E closes. N opens a nested name, I template arguments, and Ul a lambda. */
const GROUP_START = /^([NIJXZF]|Ul)$/;
const TYPES: Partial<Record<string, string>> = { f: 'float', d: 'double' };

function matchAt(pattern: RegExp, text: string, offset: number): string {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? '';
}

/**
 * Spells out the identifiers and template arguments of a name that is mangled by the Itanium ABI, which CUDA uses on
 * every system. "_ZN2at4fillIfEEv" gives "at::fill<float>". Unlike a full demangler, this leaves out back-references
 * and parameters, and it accepts a name that was cut short.
 */
function outlineMangledName(symbol: string): string {
  const openGroups: string[] = [];
  let text = '';
  let continuesName = false;
  function append(word: string): void {
    const isFirstInList = text === '' || text.endsWith('<');
    if (continuesName) text += '::';
    else if (!isFirstInList) text += ', ';
    text += word;
    continuesName = openGroups.at(-1) === 'N';
  }

  let offset = '_Z'.length;
  while (offset < symbol.length) {
    // An identifier follows its length, as in "4fill".
    const length = matchAt(DIGITS, symbol, offset);
    if (length) {
      const start = offset + length.length;
      offset = start + Number(length);
      append(symbol.slice(start, offset).replace(/^_GLOBAL__N_.*/, '(anonymous namespace)'));
      continue;
    }
    const token = matchAt(TOKEN, symbol, offset);
    offset += token.length || 1;
    const startsEnumValue = token === 'L' && symbol[offset] === 'N';
    if (NUMBER.test(token)) {
      append(token.slice(2, -1).replace('n', '-'));
    } else if (GROUP_START.test(token) || startsEnumValue) {
      openGroups.push(token);
      continuesName = false;
      if (token === 'I') text += '<';
    } else if (token === 'E') {
      const closed = openGroups.pop();
      if (closed === 'I') text += '>';
      // A lambda's number and an enumeration's value follow their types, and are no identifier's length.
      if (closed === 'Ul' || openGroups.at(-1) === 'L') offset += matchAt(DIGITS, symbol, offset).length;
      continuesName = closed === 'I' && openGroups.at(-1) === 'N';
      if (openGroups.length === 0) break;
    } else if (openGroups.length === 0 && token !== 'L') {
      // The name is over, and its parameters follow.
      break;
    } else if (openGroups.at(-1) === 'I' && TYPES[token]) {
      append(TYPES[token]);
    }
  }
  return text || symbol;
}

/** Makes a mangled symbol readable. Any other symbol is returned as it is. */
export const normalizeSymbol = (symbol: string): string =>
  /^_Z[NL\d]/.test(symbol) ? outlineMangledName(symbol) : symbol;
