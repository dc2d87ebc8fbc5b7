export type TokenKind = 'plain' | 'function' | 'type' | 'module' | 'constant' | 'punctuation' | 'comment';

const PYTHON_TOKEN = /#.*|"[^"]*"|'[^']*'|[\p{L}\p{N}_]+|./gsu;

function kindOf(text: string, next: string | undefined): TokenKind {
  if (text.startsWith('#')) return 'comment';
  if (/^(["'\d]|(True|False|None)$)/.test(text)) return 'constant';
  if (!/^[\p{L}_]/u.test(text)) return 'punctuation';
  if (next === '(') return /^[A-Z]/.test(text) ? 'type' : 'function';
  return next === '.' && ['torch', 'cuda', 'time'].includes(text) ? 'module' : 'plain';
}

/** Enough of Python's syntax to colour one line. */
export function tokenizePython(line: string) {
  const pieces = line.match(PYTHON_TOKEN) ?? [];
  return pieces.map((text, index) => ({ kind: kindOf(text, pieces[index + 1]), text }));
}
