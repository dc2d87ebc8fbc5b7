import type { Tone } from '../storyboard/script';
import type { TokenKind } from '../storyboard/snippets';

/** One meaning per colour. */
export const COLOR = {
  background: '#1a1a2e',
  panel: '#16213e',
  panelEdge: '#2c3660',
  code: '#0d1117',
  text: '#e8e8f0',
  muted: '#a8a8ff',
  faint: '#9494bd',
  rule: '#74749e',
  /** Text on a bright shape. */
  ink: '#12122a',
  cpu: '#00d4ff',
  gpu: '#ff6b9d',
  queue: '#ff9500',
  /** The host's clock, and the host's wait. */
  timer: '#ffe066',
  event: '#4ade80',
  wrong: '#ff5f52',
} as const;

export const TONE_COLOR: Record<Tone, string> = {
  info: COLOR.muted,
  wrong: COLOR.wrong,
  right: COLOR.event,
  caution: COLOR.timer,
};

export const TOKEN_COLOR: Record<TokenKind, string> = {
  plain: COLOR.text,
  function: '#82b8ff',
  type: COLOR.event,
  module: '#cbb2ff',
  constant: '#ffb86b',
  punctuation: '#b4b9d0',
  comment: '#9aa3bd',
};

/** `color` laid thinly over `base`, as an opaque colour. */
export function tint(color: string, share: number, base: string = COLOR.background): string {
  const channel = (hex: string, at: number) => parseInt(hex.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) =>
    Math.round(channel(base, at) + (channel(color, at) - channel(base, at)) * share),
  );
  return `#${mixed.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}
