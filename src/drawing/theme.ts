import { PALETTE } from '../common/palette';
import type { Tone } from '../films/explainer/script';
import type { TokenKind } from '../films/explainer/snippets';

export const COLOR = PALETTE;

export const TONE_COLOR: Record<Tone, string> = {
  info: COLOR.accent,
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
