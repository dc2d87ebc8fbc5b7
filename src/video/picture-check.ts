// Checks in a browser that a picture can be drawn, and finds its proportions and colours.
// The `render` command has no browser, and does the same in pictures/pixels.ts.
import {
  BLANK_SVG,
  createUndrawableError,
  hasSize,
  isSvg,
  type PictureInfo,
  MAX_PIXELS,
  NO_SIZE,
  NO_XMLNS,
  type Picture,
  SVG_NAMESPACE,
  describeTooManyPixels,
  UNKNOWN_PICTURE,
} from '../parts/picture/picture';
import { findPictureColors, SAMPLE_SIDE } from '../parts/picture/find-colors';

/** Unlike fetch, XMLHttpRequest honours the encoding that an XML file declares, as an <img> does. */
async function findSvgFault(dataUrl: string): Promise<string | undefined> {
  const root = await new Promise<Element | undefined>((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), {
      onloadend: () => resolve(request.responseXML?.documentElement),
    });
    request.open('GET', dataUrl);
    request.send();
  });
  if (root) {
    if (root.namespaceURI !== SVG_NAMESPACE) return NO_XMLNS;
    return hasSize(root) ? undefined : NO_SIZE;
  }
  const parsed = new DOMParser().parseFromString(await (await fetch(dataUrl)).text(), 'image/svg+xml');
  const cause = parsed.querySelector('parsererror div')?.textContent.trim() ?? 'it is empty';
  return `it is not valid XML (${cause})`;
}

async function inspectPicture({ dataUrl, name }: Picture): Promise<PictureInfo> {
  function refuse(fault: string): never {
    throw createUndrawableError(name, fault);
  }
  const refuseAsBroken = () => refuse(UNKNOWN_PICTURE);
  const fault = isSvg(dataUrl) && (await findSvgFault(dataUrl));
  if (fault) refuse(fault);
  const image = new Image();
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: dataUrl })).catch(
    refuseAsBroken,
  );
  const { naturalWidth: width, naturalHeight: height } = image;
  if (!isSvg(dataUrl)) {
    if (width * height > MAX_PIXELS) refuse(describeTooManyPixels(width, height));
    // An <img> shows as much of a cut-off file as there is, but a bitmap needs all of it.
    (await createImageBitmap(await (await fetch(dataUrl)).blob()).catch(refuseAsBroken)).close();
  }
  const canvas = new OffscreenCanvas(SAMPLE_SIDE, SAMPLE_SIDE).getContext('2d') ?? refuseAsBroken();
  canvas.imageSmoothingQuality = 'high';
  canvas.drawImage(image, 0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
  const { data } = canvas.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
  if (isSvg(dataUrl) && data.every((byte) => byte === 0)) refuse(BLANK_SVG);
  return { aspect: width / height, ...findPictureColors(data) };
}

/** The keys of the result are the pictures' data URLs. Throws with the reason if a picture cannot be drawn. */
export async function inspectPictures(pictures: Picture[]): Promise<Map<string, PictureInfo>> {
  const infoByUrl = new Map<string, PictureInfo>();
  for (const picture of pictures) infoByUrl.set(picture.dataUrl, await inspectPicture(picture));
  return infoByUrl;
}
