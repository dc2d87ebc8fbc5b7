// The settings of Remotion's own commands, for a clone's remotion.config.ts and for an installed Studio.
import { join } from 'node:path';
import type { RspackOverrideFn } from '@remotion/bundler';
import { Config } from '@remotion/cli/config';
import { History } from '../system/history';
import { findBrowser } from './browser';
import { withMathJaxAsIs, withoutStudio } from '../render/remotion-internals';
import { guardRemotionOutputs, guardStudioOutputs } from './output-backups';
import { CONCURRENCY, ENCODING, ignoreOpenMpLimits, addX264Preset } from '../render/settings';
import { keepStudioLocal } from './studio-local';

/** Studio would serve a font under its path from the project's root, which a global install lies outside of. */
const withFlatAssets: RspackOverrideFn = (config) =>
  withMathJaxAsIs({ ...config, output: { ...config.output, assetModuleFilename: 'studio-[hash][ext]' } });

/**
 * Remotion watches the public folder and handles none of the watcher's errors. A folder that is removed while it is
 * being read would end Studio, as would the system's limit on watches. Only the Assets panel needs that watcher.
 */
function ignoreWatcherError(error: NodeJS.ErrnoException): void {
  if (['scandir', 'stat', 'watch'].includes(error.syscall ?? '')) return;
  console.error(error);
  process.exit(1);
}

/** `home` is the folder that holds out/. */
export function configureRemotion(home: string): void {
  const args = process.argv.slice(2);
  Config.setRspack(true);
  Config.overrideRspackConfig(['render', 'still'].includes(args[0] ?? '') ? withoutStudio : withFlatAssets);
  // Otherwise Delete or a drag in Studio's timeline would edit our source.
  Config.setInteractivityEnabled(false);
  ignoreOpenMpLimits();
  Config.setConcurrency(CONCURRENCY);

  // The codec, its quality and the pixel format stay at Remotion's defaults, so that --codec still works.
  Config.setVideoImageFormat(ENCODING.imageFormat);
  Config.setColorSpace(ENCODING.colorSpace);
  Config.overrideFfmpegCommand(addX264Preset);

  const browser = findBrowser(process.cwd());
  if (browser) {
    Config.setBrowserExecutable(browser.browserExecutable);
    Config.setChromeMode(browser.chromeMode);
  }

  const history = new History(join(home, 'out', 'history'));
  // Remotion runs its configuration in the project's root, and then returns to the folder that typed paths start from.
  queueMicrotask(() => guardRemotionOutputs(args, history));
  if (args.includes('studio') || args.includes('preview')) {
    keepStudioLocal();
    process.on('uncaughtException', ignoreWatcherError);
    guardStudioOutputs(history);
  }
}
