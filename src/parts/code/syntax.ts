// Splits one line of Python into tokens for syntax highlighting. It knows only as much Python as that takes.

export type TokenKind = 'plain' | 'function' | 'type' | 'module' | 'constant' | 'punctuation' | 'comment';

/** Matches a comment, a string, a name or number, or any other single character. */
const PYTHON_TOKEN = /#.*|"[^"]*"|'[^']*'|[\p{L}\p{N}_]+|./gsu;
const KNOWN_MODULES = ['torch', 'cuda', 'time'];

function classifyToken(text: string, next: string | undefined): TokenKind {
  if (text.startsWith('#')) return 'comment';
  if (/^(["'\d]|(True|False|None)$)/.test(text)) return 'constant';
  if (!/^[\p{L}_]/u.test(text)) return 'punctuation';
  if (next === '(') return /^[A-Z]/.test(text) ? 'type' : 'function';
  return next === '.' && KNOWN_MODULES.includes(text) ? 'module' : 'plain';
}

export function tokenizePython(line: string): { kind: TokenKind; text: string }[] {
  const texts = line.match(PYTHON_TOKEN) ?? [];
  return texts.map((text, index) => ({ kind: classifyToken(text, texts[index + 1]), text }));
}
