import { formatHex } from 'culori';
import { range, sum } from 'd3-array';
import type { PictureInfo } from './picture';

/** A picture's colours are judged by a copy of this many pixels a side. */
export const SAMPLE_SIDE = 64;
/** Less ink than fills one pixel of that copy is only where two colours blend. */
const LEAST_INK = 1;

/** In a small copy, a plot's labels and axes are the grey pixels that are mostly see-through. */
export function findPictureColors(data: Uint8ClampedArray | Uint8Array): Pick<PictureInfo, 'paper' | 'ink'> {
  const pixels = range(0, data.length, 4).map((at) => {
    const [r = 0, g = 0, b = 0, alpha = 0] = [...data.subarray(at, at + 4)].map((byte) => byte / 255);
    return { mode: 'rgb' as const, r, g, b, alpha };
  });
  if (pixels.every(({ alpha }) => alpha > 0.5)) return { paper: formatHex(pixels[0]) };
  const thin = pixels.filter(
    ({ r, g, b, alpha }) => alpha < 0.7 && Math.max(r, g, b) - Math.min(r, g, b) < 0.2,
  );
  const ink = sum(thin, ({ alpha }) => alpha);
  const grey = sum(thin, ({ g, alpha }) => g * alpha) / ink;
  return ink < LEAST_INK ? {} : { ink: formatHex({ mode: 'rgb', r: grey, g: grey, b: grey }) };
}
