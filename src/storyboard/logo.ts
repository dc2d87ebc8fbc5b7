import { binaryText } from '../common/binary-text';
import { ExpectedError } from '../common/errors';
import { type Box, heightOf } from './geometry';

export interface Logo {
  /** Its width over its height. */
  aspect: number;
}

export interface PlacedLogo {
  box: Box;
}

const MAX_BYTES = 2_000_000;
const WIDEST = 3;
const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';
const DATA_URL = /^data:image\/(png|svg\+xml);base64,([\w+/]*={0,2})$/;

export const isEmbedded = (logo: string): boolean => logo.startsWith('data:');

function pngAspect(binary: string): number | undefined {
  if (!binary.startsWith(PNG_SIGNATURE) || !binary.includes('IEND')) return undefined;
  const numberAt = (at: number) => binary.charCodeAt(at + 2) * 256 + binary.charCodeAt(at + 3);
  return numberAt(16) / numberAt(20) || 1;
}

function svgAspect(binary: string): number | undefined {
  const tag = /<svg\s[^<>]*>/.exec(binary)?.[0];
  // Without its namespace, a browser does not take it for a picture.
  if (!tag?.includes('http://www.w3.org/2000/svg')) return undefined;
  const attribute = (name: string) => new RegExp(`\\s${name}=["']([^"']*)`).exec(tag)?.[1] ?? '';
  const [, , width = '', height = ''] = attribute('viewBox')
    .trim()
    .split(/[\s,]+/);
  return (
    Number(width) / Number(height) || parseFloat(attribute('width')) / parseFloat(attribute('height')) || 1
  );
}

/** A logo's file as a data URL, which a props file can carry anywhere. `name` is how messages call it. */
export function embedLogo(bytes: Uint8Array, name: string): string {
  if (bytes.length > MAX_BYTES) throw new ExpectedError(`The logo ${name} is over ${MAX_BYTES / 1e6} MB.`);
  const binary = binaryText(bytes);
  const type = pngAspect(binary) ? 'png' : svgAspect(binary) && 'svg+xml';
  if (!type) throw new ExpectedError(`The logo ${name} is not a whole PNG, nor an SVG with its xmlns.`);
  return `data:image/${type};base64,${btoa(binary)}`;
}

export function logoOf(dataUrl: string): Logo {
  const [, type, base64 = ''] = DATA_URL.exec(dataUrl) ?? [];
  const binary = base64.length % 4 === 0 && !base64.includes('_') ? atob(base64) : '';
  const aspect = type === 'png' ? pngAspect(binary) : svgAspect(binary);
  if (aspect) return { aspect };
  throw new ExpectedError(
    'Invalid prop "logo": it must name a PNG or SVG file, or hold one as a base64 data URL.',
  );
}

/** As tall as the box, at its right end. */
export function placeLogo({ aspect }: Logo, box: Box): PlacedLogo {
  return { box: { ...box, left: box.right - heightOf(box) * Math.min(WIDEST, Math.abs(aspect)) } };
}
