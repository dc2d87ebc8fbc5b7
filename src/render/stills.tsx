// Draws frames with no browser. Each frame is plain SVG, so React writes its markup and resvg rasterises that.
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { RenderedImage } from '@resvg/resvg-js';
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

/** V8 does not know how large resvg's images are, and would free them too late. So we collect garbage ourselves. */
const PIXELS_BETWEEN_COLLECTIONS = 8e6;
setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc') as () => void;

/**
 * resvg's allocator would return each frame's memory to the system, and getting it back takes a tenth of a render.
 * It reads this delay, in milliseconds, as it loads. That is after any measuring, so no workload inherits it.
 */
function loadResvg() {
  process.env.MIMALLOC_PURGE_DELAY ??= '80';
  return import('@resvg/resvg-js');
}

/** Draws one frame. `zoom` scales the whole picture. */
export type DrawFrame = (frame: number, zoom?: number) => Promise<RenderedImage>;

/** Throws if the logo or a card's image cannot be drawn. */
export async function createFrameDrawer(board: Storyboard): Promise<DrawFrame> {
  const { renderAsync } = await loadResvg();
  const infoByUrl = new Map<string, PictureInfo>();
  for (const picture of board.pictures) {
    // sharp loads on demand, since most videos have no picture.
    const { inspectPicture } = await import('../pictures/pixels');
    infoByUrl.set(picture.dataUrl, await inspectPicture(picture));
  }
  const inlineBitmaps = createBitmapInliner();
  let uncollectedPixels = 0;
  return async (frame, zoom = 1) => {
    uncollectedPixels += board.layout.width * board.layout.height * zoom ** 2;
    if (uncollectedPixels > PIXELS_BETWEEN_COLLECTIONS) {
      collectGarbage();
      uncollectedPixels = 0;
    }
    const pose = computePose(board.schedule, frame);
    const markup = renderToStaticMarkup(<Frame board={board} pose={pose} pictures={{ infoByUrl }} />);
    return renderAsync(await inlineBitmaps(markup), { font: FONTS, fitTo: { mode: 'zoom', value: zoom } });
  };
}

/** Yields each range with its picture, in order. Meanwhile other threads draw the next `concurrency` pictures. */
export async function* drawStills(
  ranges: FrameRange[],
  draw: (frame: number) => Promise<RenderedImage>,
  concurrency: number,
): AsyncGenerator<[FrameRange, RenderedImage]> {
  const queue: Promise<[FrameRange, RenderedImage]>[] = [];
  for (const range of ranges) {
    const drawing = draw(range.from).then((image): [FrameRange, RenderedImage] => [range, image]);
    // A failure is thrown when the drawing leaves the queue. Until then, Node must not report it as unhandled.
    drawing.catch(() => undefined);
    queue.push(drawing);
    const oldest = queue.length > concurrency ? queue.shift() : undefined;
    if (oldest) yield await oldest;
  }
  for (const drawing of queue) yield await drawing;
}
