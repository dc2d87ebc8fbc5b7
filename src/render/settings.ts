import { availableParallelism } from 'node:os';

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

/** Remotion's default is half the cores. Past four frames at a time, memory grows and speed hardly does. */
export const CONCURRENCY = Math.min(4, MAX_CONCURRENCY);

/** Remotion counts cores with `nproc`, which obeys the limits that PyTorch users set for OpenMP. */
export function ignoreOpenMpLimits(): void {
  delete process.env.OMP_NUM_THREADS;
  delete process.env.OMP_THREAD_LIMIT;
}

/** Adds the x264 preset to ffmpeg's arguments. With Remotion's own setting for it, every other codec is refused. */
export function addX264Preset({ args }: { args: string[] }): string[] {
  const codec = args.indexOf('libx264');
  return codec < 0 || args.includes('-preset')
    ? args
    : args.toSpliced(codec + 1, 0, '-preset', ENCODING.x264Preset);
}
