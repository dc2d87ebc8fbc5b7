import { formatHex } from 'culori';
import { range, sum } from 'd3-array';
import { ExpectedError } from '../common/errors';
import {
  isSvg,
  type Look,
  MAX_PIXELS,
  NO_XMLNS,
  type Picture,
  SVG_NAMESPACE,
  tooManyPixels,
  UNKNOWN_PICTURE,
} from '../parts/picture';

/** A picture is judged by a copy of this many pixels a side. */
const SIDE = 64;

/** XMLHttpRequest reads XML in whatever encoding it declares, as a picture's own loader does. */
async function svgFault(dataUrl: string): Promise<string | undefined> {
  const root = await new Promise<Element | undefined>((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), {
      onloadend: () => resolve(request.responseXML?.documentElement),
    });
    request.open('GET', dataUrl);
    request.send();
  });
  if (root) {
    if (root.namespaceURI !== SVG_NAMESPACE) return NO_XMLNS;
    const hasSize =
      root.hasAttribute('viewBox') || (root.hasAttribute('width') && root.hasAttribute('height'));
    return hasSize ? undefined : 'it has no size, and would be cropped. Give its <svg> a viewBox';
  }
  const parsed = new DOMParser().parseFromString(await (await fetch(dataUrl)).text(), 'image/svg+xml');
  return `it is not valid XML (${parsed.querySelector('parsererror div')?.textContent.trim() ?? 'it is empty'})`;
}

/** In a small copy, a plot's labels and axes are the grey pixels that are mostly see-through. */
function colorsIn(data: Uint8ClampedArray): Pick<Look, 'paper' | 'ink'> {
  const pixels = range(0, data.length, 4).map((at) => {
    const [r = 0, g = 0, b = 0, alpha = 0] = [...data.subarray(at, at + 4)].map((byte) => byte / 255);
    return { mode: 'rgb' as const, r, g, b, alpha };
  });
  if (pixels.every(({ alpha }) => alpha > 0.5)) return { paper: formatHex(pixels[0]) };
  const thin = pixels.filter(
    ({ r, g, b, alpha }) => alpha < 0.7 && Math.max(r, g, b) - Math.min(r, g, b) < 0.2,
  );
  const grey = sum(thin, ({ g, alpha }) => g * alpha) / sum(thin, ({ alpha }) => alpha);
  return Number.isNaN(grey) ? {} : { ink: formatHex({ mode: 'rgb', r: grey, g: grey, b: grey }) };
}

async function lookOf({ dataUrl, name }: Picture): Promise<Look> {
  function refuse(fault: string): never {
    throw new ExpectedError(`${name} cannot be drawn: ${fault}.`);
  }
  const refuseAsBroken = () => refuse(UNKNOWN_PICTURE);
  const fault = isSvg(dataUrl) && (await svgFault(dataUrl));
  if (fault) refuse(fault);
  const image = new Image();
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src: dataUrl })).catch(
    refuseAsBroken,
  );
  const { naturalWidth: width, naturalHeight: height } = image;
  if (!isSvg(dataUrl)) {
    if (width * height > MAX_PIXELS) refuse(tooManyPixels(width, height));
    // An <img> shows as much of a cut-off file as there is, but a bitmap needs all of it.
    (await createImageBitmap(await (await fetch(dataUrl)).blob()).catch(refuseAsBroken)).close();
  }
  const canvas = new OffscreenCanvas(SIDE, SIDE).getContext('2d') ?? refuseAsBroken();
  canvas.imageSmoothingQuality = 'high';
  canvas.drawImage(image, 0, 0, SIDE, SIDE);
  const { data } = canvas.getImageData(0, 0, SIDE, SIDE);
  if (isSvg(dataUrl) && data.every((byte) => byte === 0))
    refuse('it is blank. An SVG cannot load other files, so embed its pictures in it');
  return { aspect: width / height, ...colorsIn(data) };
}

/** Whatever the browser can draw is a picture. This throws with the reason where it cannot. */
export async function looksOf(pictures: Picture[]): Promise<Map<string, Look>> {
  const looks = new Map<string, Look>();
  for (const picture of pictures) looks.set(picture.dataUrl, await lookOf(picture));
  return looks;
}
