// The types, limits and error messages for the author's pictures: the logo, and the images on cards.
// A picture is always held as a data URL. Node (src/pictures/) and the browser (src/video/) both check it by
// these rules.
import { ExpectedError } from '../../common/errors';
import { type Box, boxHeight } from '../geometry';

/** The props that can hold a picture. */
export type PictureProp = 'logo' | 'image';

export interface Picture {
  dataUrl: string;
  /** The picture's name at the start of a message, such as "The logo a.png". */
  name: string;
}

/** What the layout needs to know about a picture. It is found by decoding the picture. */
export interface PictureInfo {
  /** The picture's width divided by its height. */
  aspect: number;
  /** For an opaque picture, the colour of its top left corner. */
  background?: string;
  /** For a transparent picture, such as a plot, the colour of its labels and axes. */
  labelColor?: string;
}

/** The message says why a picture cannot be drawn. It is a clause in lower case, to follow the picture's name. */
export class PictureError extends Error {}

export const createUndrawableError = (pictureName: string, fault: string) =>
  new ExpectedError(`${pictureName} cannot be drawn: ${fault}.`);

export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
export const MAX_PICTURE_BYTES = 2_000_000;
/** Pixels are limited too, because a small compressed file can hold more of them than fit in memory. */
export const MAX_PIXELS = 100e6;

export const NO_XMLNS = 'its <svg> has no xmlns';
export const NO_SIZE = 'it has no size, and would be cropped. Give its <svg> a viewBox';
export const BLANK_SVG = 'it is blank. An SVG cannot load other files, so embed its pictures in it';
export const UNKNOWN_PICTURE =
  "it is cut off, or is no picture that a browser knows. An SVG's name must end in .svg";
export const describeTooManyPixels = (width: number, height: number): string =>
  `it is ${width}×${height}, which is over ${MAX_PIXELS / 1e6} megapixels`;

/** The logo is fitted into a box that is this many times as wide as it is tall. */
const LOGO_BOX_ASPECT = 3;

export const isEmbedded = (picture: string): boolean => picture.startsWith('data:');
export const isSvg = (dataUrl: string): boolean => /^data:image\/svg/i.test(dataUrl);

/** Whether the root element of an SVG says how large its drawing is. */
export const hasSize = (root: { hasAttribute: (name: string) => boolean }): boolean =>
  root.hasAttribute('viewBox') || (root.hasAttribute('width') && root.hasAttribute('height'));

/** Returns a picture's file as a data URL, with its metadata still in it. `name` is the file's name. */
export function embedPicture(bytes: Uint8Array, name: string, prop: PictureProp = 'logo'): string {
  if (bytes.length > MAX_PICTURE_BYTES)
    throw new ExpectedError(`The ${prop} ${name} is over ${MAX_PICTURE_BYTES / 1e6} MB.`);
  // A browser has no Buffer, and its `btoa` takes one character for each byte.
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  // Every bitmap can be called a PNG, because a browser recognises the real format by the first bytes.
  return `data:image/${/\.svg$/i.test(name) ? 'svg+xml' : 'png'};base64,${base64}`;
}

/** Checks that a prop holds a picture, once the file that it named has been embedded. */
export function parsePictureProp(prop: PictureProp, dataUrl: string, name: string): Picture {
  if (dataUrl.startsWith('data:image/')) return { dataUrl, name: `The ${prop} ${name}` };
  throw new ExpectedError(`Invalid prop "${prop}": it must name a picture, or hold one as a data URL.`);
}

/** Returns the room for the logo, which is as tall as the box and at its right end. */
export const placeLogo = (box: Box): Box => ({ ...box, left: box.right - boxHeight(box) * LOGO_BOX_ASPECT });
