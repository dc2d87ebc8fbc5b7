import { resolve } from 'node:path';
import { Config } from '@remotion/cli/config';
import { findBrowser } from './src/render/browser';
import { keepStudioLocal, withMathJaxAsIs, withoutStudio } from './src/render/remotion-internals';
import { guardRemotionOutputs } from './src/render/remotion-outputs';
import { CONCURRENCY, ENCODING, ignoreOpenMpLimits, withOurPreset } from './src/render/settings';
import { History } from './src/system/history';

Config.setEntryPoint('src/index.ts');
Config.setRspack(true);
Config.overrideRspackConfig(
  ['render', 'still'].includes(process.argv[2] ?? '') ? withoutStudio : withMathJaxAsIs,
);
keepStudioLocal();
// Otherwise Delete or a drag in Studio's timeline would edit our source.
Config.setInteractivityEnabled(false);
ignoreOpenMpLimits();
Config.setConcurrency(CONCURRENCY);

// The codec, its quality and the pixel format stay at Remotion's defaults, so that --codec still works.
Config.setVideoImageFormat(ENCODING.imageFormat);
Config.setColorSpace(ENCODING.colorSpace);
Config.overrideFfmpegCommand(withOurPreset);

const browser = findBrowser(process.cwd());
if (browser) {
  Config.setBrowserExecutable(browser.browserExecutable);
  Config.setChromeMode(browser.chromeMode);
}

// Remotion runs this file in the project's root, and then returns to the folder that typed paths start from.
const history = new History(resolve('out', 'history'));
queueMicrotask(() => guardRemotionOutputs(process.argv.slice(2), history));
