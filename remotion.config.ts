import { Config } from '@remotion/cli/config';
import { findBrowser } from './src/render/browser';
import { withoutStudio } from './src/render/remotion-internals';
import { CONCURRENCY, ENCODING, ignoreOpenMpLimits, withOurPreset } from './src/render/settings';
import { warnOfStaleCompanionsAtExit } from './src/render/stale';

Config.setEntryPoint('src/index.ts');
Config.setRspack(true);
if (process.argv[2] === 'render') Config.overrideRspackConfig(withoutStudio);
ignoreOpenMpLimits();
Config.setConcurrency(CONCURRENCY);

// The codec, its quality and the pixel format are Remotion's defaults, which leaves other codecs to choose.
Config.setVideoImageFormat(ENCODING.imageFormat);
Config.setColorSpace(ENCODING.colorSpace);
Config.overrideFfmpegCommand(withOurPreset);

const browser = findBrowser(process.cwd());
if (browser) {
  Config.setBrowserExecutable(browser.browserExecutable);
  Config.setChromeMode(browser.chromeMode);
}

warnOfStaleCompanionsAtExit(['out/gpu-timing.mp4', ...process.argv]);
