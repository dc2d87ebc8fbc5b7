import { availableParallelism } from 'node:os';
import type { RspackOverrideFn } from '@remotion/bundler';

/** Shared by `npx remotion render` and our own render command, so that both give one picture. */
export const ENCODING = {
  codec: 'h264',
  // JPEG frames would give full-range yuvj420p, which players show with the wrong contrast.
  imageFormat: 'png',
  pixelFormat: 'yuv420p',
  colorSpace: 'bt709',
  crf: 18,
  x264Preset: 'superfast',
} as const;

export const MAX_CONCURRENCY = availableParallelism();

/** Remotion's default is half the cores. Past four tabs, memory grows and speed hardly does. */
export const CONCURRENCY = Math.min(4, MAX_CONCURRENCY);

/** A render never opens Studio, whose code would be most of the bundle. */
export const withoutStudio: RspackOverrideFn = (config) => ({
  ...config,
  externals: { './internals.mjs': 'var undefined', '@remotion/studio': 'var undefined' },
});
