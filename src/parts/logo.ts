import { binaryText } from '../common/binary-text';
import { ExpectedError } from '../common/errors';
import { type Box, heightOf } from './geometry';

/** Only a browser can tell whether this is a picture: see video/logo-check.ts. */
export interface Logo {
  dataUrl: string;
  /** How messages call it. */
  name: string;
}

const MAX_BYTES = 2_000_000;
/** A logo gets this many times its height, and the browser fits it in. */
const WIDEST = 3;

export const isEmbedded = (logo: string): boolean => logo.startsWith('data:');

/** A logo's file as a data URL, which a props file can carry anywhere. `name` is how messages call it. */
export function embedLogo(bytes: Uint8Array, name: string): string {
  if (bytes.length > MAX_BYTES) throw new ExpectedError(`The logo ${name} is over ${MAX_BYTES / 1e6} MB.`);
  // A browser knows any bitmap by its first bytes, whatever type it is given.
  return `data:image/${/\.svg$/i.test(name) ? 'svg+xml' : 'png'};base64,${btoa(binaryText(bytes))}`;
}

export function logoOf(dataUrl: string, name = 'in the "logo" prop'): Logo {
  if (dataUrl.startsWith('data:image/')) return { dataUrl, name };
  throw new ExpectedError('Invalid prop "logo": it must name a picture, or hold one as a data URL.');
}

/** As tall as the box, at its right end. */
export const placeLogo = (box: Box): Box => ({ ...box, left: box.right - heightOf(box) * WIDEST });
