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

/** One part of a mangled name, other than an identifier: a number, a back-reference, a lambda or a letter. */
const PART = /L[a-z]n?\d+E|[ST][\dA-Z]*_|S[a-z]|A\d+_|Ul|./y;
const LENGTH = /\d+/y;
const TYPES: Partial<Record<string, string>> = { f: 'float', d: 'double' };

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/**
 * The identifiers and the template arguments of a name in the Itanium ABI's form, which CUDA uses on every
 * system. It leaves out back-references and parameters, and accepts a name that was cut short.
 */
function outlineMangledName(symbol: string): string {
  /** What each open part began with: N for a nested name, I for template arguments. */
  const open: string[] = [];
  let [text, continuesName] = ['', false];
  function add(word: string) {
    text += (continuesName ? '::' : /(^|<)$/.test(text) ? '' : ', ') + word;
    continuesName = open.at(-1) === 'N';
  }

  for (let at = '_Z'.length; at < symbol.length;) {
    const length = matchAt(LENGTH, symbol, at);
    const part = length ? symbol.slice(at, at + length.length + Number(length)) : matchAt(PART, symbol, at);
    at += part.length || 1;
    if (length) add(part.slice(length.length).replace(/^_GLOBAL__N_.*/, '(anonymous namespace)'));
    else if (/^L.+E$/.test(part)) add(part.slice(2, -1).replace('n', '-'));
    else if (/^([NIJXZF]|Ul)$/.test(part) || (part === 'L' && symbol[at] === 'N')) {
      open.push(part);
      continuesName = false;
      if (part === 'I') text += '<';
    } else if (part === 'E') {
      const closed = open.pop();
      if (closed === 'I') text += '>';
      // A lambda's number and an enumeration's value follow their types, and are no identifier's length.
      if (closed === 'Ul' || open.at(-1) === 'L') at += matchAt(LENGTH, symbol, at).length;
      continuesName = closed === 'I' && open.at(-1) === 'N';
      if (open.length === 0) break;
    } else if (open.length === 0 && part !== 'L') break;
    else if (open.at(-1) === 'I' && TYPES[part]) add(TYPES[part]);
  }
  return text || symbol;
}

/** A mangled name in a readable form. Any other name stays as it is. */
export const normalizeSymbol = (symbol: string): string =>
  /^_Z[NL\d]/.test(symbol) ? outlineMangledName(symbol) : symbol;
