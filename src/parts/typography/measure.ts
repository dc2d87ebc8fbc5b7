import type { Face } from './faces';
import metrics from './font-metrics.json';

const INVISIBLE = /\p{Format}/u;

/** About how wide a system font draws what ours lack, in ems. */
function fallbackWidth(character: string): number {
  if (INVISIBLE.test(character) || /\p{Nonspacing_Mark}/u.test(character)) return 0;
  if (/[\p{scx=Arabic}\p{scx=Hebrew}]/u.test(character)) return 0.62;
  return /\p{Letter}/u.test(character) ? 1 : 1.3;
}

function emWidths(face: Face): Map<string, number> {
  return new Map(
    Object.entries(metrics[face]).flatMap(([thousandths, characters]) =>
      Array.from(characters, (character) => [character, Number(thousandths) / 1000] as const),
    ),
  );
}

const WIDTHS: Record<Face, Map<string, number>> = {
  display: emWidths('display'),
  strong: emWidths('strong'),
  plain: emWidths('plain'),
  code: emWidths('code'),
};

/** Kerning nearly always tightens a line. This is for the few pairs that it widens, as in "77%". */
const KERNING_EMS = 0.05;

export function measureTextWidth(text: string, face: Face, size: number): number {
  let ems = text && face !== 'code' ? KERNING_EMS : 0;
  for (const character of text) ems += WIDTHS[face].get(character) ?? fallbackWidth(character);
  return ems * size;
}

export function findMissingCharacters(text: string, face: Face): string[] {
  return Array.from(text).filter((character) => !WIDTHS[face].has(character) && !INVISIBLE.test(character));
}

/** Whether a face has a glyph for every character of this text, visible or not. */
export const hasAllGlyphs = (text: string, face: Face): boolean =>
  Array.from(text).every((character) => WIDTHS[face].has(character));
