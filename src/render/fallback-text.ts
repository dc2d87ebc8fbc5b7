// Draws a label whose characters our fonts lack. Skia finds them in the system's fonts, as a browser does.
import { join } from 'node:path';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { DOMParser, Element } from '@xmldom/xmldom';
import { sort, sum } from 'd3-array';
import { type Face, FONT_FAMILIES, FONT_FILES } from '../parts/typography/faces';
import { type Align, ANCHOR_SHARE } from '../parts/typography/typesetter';
import { PACKAGE_ROOT } from '../system/package-root';

/** `dx` and `dy` lead from the `x` and `y` of the replaced element to the bitmap's top left corner. */
export interface Bitmap {
  png: Buffer;
  dx: number;
  dy: number;
  width: number;
  height: number;
}

/** Skia takes a missing character from the first of these that has it. Sans-serif fonts suit ours best. */
const systemFamilies = sort(
  GlobalFonts.families.map(({ family }) => `"${family}"`),
  (family) => /mono|serif|math/i.test(family),
  (family) => family,
);
// The prefix keeps a font of the same name on this machine from being taken for ours.
for (const face of Object.keys(FONT_FILES) as Face[])
  GlobalFonts.registerFromPath(join(PACKAGE_ROOT, 'public', FONT_FILES[face]), `our ${FONT_FAMILIES[face]}`);

/** `markup` is one <text> element, which holds either its text or a <tspan> for each colour. */
export function drawFallbackText(markup: string): Bitmap {
  const text = new DOMParser().parseFromString(markup, 'text/xml').documentElement;
  const readAttribute = (name: string) => text?.getAttribute(name) ?? '';
  const size = Number(readAttribute('font-size'));
  const font = `${size}px ${[`"our ${readAttribute('font-family')}"`, ...systemFamilies].join(', ')}`;
  const ruler = Object.assign(createCanvas(1, 1).getContext('2d'), { font });
  const spans = [...(text?.childNodes ?? [])].map((node) => ({
    text: node.textContent ?? '',
    color: (node instanceof Element && node.getAttribute('fill')) || readAttribute('fill'),
    width: ruler.measureText(node.textContent ?? '').width,
  }));

  const textWidth = sum(spans, (span) => span.width);
  // Accents and emoji reach beyond the line, so the bitmap has a margin of one em.
  const margin = Math.ceil(size);
  const [width, height, baseline] = [Math.ceil(textWidth) + 2 * margin, 3 * margin, 2 * margin];
  const canvas = createCanvas(width, height);
  const context = Object.assign(canvas.getContext('2d'), { font });
  let x = margin;
  for (const span of spans) {
    context.fillStyle = span.color;
    context.fillText(span.text, x, baseline);
    x += span.width;
  }
  const dx = -margin - Math.round(textWidth * ANCHOR_SHARE[readAttribute('text-anchor') as Align]);
  return { png: canvas.encodeSync('png'), dx, dy: -baseline, width, height };
}
