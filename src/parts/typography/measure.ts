// Measures text without a browser, from the character widths that `npm run fonts` records in font-metrics.json.
import type { Face } from './faces';
import metrics from './font-metrics.json';

const INVISIBLE = /\p{Format}/u;

/** Estimates, in ems, how wide a system font will draw a character that the bundled fonts lack. */
function estimateFallbackWidth(character: string): number {
  if (INVISIBLE.test(character) || /\p{Nonspacing_Mark}/u.test(character)) return 0;
  if (/[\p{scx=Arabic}\p{scx=Hebrew}]/u.test(character)) return 0.62;
  return /\p{Letter}/u.test(character) ? 1 : 1.3;
}

/** The file groups the characters by their width, in thousandths of an em. This returns each one's width in ems. */
function readCharacterWidths(face: Face): Map<string, number> {
  return new Map(
    Object.entries(metrics[face]).flatMap(([thousandths, characters]) =>
      Array.from(characters, (character) => [character, Number(thousandths) / 1000] as const),
    ),
  );
}

const WIDTHS: Record<Face, Map<string, number>> = {
  display: readCharacterWidths('display'),
  strong: readCharacterWidths('strong'),
  plain: readCharacterWidths('plain'),
  code: readCharacterWidths('code'),
};

/**
 * Kerning is ignored, as it nearly always tightens a line. This margin covers the few pairs that it widens,
 * as in "77%".
 */
const KERNING_MARGIN_EMS = 0.05;

export function measureTextWidth(text: string, face: Face, size: number): number {
  let ems = text && face !== 'code' ? KERNING_MARGIN_EMS : 0;
  for (const character of text) ems += WIDTHS[face].get(character) ?? estimateFallbackWidth(character);
  return ems * size;
}

/** Lists the visible characters of a text that a face has no glyph for. */
export function findMissingCharacters(text: string, face: Face): string[] {
  return Array.from(text).filter((character) => !WIDTHS[face].has(character) && !INVISIBLE.test(character));
}

/** Whether a face has a glyph for every character of this text, visible or not. */
export const hasAllGlyphs = (text: string, face: Face): boolean =>
  Array.from(text).every((character) => WIDTHS[face].has(character));
