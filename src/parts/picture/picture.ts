// The author's pictures: the logo, and the images on cards.
import { toBinaryString } from '../../common/binary-string';
import { ExpectedError } from '../../common/errors';
import { type Box, boxHeight } from '../geometry';

export type PictureProp = 'logo' | 'image';

export interface Picture {
  dataUrl: string;
  /** How messages call it. */
  name: string;
}

/** What a picture's pixels show. */
export interface PictureInfo {
  /** Its width over its height. */
  aspect: number;
  /** The colour of its corner, if it has a background of its own. */
  paper?: string;
  /** The colour of its labels, if it is see-through. */
  ink?: string;
}

/** Why a picture cannot be drawn, as a clause that starts in lower case. */
export class PictureError extends Error {}

export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
export const MAX_PICTURE_BYTES = 2_000_000;
/** A small file can hold more pixels than there is memory for. */
export const MAX_PIXELS = 100e6;

export const NO_XMLNS = 'its <svg> has no xmlns';
export const NO_SIZE = 'it has no size, and would be cropped. Give its <svg> a viewBox';
export const BLANK_SVG = 'it is blank. An SVG cannot load other files, so embed its pictures in it';
export const UNKNOWN_PICTURE =
  "it is cut off, or is no picture that a browser knows. An SVG's name must end in .svg";
export const describeTooManyPixels = (width: number, height: number): string =>
  `it is ${width}×${height}, which is over ${MAX_PIXELS / 1e6} megapixels`;

/** A logo's box is this many times as wide as it is tall. The logo is fitted into it. */
const WIDEST = 3;

export const isEmbedded = (picture: string): boolean => picture.startsWith('data:');
export const isSvg = (dataUrl: string): boolean => /^data:image\/svg/i.test(dataUrl);

/** Whether the root element of an SVG says how large its drawing is. */
export const hasSize = (root: { hasAttribute: (name: string) => boolean }): boolean =>
  root.hasAttribute('viewBox') || (root.hasAttribute('width') && root.hasAttribute('height'));

/** A picture's file as a data URL, metadata and all. `name` is how messages call it. */
export function embedPicture(bytes: Uint8Array, name: string, prop: PictureProp = 'logo'): string {
  if (bytes.length > MAX_PICTURE_BYTES)
    throw new ExpectedError(`The ${prop} ${name} is over ${MAX_PICTURE_BYTES / 1e6} MB.`);
  // A browser knows any bitmap by its first bytes, whatever type it is given.
  return `data:image/${/\.svg$/i.test(name) ? 'svg+xml' : 'png'};base64,${btoa(toBinaryString(bytes))}`;
}

export function parsePictureProp(prop: PictureProp, dataUrl: string, name: string): Picture {
  if (dataUrl.startsWith('data:image/')) return { dataUrl, name: `The ${prop} ${name}` };
  throw new ExpectedError(`Invalid prop "${prop}": it must name a picture, or hold one as a data URL.`);
}

/** The logo's place: as tall as the box, at its right end. */
export const placeLogo = (box: Box): Box => ({ ...box, left: box.right - boxHeight(box) * WIDEST });
