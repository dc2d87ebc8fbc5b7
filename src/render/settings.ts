// The settings of the video file. `render` and `npx remotion render` share them, so that both give the same picture.
import { availableParallelism } from 'node:os';

export const ENCODING = {
  codec: 'h264',
  // JPEG frames would give full-range yuvj420p, which players show with the wrong contrast.
  imageFormat: 'png',
  pixelFormat: 'yuv420p',
  colorSpace: 'bt709',
  crf: 18,
  x264Preset: 'superfast',
} as const;

export const isGif = (path: string): boolean => /\.gif$/i.test(path);

/** A GIF is drawn smaller than the video, to keep its file small. */
export const GIF_SCALE = 2 / 3;
/** A GIF counts time in hundredths of a second, and players stretch any frame that is shorter than two. */
export const GIF_MAX_FPS = 50;

export const MAX_CONCURRENCY = availableParallelism();

/** Drawing more than four frames at a time takes more memory, and is hardly faster. */
export const CONCURRENCY = Math.min(4, MAX_CONCURRENCY);
