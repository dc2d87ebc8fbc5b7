import type { Face } from './faces';
import metrics from './font-metrics.json';

/** As wide as an emoji, the widest thing that a system font is likely to put in. */
const FALLBACK_EM = 1.3;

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

/** Ignores kerning, which nearly always tightens a line. */
export function textWidth(text: string, face: Face, size: number): number {
  let ems = 0;
  for (const character of text) ems += WIDTHS[face].get(character) ?? FALLBACK_EM;
  return ems * size;
}

export function missingCharacters(text: string, face: Face): string[] {
  return Array.from(text).filter((character) => !WIDTHS[face].has(character));
}
