// Draws a label with Skia, which finds the missing characters in the system's fonts, as a browser does.
import { join } from 'node:path';
import { createCanvas, GlobalFonts } from '@napi-rs/canvas';
import { DOMParser, Element } from '@xmldom/xmldom';
import { sort, sum } from 'd3-array';
import { type Face, FONT_FAMILIES, FONT_FILES } from '../parts/typography/faces';
import { PACKAGE_ROOT } from '../system/package-root';

/** A bitmap, and the place of its top left corner from the element's own `x` and `y`. */
export interface Bitmap {
  png: Buffer;
  dx: number;
  dy: number;
  width: number;
  height: number;
}

/** How much of a label lies left of its `x`. */
const ANCHORS: Record<string, number> = { start: 0, middle: 0.5, end: 1 };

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
  const read = (name: string) => text?.getAttribute(name) ?? '';
  const size = Number(read('font-size'));
  const font = `${size}px ${[`"our ${read('font-family')}"`, ...systemFamilies].join(', ')}`;
  const ruler = Object.assign(createCanvas(1, 1).getContext('2d'), { font });
  const spans = [...(text?.childNodes ?? [])].map((node) => ({
    text: node.textContent ?? '',
    color: (node instanceof Element && node.getAttribute('fill')) || read('fill'),
    width: ruler.measureText(node.textContent ?? '').width,
  }));

  const textWidth = sum(spans, (span) => span.width);
  // Accents and emoji reach beyond the line, so it has an em of room all round.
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
  const dx = -margin - Math.round(textWidth * (ANCHORS[read('text-anchor')] ?? 0));
  return { png: canvas.encodeSync('png'), dx, dy: -baseline, width, height };
}
