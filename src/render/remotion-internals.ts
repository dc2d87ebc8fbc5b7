// Everything that relies on parts of Remotion that it does not document. Check this file after an upgrade.
import type { RspackOverrideFn } from '@remotion/bundler';
import { type HeadlessBrowser, RenderInternals } from '@remotion/renderer';

/** Starts the ffmpeg or ffprobe that Remotion ships, so that users need neither. Awaiting it never throws. */
export function runFf(bin: 'ffmpeg' | 'ffprobe', args: string[], options: { buffer?: boolean } = {}) {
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

export function tabCount(browser: HeadlessBrowser): number {
  return browser.targets().filter((target) => target.type() === 'page').length;
}

/** Remotion itself asks only while the process that it started lives, and that may be a launcher script. */
export function askToClose(browser: HeadlessBrowser): void {
  browser.connection.send('Browser.close').catch(() => undefined);
}

export function onDisconnect(browser: HeadlessBrowser, listener: () => void): void {
  browser.connection.transport.websocket.addEventListener('close', listener);
}

/** A render never opens Studio. Leaving its code out of the bundle saves over 100 MiB. */
export const withoutStudio: RspackOverrideFn = (config) => ({
  ...config,
  externals: { './internals.mjs': 'var undefined', '@remotion/studio': 'var undefined' },
});
