import { shortenToFit, shortenTo } from '../../common/shorten';
import { type Box, boxHeight, middleY, lerp, boxWidth } from '../geometry';
import { MIN_FONT_SIZE, type TextStyle } from './faces';
import { findMissingCharacters, measureTextWidth } from './measure';
import { wrapText } from './wrap';

export type Align = 'start' | 'middle' | 'end';

/** One line of text, fitted and placed. `y` is its middle. */
export interface Label extends TextStyle {
  text: string;
  x: number;
  y: number;
  align: Align;
  width: number;
}

/** In ems. */
const LINE_HEIGHT = 1.17;
const SHARE: Record<Align, number> = { start: 0, middle: 0.5, end: 1 };
const QUOTED_LENGTH = 80;

export function measureMinWidth(text: string, style: TextStyle): number {
  return measureTextWidth(text, style.face, MIN_FONT_SIZE[style.role]);
}

export function getLabelBox({ x, y, width, size, align }: Label): Box {
  const [left, half] = [x - width * SHARE[align], (size * LINE_HEIGHT) / 2];
  return { left, top: y - half, right: left + width, bottom: y + half };
}

/** Fits every line of the video, and remembers what went wrong with any. */
export class Typesetter {
  private readonly shortened = new Set<string>();
  private readonly missing = new Set<string>();

  constructor(private readonly scale = 1) {}

  /** A style's size where there is room. */
  getFontSize(style: TextStyle): number {
    return Math.round(style.size * this.scale);
  }

  /** The text, cut if it is wider than `room` even at its least size. */
  clip(text: string, style: TextStyle, room: number): string {
    const clipped = shortenToFit(text, (candidate) => measureMinWidth(candidate, style) <= room);
    if (clipped !== text) this.shortened.add(shortenTo(text, QUOTED_LENGTH));
    return clipped;
  }

  /** One line at the box's mid-height, as large as fits. */
  line(wanted: string, style: TextStyle, box: Box, align: Align = 'start'): Label {
    const text = this.clip(wanted, style, boxWidth(box));
    for (const character of findMissingCharacters(text, style.face)) this.missing.add(character);
    const ems = measureTextWidth(text, style.face, 1);
    const fitting = text === wanted ? Math.min(boxWidth(box) / (ems || 1), boxHeight(box) / LINE_HEIGHT) : 0;
    const size = Math.max(
      MIN_FONT_SIZE[style.role],
      Math.min(this.getFontSize(style), Math.floor(fitting + 1e-6)),
    );
    const x = lerp(box.left, box.right, SHARE[align]);
    return { ...style, text, size, x, y: middleY(box), align, width: ems * size };
  }

  /** A figure at the box's right end. It shrinks to leave `nameWidth` for a name on its left, but is never cut. */
  figure(text: string, style: TextStyle, box: Box, nameWidth: number): Label {
    const left = Math.min(box.left + nameWidth, box.right - measureMinWidth(text, style) - 1);
    return this.line(text, style, { ...box, left: Math.max(box.left, left) }, 'end');
  }

  /** The first of several wordings that fits whole, if any does. */
  firstFitting(texts: string[], style: TextStyle, box: Box, align?: Align): Label | undefined {
    const text = texts.find((it) => measureMinWidth(it, style) <= boxWidth(box));
    return text === undefined ? undefined : this.line(text, style, box, align);
  }

  /** Wrapped at the largest size that fits. `gravity` puts it at the top, the middle or the bottom. */
  paragraph(text: string, style: TextStyle, box: Box, gravity: Align = 'middle'): Label[] {
    for (let size = this.getFontSize(style); ; size--) {
      const [measure, pitch] = [
        (line: string) => measureTextWidth(line, style.face, size),
        size * LINE_HEIGHT,
      ];
      const lines = text.split('\n').flatMap((it) => wrapText(it, boxWidth(box), measure));
      const fits =
        lines.length * pitch <= boxHeight(box) && lines.every((it) => measure(it) <= boxWidth(box));
      if (!fits && size > MIN_FONT_SIZE[style.role]) continue;

      const last = Math.max(0, Math.floor(boxHeight(box) / pitch) - 1);
      const kept = [...lines.slice(0, last), lines.slice(last).join(' ')].filter(Boolean);
      const top = lerp(box.top, box.bottom - kept.length * pitch, SHARE[gravity]);
      return kept.map((line, row) =>
        this.line(line, style, { ...box, top: top + row * pitch, bottom: top + (row + 1) * pitch }),
      );
    }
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
