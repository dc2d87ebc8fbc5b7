// Times Studio's start and a change in its form, in a browser, for small and large measurements.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3-array';
import { type Browser, chromium, type Page } from 'playwright-core';
import { median } from '../../src/recording/statistics';
import { findBrowser } from '../../src/remotion-cli/browser';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { startStudio } from '../start-studio';
import { countSecondsSince, scratchFolder } from './jobs';
import { LARGE_INPUTS, readMeasurement } from './large-inputs';

const CHANGES = 9;
const PREVIEW = '[data-part=video]';
const INPUTS = {
  'the default video': () => readMeasurement('public/timings.json'),
  'a script': () => readMeasurement('examples/script.json'),
  ...LARGE_INPUTS,
};

/** Returns the seconds from an edit of the channel's name until the preview shows it. */
async function timeChange(page: Page, channel: string): Promise<number> {
  const start = performance.now();
  await page.fill('#panel [name="channel"]', channel);
  const isShown = ([selector = '', text = '']: string[]) =>
    document.querySelector(selector)?.textContent.includes(text);
  await page.waitForFunction(isShown, [PREVIEW, channel]);
  return countSecondsSince(start);
}

async function timeStudio(browser: Browser, folder: string) {
  const page = await browser.newPage({ viewport: { width: 1600, height: 1100 } });
  const start = performance.now();
  const { studio, address } = await startStudio(folder);
  try {
    await page.goto(address);
    await page.waitForSelector(PREVIEW, { timeout: 120_000 });
    const startSeconds = countSecondsSince(start);
    const changes: number[] = [];
    for (const number of range(CHANGES)) changes.push(await timeChange(page, `@change${number}`));
    return { 'start, s': Number(startSeconds.toFixed(1)), 'change, s': Number(median(changes).toFixed(2)) };
  } finally {
    await page.close();
    studio.kill();
    await once(studio, 'exit');
  }
}

const browser = await chromium.launch({ executablePath: findBrowser(PACKAGE_ROOT)?.browserExecutable });
const rows: Record<string, object> = {};
for (const [name, makeMeasurement] of Object.entries(INPUTS)) {
  const folder = join(scratchFolder, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'timings.json'), JSON.stringify(makeMeasurement()));
  rows[name] = await timeStudio(browser, folder);
}
await browser.close();
console.table(rows);
