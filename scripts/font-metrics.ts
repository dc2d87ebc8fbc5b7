// Records the bundled fonts' character widths, with which the storyboard fits text without a browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'fontkit';
import { FONT_FILES } from '../src/parts/typography/faces';
import { PACKAGE_ROOT } from '../src/system/package-root';
import { writeFileAtomically } from '../src/system/write-file';

/** Thousandths of the font size, each with all the characters of that width. */
function widthsOf(file: string): Record<number, string> {
  const font = create(readFileSync(join(PACKAGE_ROOT, 'public', file)));
  if (!('characterSet' in font)) throw new Error(`${file} is a collection, not one font`);
  const widths: Record<number, string> = {};
  for (const codePoint of font.characterSet.filter((it) => it !== 0xffff)) {
    const width = Math.ceil((font.glyphForCodePoint(codePoint).advanceWidth * 1000) / font.unitsPerEm);
    widths[width] = (widths[width] ?? '') + String.fromCodePoint(codePoint);
  }
  return widths;
}

const faces = Object.entries(FONT_FILES).map(([face, file]) => `"${face}":${JSON.stringify(widthsOf(file))}`);
writeFileAtomically(
  join(PACKAGE_ROOT, 'src/parts/typography/font-metrics.json'),
  `{\n${faces.join(',\n')}\n}\n`,
);
