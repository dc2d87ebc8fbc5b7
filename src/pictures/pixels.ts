// Turns a cleaned picture or a formula into pixels, for a render with no browser.
import sharp from 'sharp';
import { getErrorMessage } from '../common/errors';
import {
  BLANK_SVG,
  createUndrawableError,
  isSvg,
  type PictureInfo,
  type Picture,
} from '../parts/picture/picture';
import { findPictureColors, SAMPLE_SIDE } from '../parts/picture/find-colors';
import { decodeDataUrl } from './data-url';
import { toPlainSvg } from './plain-svg';

function openPicture(dataUrl: string) {
  const file = decodeDataUrl(dataUrl);
  if (!isSvg(dataUrl)) return sharp(file);
  // sharp draws an SVG at the size that is asked for, so a huge declared size costs no memory.
  return sharp(Buffer.from(toPlainSvg(new TextDecoder().decode(file))), { limitInputPixels: false });
}

/** Returns a PNG of exactly this size. */
export async function resizePicture(dataUrl: string, width: number, height: number): Promise<Buffer> {
  const picture = openPicture(dataUrl);
  return picture.resize(width, height, { fit: 'fill' }).png({ compressionLevel: 1 }).toBuffer();
}

/** Finds a picture's proportions and colours. In a browser, video/picture-check.ts does the same. */
export async function inspectPicture({ dataUrl, name }: Picture): Promise<PictureInfo> {
  try {
    const picture = openPicture(dataUrl);
    const { width, height } = await picture.metadata();
    const sample = picture.resize(SAMPLE_SIDE, SAMPLE_SIDE, { fit: 'fill', kernel: 'linear' }).ensureAlpha();
    const pixels = await sample.raw().toBuffer();
    if (isSvg(dataUrl) && pixels.every((byte) => byte === 0)) throw new Error(BLANK_SVG);
    return { aspect: width / height, ...findPictureColors(pixels) };
  } catch (error) {
    throw createUndrawableError(name, getErrorMessage(error));
  }
}
