import { Config } from '@remotion/cli/config';
import { findBrowser } from './src/render/browser';
import { CONCURRENCY, ENCODING, withoutStudio } from './src/render/settings';

Config.setEntryPoint('src/index.ts');
Config.setRspack(true);
if (process.argv[2] === 'render') Config.overrideRspackConfig(withoutStudio);
Config.setConcurrency(CONCURRENCY);

Config.setCodec(ENCODING.codec);
Config.setVideoImageFormat(ENCODING.imageFormat);
Config.setPixelFormat(ENCODING.pixelFormat);
Config.setColorSpace(ENCODING.colorSpace);
Config.setCrf(ENCODING.crf);
Config.setX264Preset(ENCODING.x264Preset);

const browser = findBrowser(process.cwd());
if (browser) {
  Config.setBrowserExecutable(browser.browserExecutable);
  Config.setChromeMode(browser.chromeMode);
}
