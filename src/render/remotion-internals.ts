// This file relies on parts of Remotion that it does not document. Check it after an upgrade.
import type { RspackOverrideFn } from '@remotion/bundler';
import { RenderInternals } from '@remotion/renderer';

/** Starts the ffmpeg or ffprobe that Remotion ships, so that users need neither. Awaiting it never throws. */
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

/** MathJax comes ready to run. Parsing it would slow every bundle, though few videos have a formula. */
export const withMathJaxAsIs: RspackOverrideFn = (config) => ({
  ...config,
  module: { ...config.module, noParse: /node_modules[\\/]@?mathjax[\\/]/ },
});

/** A render never opens Studio. Leaving its code out of the bundle saves over 100 MiB. */
export const withoutStudio: RspackOverrideFn = (config) =>
  withMathJaxAsIs({
    ...config,
    devtool: config.devtool && 'cheap-source-map',
    externals: { './internals.mjs': 'var undefined', '@remotion/studio': 'var undefined' },
  });
