import { LEAST_SIZE, type Style } from './faces';
import { missingCharacters, textWidth } from './measure';
import { shorten } from './shorten';

export type Align = 'start' | 'middle' | 'end';

/** Room for one line; `y` is its middle. */
export interface Slot {
  left: number;
  right: number;
  y: number;
  align?: Align;
}

/** One line of text, fitted and placed. */
export interface Label extends Style {
  text: string;
  x: number;
  y: number;
  align: Align;
  width: number;
}

export function leastWidth(text: string, style: Style): number {
  return textWidth(text, style.face, LEAST_SIZE[style.role]);
}

/** Fits every line of the video, and remembers what went wrong with any. */
export class Typesetter {
  private readonly shortened = new Set<string>();
  private readonly missing = new Set<string>();

  /** The text, cut if it is wider than `room` even at its least size. */
  clip(text: string, style: Style, room: number): string {
    const clipped = shorten(text, (candidate) => leastWidth(candidate, style) <= room);
    if (clipped !== text) this.shortened.add(text);
    return clipped;
  }

  set(wanted: string, style: Style, { left, right, y, align = 'start' }: Slot): Label {
    const text = this.clip(wanted, style, right - left);
    for (const character of missingCharacters(text, style.face)) this.missing.add(character);
    const ems = textWidth(text, style.face, 1);
    const fitting = text === wanted ? Math.floor((right - left) / (ems || 1)) : 0;
    const size = Math.max(LEAST_SIZE[style.role], Math.min(style.size, fitting));
    const x = { start: left, middle: (left + right) / 2, end: right }[align];
    return { ...style, text, size, x, y, align, width: ems * size };
  }

  warnings(): string[] {
    const warnings = [...this.shortened].map(
      (text) => `"${text}" does not fit even at its least size, and is shortened in the video.`,
    );
    if (this.missing.size > 0) {
      const named = [...this.missing].map((character) => `${character} (${codePointOf(character)})`);
      warnings.push(`The bundled fonts lack ${named.join(', ')}: a system font stands in, or an empty box.`);
    }
    return warnings;
  }
}

function codePointOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
