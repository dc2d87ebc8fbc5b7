import { Config } from '@remotion/cli/config';
import { findBrowser } from './src/render/browser';
import { warnOfStaleCompanions } from './src/render/outputs';
import { keepStudioLocal, withMathJaxAsIs, withoutStudio } from './src/render/remotion-internals';
import { CONCURRENCY, ENCODING, ignoreOpenMpLimits, withOurPreset } from './src/render/settings';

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

// Remotion's own commands write only the video, which leaves an earlier cover and post beside it out of date.
const videos = process.argv
  .filter((it) => /\.(mp4|gif)$/i.test(it))
  .map((it) => it.replace(/^--[\w-]+=/, ''));
const sinceNow = {
  ifWrittenSince: Date.now(),
  advice: ' `npx gpu-timing-explainer render` makes them together.',
};
for (const video of new Set(['out/gpu-timing.mp4', ...videos]))
  process.on('exit', () => warnOfStaleCompanions(video, sinceNow));
