// Removes the metadata from the logo and the cards' images, because they go into NAME.props.json, which people share.
// The video shows the same cleaned copies, so that the props file makes exactly that video again.
import { type Props, replaceCardImages } from '../props/props';
import {
  createUndrawableError,
  isSvg,
  PictureError,
  parsePictureProp,
  type PictureProp,
} from '../parts/picture/picture';
import { decodeDataUrl } from './data-url';

/** The longest side of any video. */
const MAX_SIDE = 1920;

/**
 * Returns a PNG, a JPEG or an SVG with no metadata. Cleaning the result again does not change it.
 * The libraries load on demand, since most videos have no picture.
 */
export async function cleanPicture(dataUrl: string, maxSide?: number): Promise<string> {
  const file = decodeDataUrl(dataUrl);
  if (!isSvg(dataUrl)) return (await import('./clean-raster')).cleanRaster(file, maxSide);
  return (await import('./clean-svg')).cleanSvg(file, cleanEmbedded);
}

/** A picture inside an SVG keeps its size, on which the drawing may depend. */
const cleanEmbedded = (dataUrl: string) =>
  cleanPicture(dataUrl.trim()).catch((error: unknown) => {
    throw error instanceof PictureError ? new PictureError('a picture inside it cannot be read') : error;
  });

/** The pictures must be data URLs. `fileNames` maps each to its file's name, and gains entries for the copies. */
export async function cleanPropPictures(given: Props, fileNames?: Map<string, string>): Promise<Props> {
  async function clean(dataUrl: string, prop: PictureProp, place: string): Promise<string> {
    const fileName = fileNames?.get(dataUrl);
    const { name } = parsePictureProp(prop, dataUrl, fileName ?? place);
    const cleaned = await cleanPicture(dataUrl, MAX_SIDE).catch((error: unknown) => {
      throw error instanceof PictureError ? createUndrawableError(name, error.message) : error;
    });
    if (fileName) fileNames?.set(cleaned, fileName);
    return cleaned;
  }

  const props = { ...given };
  props.logo &&= await clean(props.logo, 'logo', 'in the "logo" prop');
  await replaceCardImages(props, (image, place) => clean(image, 'image', place));
  return props;
}
