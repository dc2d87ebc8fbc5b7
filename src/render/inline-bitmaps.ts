// Replaces two kinds of element in a frame's markup by bitmaps, each of which is drawn only once:
// - An image. resvg would decode it again for every frame, and would leave out the text in an SVG.
// - A label with characters that our fonts lack. resvg has no colour emoji, and would change the whole label's font.
import { type Face, FONT_FAMILIES } from '../parts/typography/faces';
import { hasAllGlyphs } from '../parts/typography/measure';
import type { Bitmap } from './fallback-text';

/** React escapes `<` and `>` in texts and in attributes, so a regular expression can find whole elements. */
const IMAGE_OR_TEXT = /<image [^>]*><\/image>|<text [^>]*>.*?<\/text>/gs;

const readAttribute = (element: string, name: string) => new RegExp(` ${name}="([^"]*)"`).exec(element)?.[1];
const readPixels = (element: string, name: string) => Math.round(Number(readAttribute(element, name)));

const FACE_BY_FAMILY = new Map(Object.entries(FONT_FAMILIES).map(([face, family]) => [family, face as Face]));

/** The whole element can be checked, because the markup around its text is ASCII, which every font has. */
const isCoveredByFont = (element: string) =>
  hasAllGlyphs(element, FACE_BY_FAMILY.get(readAttribute(element, 'font-family') ?? '') ?? 'plain');

async function drawImage(element: string): Promise<Bitmap> {
  const { resizePicture } = await import('../pictures/pixels');
  const [width = 1, height = 1] = ['width', 'height'].map((name) => Math.max(1, readPixels(element, name)));
  const png = await resizePicture(readAttribute(element, 'href') ?? '', width, height);
  return { png, dx: 0, dy: 0, width, height };
}

const drawText = async (element: string) => (await import('./fallback-text')).drawFallbackText(element);

/** Returns the function that rewrites a frame's markup. It remembers its bitmaps from frame to frame. */
export function createBitmapInliner(): (markup: string) => Promise<string> {
  const bitmaps = new Map<string, Promise<Bitmap>>();

  async function replaceElement(element: string): Promise<string> {
    const isImage = element.startsWith('<image');
    if (!isImage && isCoveredByFont(element)) return element;
    // An element that only moves or fades keeps its bitmap.
    const key = element.replace(/ (x|y|fill-opacity)="[^"]*"/g, '');
    const drawing = bitmaps.get(key) ?? (isImage ? drawImage(element) : drawText(element));
    bitmaps.set(key, drawing);
    const { png, dx, dy, width, height } = await drawing;
    // On whole pixels, a bitmap stays sharp.
    const [x, y] = [readPixels(element, 'x') + dx, readPixels(element, 'y') + dy];
    const opacity = readAttribute(element, 'fill-opacity') ?? 1;
    const href = `data:image/png;base64,${png.toString('base64')}`;
    return `<image href="${href}" x="${x}" y="${y}" width="${width}" height="${height}" opacity="${opacity}"/>`;
  }

  return async (markup) => {
    const elements = await Promise.all((markup.match(IMAGE_OR_TEXT) ?? []).map(replaceElement));
    return markup.replace(IMAGE_OR_TEXT, () => elements.shift() ?? '');
  };
}
