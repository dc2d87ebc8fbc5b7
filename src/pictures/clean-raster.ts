// Encodes a raster picture again from its pixels alone, so that its metadata, such as a GPS position, is never shared.
import sharp, { type Sharp } from 'sharp';
import {
  MAX_PICTURE_BYTES,
  MAX_PIXELS,
  PictureError,
  describeTooManyPixels,
  UNKNOWN_PICTURE,
} from '../parts/picture/picture';

const BMP_OR_ICO = /^(BM|\0\0[^\0]\0[^\0]\0)/;
/** A JPEG holds more than pixels only in its application segments, in its comments and after its end marker. */
const JPEG_EXTRAS = /\xff[\xe0-\xef\xfe]|\xff\xd9./s;

const toDataUrl = (format: string, file: Buffer) => `data:image/${format};base64,${file.toString('base64')}`;

/** Browsers draw BMP and ICO files, which sharp cannot read. Skia has the decoders that Chromium uses. */
async function convertToPng(file: Buffer): Promise<Buffer> {
  // Skia would fill in the missing part of a BMP that is shorter than its header says.
  if (file.toString('latin1', 0, 2) === 'BM' && file.length < file.readUInt32LE(2))
    throw new PictureError(UNKNOWN_PICTURE);
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const image = await loadImage(file);
  const canvas = createCanvas(image.width, image.height);
  canvas.getContext('2d').drawImage(image, 0, 0);
  return canvas.encode('png');
}

const encodeJpeg = async (pixels: Sharp) =>
  toDataUrl('jpeg', await pixels.jpeg({ quality: 95, chromaSubsampling: '4:4:4' }).toBuffer());

async function reencode(file: Buffer, maxSide: number | undefined): Promise<string> {
  const readable = BMP_OR_ICO.test(file.toString('latin1', 0, 6)) ? await convertToPng(file) : file;
  // Like a browser, this forgives a file's small faults, but not missing pixels.
  const picture = sharp(readable, { autoOrient: true, failOn: 'truncated', limitInputPixels: false });
  const { format, width, height, space, hasProfile } = await picture.metadata();
  if (format === 'svg') throw new PictureError(UNKNOWN_PICTURE);
  if (width * height > MAX_PIXELS) throw new PictureError(describeTooManyPixels(width, height));
  if (maxSide) picture.resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true });
  // By default, sharp would convert a 16-bit picture that has a colour profile to Display P3.
  if (hasProfile && space === 'rgb16') picture.withIccProfile('srgb', { attach: false });
  const { data, info } = await picture.toColourspace('srgb').raw().toBuffer({ resolveWithObject: true });
  const openPixels = () =>
    sharp(data, { raw: { width: info.width, height: info.height, channels: info.channels } });

  if (format === 'jpeg') {
    // Each encoding of a JPEG loses a little, so one that has no metadata and needs no change is kept as it is.
    const isResized = info.width !== width || info.height !== height;
    const isBare = space === 'srgb' && !isResized && !JPEG_EXTRAS.test(file.toString('latin1'));
    return isBare ? toDataUrl('jpeg', file) : encodeJpeg(openPixels());
  }
  const png = await openPixels().png({ adaptiveFiltering: true }).toBuffer();
  const isLargePhoto = png.length > MAX_PICTURE_BYTES && (await openPixels().stats()).isOpaque;
  return isLargePhoto ? encodeJpeg(openPixels()) : toDataUrl('png', png);
}

/**
 * Returns the data URL of an upright PNG or JPEG in sRGB, with at most `maxSide` pixels on each side.
 * Of an animation, only the first frame is kept.
 */
export async function cleanRaster(file: Buffer, maxSide?: number): Promise<string> {
  try {
    return await reencode(file, maxSide);
  } catch (error) {
    throw error instanceof PictureError ? error : new PictureError(UNKNOWN_PICTURE, { cause: error });
  }
}
