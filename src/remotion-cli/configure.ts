// Configures Remotion's own commands, such as `npx remotion render` and Studio. A clone's remotion.config.ts calls
// this, and so does the configuration file that cli/studio.ts writes for an installed package.
import { join } from 'node:path';
import { Config } from '@remotion/cli/config';
import { CONCURRENCY, ENCODING } from '../render/settings';
import { History } from '../system/history';
import { findBrowser } from './browser';
import { adaptBundleForRender, adaptBundleForStudio } from './bundler-overrides';
import { reuseHeldFrames } from './held-frames';
import { backUpCommandOutputs, backUpStudioOutputs } from './output-backups';
import { ignoreWatcherErrors, keepStudioLocal } from './studio-server';

/** Remotion has its own setting for the x264 preset, but once that is set, it refuses every other codec. */
function addX264Preset({ args }: { args: string[] }): string[] {
  const codecIndex = args.indexOf('libx264');
  if (codecIndex < 0 || args.includes('-preset')) return args;
  return args.toSpliced(codecIndex + 1, 0, '-preset', ENCODING.x264Preset);
}

/** `projectFolder` is the folder that holds out/. */
export function configureRemotion(projectFolder: string): void {
  const args = process.argv.slice(2);
  const isRender = args[0] === 'render' || args[0] === 'still';
  Config.setRspack(true);
  Config.overrideRspackConfig(isRender ? adaptBundleForRender : adaptBundleForStudio);
  // Otherwise the Delete key or a drag in Studio's timeline would edit our source.
  Config.setInteractivityEnabled(false);

  // Remotion counts the cores with `nproc`, which obeys the limits that PyTorch users set for OpenMP.
  delete process.env.OMP_NUM_THREADS;
  delete process.env.OMP_THREAD_LIMIT;
  Config.setConcurrency(CONCURRENCY);

  // The codec, its quality and the pixel format stay at Remotion's defaults, so that --codec still works.
  Config.setVideoImageFormat(ENCODING.imageFormat);
  Config.setColorSpace(ENCODING.colorSpace);
  Config.overrideFfmpegCommand(addX264Preset);
  reuseHeldFrames();

  const browser = findBrowser(process.cwd());
  if (browser) {
    Config.setBrowserExecutable(browser.browserExecutable);
    Config.setChromeMode(browser.chromeMode);
  }

  const history = new History(join(projectFolder, 'out', 'history'));
  // Remotion runs this file in the project's root. Relative outputs start from the folder that it then returns to.
  if (isRender) queueMicrotask(() => backUpCommandOutputs(args, history));
  if (args.includes('studio') || args.includes('preview')) {
    keepStudioLocal();
    ignoreWatcherErrors();
    backUpStudioOutputs(history);
  }
}
