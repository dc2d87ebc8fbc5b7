import { RenderInternals } from '@remotion/renderer';

/** Starts the ffmpeg or ffprobe that Remotion ships, so that users need neither. Awaiting it never throws. */
export function runFf(bin: 'ffmpeg' | 'ffprobe', args: string[]) {
  return RenderInternals.callFf({
    bin,
    args: ['-v', 'error', ...args],
    indent: false,
    logLevel: 'error',
    binariesDirectory: null,
    cancelSignal: undefined,
    options: { reject: false },
  });
}
