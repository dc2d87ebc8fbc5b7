// Starts the ffmpeg or ffprobe that Remotion ships, so that users need to install neither.
// Remotion does not document `RenderInternals`, so check this file after an upgrade.
import { createRequire } from 'node:module';
import type * as Renderer from '@remotion/renderer';

// The renderer is loaded as CommonJS. Its ES module imports node:http, which starts WebAssembly on Node 22, and
// WebAssembly reserves more address space than `ulimit -v` allows on a typical login node.
const { RenderInternals } = createRequire(import.meta.url)('@remotion/renderer') as typeof Renderer;

/** Awaiting the process never throws. Check the result's `failed` and `stderr` instead. */
export function runFfmpegTool(bin: 'ffmpeg' | 'ffprobe', args: string[], options: { buffer?: boolean } = {}) {
  return RenderInternals.callFf({
    bin,
    args: ['-v', 'error', ...args],
    indent: false,
    logLevel: 'error',
    binariesDirectory: null,
    cancelSignal: undefined,
    options: { reject: false, ...options },
  });
}
