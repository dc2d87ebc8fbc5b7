// Draws a film with no browser. Each frame is plain SVG, so React writes its markup and resvg rasterises that.
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { type RenderedImage, renderAsync } from '@resvg/resvg-js';
import { renderToStaticMarkup } from 'react-dom/server';
import { Frame } from '../frame/frame';
import { type FrameRange, computePose } from '../storyboard/schedule';
import type { Storyboard } from '../storyboard/storyboard';
import type { PictureInfo } from '../parts/picture/picture';
import { FONT_FILES } from '../parts/typography/faces';
import { PACKAGE_ROOT } from '../system/package-root';
import { createBitmapInliner } from './inline-bitmaps';

/** With none of the system's fonts, the picture is the same on every machine. */
const FONTS = {
  loadSystemFonts: false,
  fontFiles: Object.values(FONT_FILES).map((file) => join(PACKAGE_ROOT, 'public', file)),
};

/** resvg's images are freed only by a full garbage collection, and V8 does not know how large they are. */
const PIXELS_BETWEEN_COLLECTIONS = 8e6;
setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

/** Draws one frame. `zoom` scales the whole picture. */
export type DrawFrame = (frame: number, zoom?: number) => Promise<RenderedImage>;

/** It throws if one of the film's pictures cannot be drawn. */
export async function createFrameDrawer(board: Storyboard): Promise<DrawFrame> {
  const looks = new Map<string, PictureInfo>();
  for (const picture of board.pictures)
    looks.set(picture.dataUrl, await (await import('../pictures/pixels')).readLook(picture));
  const substitute = createBitmapInliner();
  let uncollectedPixels = 0;
  return async (frame, zoom = 1) => {
    uncollectedPixels += board.layout.width * board.layout.height * zoom ** 2;
    if (uncollectedPixels > PIXELS_BETWEEN_COLLECTIONS) {
      collectGarbage();
      uncollectedPixels = 0;
    }
    const pose = computePose(board.schedule, frame);
    const markup = renderToStaticMarkup(<Frame board={board} pose={pose} pictures={{ looks }} />);
    return renderAsync(await substitute(markup), { font: FONTS, fitTo: { mode: 'zoom', value: zoom } });
  };
}

/** Yields each still with its picture, in order. The next `concurrency` are drawn meanwhile, on other threads. */
export async function* drawStills(
  stills: FrameRange[],
  draw: (frame: number) => Promise<RenderedImage>,
  concurrency: number,
): AsyncGenerator<[FrameRange, RenderedImage]> {
  const started: Promise<[FrameRange, RenderedImage]>[] = [];
  for (const still of stills) {
    const drawing = draw(still.from).then((image): [FrameRange, RenderedImage] => [still, image]);
    // A failure is thrown when this still's turn comes.
    drawing.catch(() => undefined);
    started.push(drawing);
    for (const oldest of started.splice(0, started.length - concurrency)) yield await oldest;
  }
  for (const drawing of started) yield await drawing;
}
