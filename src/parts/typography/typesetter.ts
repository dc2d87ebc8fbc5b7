// Fits text into boxes. SVG neither wraps nor shrinks text, so every line's size and place are computed here.
// Text first shrinks, down to the smallest size that a phone can show, and only then is it shortened.
import { shortenTo, shortenToFit } from '../../common/shorten';
import { type Box, boxHeight, boxWidth, lerp, middleY } from '../geometry';
import { MIN_FONT_SIZE, type TextStyle } from './faces';
import { findMissingCharacters, measureTextWidth } from './measure';
import { wrapText } from './wrap';

/** The values of SVG's `text-anchor`. */
export type Align = 'start' | 'middle' | 'end';

/** One line of text, fitted and placed. `x` is its anchor, and `y` is its vertical middle. */
export interface Label extends TextStyle {
  text: string;
  x: number;
  y: number;
  align: Align;
  width: number;
}

/** The distance from one line to the next, in ems. */
const LINE_HEIGHT = 1.17;
/** How far along its box, or along its own width, a text's anchor lies. */
export const ANCHOR_SHARE: Record<Align, number> = { start: 0, middle: 0.5, end: 1 };
/** A warning quotes at most this many characters of a text. */
const MAX_QUOTE_LENGTH = 80;

/** Measures a text at the smallest font size that its style allows. */
export function measureMinWidth(text: string, style: TextStyle): number {
  return measureTextWidth(text, style.face, MIN_FONT_SIZE[style.role]);
}

export function getLabelBox({ x, y, width, size, align }: Label): Box {
  const left = x - width * ANCHOR_SHARE[align];
  const halfHeight = (size * LINE_HEIGHT) / 2;
  return { left, top: y - halfHeight, right: left + width, bottom: y + halfHeight };
}

function formatCodePoint(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** One typesetter fits all the text of a film, and keeps a record of what it had to shorten or could not draw. */
export class Typesetter {
  private readonly shortenedTexts = new Set<string>();
  private readonly missingCharacters = new Set<string>();

  /** `scale` multiplies the size of every style. */
  constructor(private readonly scale = 1) {}

  /** Returns the font size that a style has where there is enough room. */
  getFontSize(style: TextStyle): number {
    return Math.round(style.size * this.scale);
  }

  /** Shortens a text if it is wider than `maxWidth` even at its smallest font size. */
  clip(text: string, style: TextStyle, maxWidth: number): string {
    const clipped = shortenToFit(text, (candidate) => measureMinWidth(candidate, style) <= maxWidth);
    if (clipped !== text) this.shortenedTexts.add(shortenTo(text, MAX_QUOTE_LENGTH));
    return clipped;
  }

  /** Fits one line into a box, as large as the box and the style allow, and centres it vertically. */
  line(fullText: string, style: TextStyle, box: Box, align: Align = 'start'): Label {
    const text = this.clip(fullText, style, boxWidth(box));
    for (const character of findMissingCharacters(text, style.face)) this.missingCharacters.add(character);
    const widthInEms = measureTextWidth(text, style.face, 1);
    const fittingSize = Math.min(boxWidth(box) / (widthInEms || 1), boxHeight(box) / LINE_HEIGHT);
    // The 1e-6 keeps a rounding error from taking a whole pixel off a size that fits exactly.
    const largestSize = Math.min(this.getFontSize(style), Math.floor(fittingSize + 1e-6));
    const minSize = MIN_FONT_SIZE[style.role];
    const size = text === fullText ? Math.max(minSize, largestSize) : minSize;
    const x = lerp(box.left, box.right, ANCHOR_SHARE[align]);
    return { ...style, text, size, x, y: middleY(box), align, width: widthInEms * size };
  }

  /** Fits a figure at the box's right end. It shrinks to leave `nameWidth` for a name on its left, but is never cut. */
  figure(text: string, style: TextStyle, box: Box, nameWidth: number): Label {
    const left = Math.min(box.left + nameWidth, box.right - measureMinWidth(text, style) - 1);
    return this.line(text, style, { ...box, left: Math.max(box.left, left) }, 'end');
  }

  /** Fits the first of several wordings that needs no shortening. Returns undefined if they all would. */
  firstFitting(texts: string[], style: TextStyle, box: Box, align?: Align): Label | undefined {
    const text = texts.find((candidate) => measureMinWidth(candidate, style) <= boxWidth(box));
    return text === undefined ? undefined : this.line(text, style, box, align);
  }

  /** Wraps a text into a box. `verticalAlign` puts its lines at the top, in the middle or at the bottom. */
  paragraph(text: string, style: TextStyle, box: Box, verticalAlign: Align = 'middle'): Label[] {
    const { lines, lineHeight } = this.wrapAtLargestSize(text, style, box);
    // Any lines that do not fit are joined to the last one that does, which `line` then shortens.
    const lastRow = Math.max(0, Math.floor(boxHeight(box) / lineHeight) - 1);
    const rows = [...lines.slice(0, lastRow), lines.slice(lastRow).join(' ')].filter(Boolean);
    const top = lerp(box.top, box.bottom - rows.length * lineHeight, ANCHOR_SHARE[verticalAlign]);
    return rows.map((row, index) =>
      this.line(row, style, {
        ...box,
        top: top + index * lineHeight,
        bottom: top + (index + 1) * lineHeight,
      }),
    );
  }

  /** Lists what the author should know about all the text that has been fitted so far. */
  warnings(): string[] {
    const warnings = [...this.shortenedTexts].map(
      (text) => `"${text}" does not fit even at its least size, and is shortened in the video.`,
    );
    if (this.missingCharacters.size > 0) {
      const named = [...this.missingCharacters].map(
        (character) => `${character} (${formatCodePoint(character)})`,
      );
      warnings.push(`The bundled fonts lack ${named.join(', ')}: a system font stands in, or an empty box.`);
    }
    return warnings;
  }

  /** Tries ever smaller font sizes, until the wrapped text fits the box or the size is the smallest allowed. */
  private wrapAtLargestSize(
    text: string,
    style: TextStyle,
    box: Box,
  ): { lines: string[]; lineHeight: number } {
    for (let size = this.getFontSize(style); ; size--) {
      const measure = (line: string) => measureTextWidth(line, style.face, size);
      const lineHeight = size * LINE_HEIGHT;
      const lines = text.split('\n').flatMap((line) => wrapText(line, boxWidth(box), measure));
      const fits =
        lines.length * lineHeight <= boxHeight(box) && lines.every((line) => measure(line) <= boxWidth(box));
      if (fits || size <= MIN_FONT_SIZE[style.role]) return { lines, lineHeight };
    }
  }
}
