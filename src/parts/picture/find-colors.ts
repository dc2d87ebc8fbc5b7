// Finds out from a picture's pixels what colour should lie behind it. Node and the browser both call this.
import { formatHex } from 'culori';
import { range, sum } from 'd3-array';
import type { PictureInfo } from './picture';

/** The caller first scales the picture down to a square of this many pixels a side. */
export const SAMPLE_SIDE = 64;
/** If the grey pixels add up to less than one opaque pixel, they are only edges where two colours blend. */
const MIN_LABEL_ALPHA = 1;

/**
 * Returns the background colour of an opaque picture, or the colour of a transparent picture's labels. Scaling a
 * plot down turns its thin labels and axes into grey, mostly transparent pixels, so those are averaged.
 */
export function findPictureColors(
  rgba: Uint8ClampedArray | Uint8Array,
): Pick<PictureInfo, 'background' | 'labelColor'> {
  const pixels = range(0, rgba.length, 4).map((offset) => {
    const [r = 0, g = 0, b = 0, alpha = 0] = [...rgba.subarray(offset, offset + 4)].map((byte) => byte / 255);
    return { mode: 'rgb' as const, r, g, b, alpha };
  });
  if (pixels.every(({ alpha }) => alpha > 0.5)) return { background: formatHex(pixels[0]) };

  const labelPixels = pixels.filter(({ r, g, b, alpha }) => {
    const isGrey = Math.max(r, g, b) - Math.min(r, g, b) < 0.2;
    return isGrey && alpha < 0.7;
  });
  const totalAlpha = sum(labelPixels, ({ alpha }) => alpha);
  if (totalAlpha < MIN_LABEL_ALPHA) return {};
  const grey = sum(labelPixels, ({ g, alpha }) => g * alpha) / totalAlpha;
  return { labelColor: formatHex({ mode: 'rgb', r: grey, g: grey, b: grey }) };
}
