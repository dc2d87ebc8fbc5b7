import { ExpectedError } from '../common/errors';
import type { Logo } from '../parts/logo';

const SIDE = 64;

const isSvg = (dataUrl: string) => dataUrl.startsWith('data:image/svg');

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
    if (root.namespaceURI !== 'http://www.w3.org/2000/svg') return 'its <svg> has no xmlns';
    const hasSize =
      root.hasAttribute('viewBox') || (root.hasAttribute('width') && root.hasAttribute('height'));
    return hasSize ? undefined : 'it has no size, and would be cropped. Give its <svg> a viewBox';
  }
  const parsed = new DOMParser().parseFromString(await (await fetch(dataUrl)).text(), 'image/svg+xml');
  return `it is not valid XML (${parsed.querySelector('parsererror div')?.textContent.trim() ?? 'it is empty'})`;
}

async function drawingFault(dataUrl: string): Promise<string | undefined> {
  const image = Object.assign(new Image(), { src: dataUrl });
  const canvas = new OffscreenCanvas(SIDE, SIDE).getContext('2d');
  try {
    await image.decode();
    // An <img> shows as much of a cut-off file as there is, but a bitmap needs all of it.
    if (!isSvg(dataUrl)) await createImageBitmap(await (await fetch(dataUrl)).blob());
  } catch {
    return "it is cut off, or is no picture that a browser knows. An SVG's name must end in .svg";
  }
  canvas?.drawImage(image, 0, 0, SIDE, SIDE);
  const isBlank = isSvg(dataUrl) && canvas?.getImageData(0, 0, SIDE, SIDE).data.every((byte) => byte === 0);
  return isBlank ? 'it is blank. An SVG cannot load other files, so embed its pictures in it' : undefined;
}

/** Whatever the browser can draw is a logo. This throws with the reason where it cannot. */
export async function checkLogo({ dataUrl, name }: Logo): Promise<void> {
  const fault = (isSvg(dataUrl) && (await svgFault(dataUrl))) || (await drawingFault(dataUrl));
  if (fault) throw new ExpectedError(`The logo ${name} cannot be drawn: ${fault}.`);
}
