import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { formatPage } from '../../src/report/html/page';
import { buildSections } from '../../src/report/sections';
import { example, fixture, fixturePath } from '../recording/documents';
import { gpuBound, patches, PEAKS, product } from '../recording/made-up';
import { reportOf } from '../report/results';
import { openPage } from './support';

const browser = openPage();

const unfold = (html: string) => html.replaceAll('<details', '<details open');
const named = (name: string) => ({ ...fixture('calls/resnet50-b1'), workload: { name } });
const PAGES = {
  'one call': () => [fixture('calls/amp-training')],
  'a loop': () => [fixture('lines/handwritten_nms')],
  'a listing with every column': () => [fixture('lines/grid_on_cpu')],
  'a long name': () => [named('A model with a very long name, '.repeat(6) + 'W'.repeat(60))],
  'a roofline with dots on one another': () => {
    const alike = [1, 2, 3, 4, 5, 6, 7].map((it) =>
      product('nvjet', 'c10::Half', [8192, 8192, 8192 + it], 1.5),
    );
    const layers = [{ name: 'W'.repeat(90), count: 6, sumUs: 5000 }];
    return [
      gpuBound([{ ...patches(5), layer: layers[0].name }, ...alike], { ms: 15.5, peaks: PEAKS, layers }),
    ];
  },
  'a pair': () => ['tf32.versus', 'tf32'].map((name) => fixture(`pairs/${name}`)),
  'a tuned pair': () => ['tuned', 'tuned.versus'].map(example),
  'a trace': () => [JSON.parse(gunzipSync(readFileSync(fixturePath('traces/training.json.gz'))).toString())],
  'eight runs': () => [...'abcdefgh'].map((letter) => named(`Model ${letter}`)),
  variants: () => ['by_hand', 'flash', 'flash.versus'].map((name) => example(`attention.${name}`)),
  'a sweep': () =>
    [16, 18, 20, 22, 24, 26].map((power) => ({
      ...fixture('calls/tiny'),
      workload: { name: 'add', size: 2 ** power, items: 2 ** power },
    })),
};

/** Runs in the page. */
function faultsOfPage() {
  const faults: string[] = [];
  const shown = (selector: string) =>
    [...document.querySelectorAll(selector)].filter((it) => it.getBoundingClientRect().width > 1);
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push('the page scrolls sideways');
  for (const cell of shown('td, th, dd, dt, li, p, h1, h2, h3')) {
    const { right, width: own, height } = cell.getBoundingClientRect();
    const { fontSize } = getComputedStyle(cell);
    const scroller = cell.closest('.scroll');
    const isHinted = shown('.wide-hint').some((hint) => hint.nextElementSibling === scroller);
    const edge = scroller?.getBoundingClientRect().right ?? width;
    if (right > edge + 1 && !isHinted) faults.push(`out of sight: ${cell.textContent}`);
    if (own < 5 * parseFloat(fontSize) && height > 8 * parseFloat(fontSize))
      faults.push(`a few letters wide: ${cell.textContent}`);
  }
  for (const chart of shown('svg')) {
    const labels = [...chart.querySelectorAll('text')].map((it) => ({
      text: it.textContent,
      box: it.getBoundingClientRect(),
    }));
    for (const [index, { text, box }] of labels.entries()) {
      if (box.height < 10) faults.push(`too small: ${text}`);
      const overlaps = ({ box: other }) =>
        Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1 &&
        Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 3;
      if (labels.slice(index + 1).some(overlaps)) faults.push(`overprinted: ${text}`);
    }
  }
  return faults;
}

describe.each(Object.entries(PAGES))("the report's page of %s", (_, documents) => {
  beforeAll(() => browser.page.setContent(unfold(formatPage(reportOf(...documents())))));

  test.each([360, 620, 1280])('can be read whole at %d px, and opens with the answer', async (width) => {
    const { page } = browser;
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(faultsOfPage)).toEqual([]);
    const [answer, figure] = await Promise.all(
      ['dl', 'table, .bars, figure'].map((it) => page.locator(it).first().boundingBox()),
    );
    expect(answer!.y).toBeLessThan(Math.min(800, figure!.y));
  });
});

test.each(['handwritten_nms', 'confusion_loop', 'tiny_matmuls'])(
  "the time, the line and the advice of %s fit on a phone's first screen",
  async (name) => {
    const { page } = browser;
    await page.setViewportSize({ width: 360, height: 740 });
    await page.setContent(formatPage(reportOf(fixture(`lines/${name}`))));
    expect(await page.locator('.answer dt').allTextContents()).toEqual(['Call', 'Line', 'Try']);
    const { y, height } = (await page.locator('.answer').boundingBox())!;
    expect(y + height).toBeLessThan(740);
  },
);

test('a sweep is a few screens long, and a click unfolds one size', async () => {
  const { page } = browser;
  await page.setViewportSize({ width: 1280, height: 800 });
  const sizes = [1, 8, 32, 64, 128, 256, 512].map((size) => fixture(`sweep/resnet50-batch.${size}`));
  await page.setContent(formatPage(reportOf(...sizes)));
  expect(await page.evaluate(() => document.body.scrollHeight)).toBeLessThan(4000);
  expect(await page.locator('.lanes:visible').count()).toBe(0);
  await page.locator('.fold > summary').first().click();
  expect(await page.locator('.lanes:visible').count()).toBe(1);
});

test("one click selects the winner's code, and nothing else", async () => {
  const { page } = browser;
  const results = reportOf(example('tuned'));
  await page.setContent(formatPage(results));
  await page.click('pre');
  const selected = await page.evaluate(() => String(getSelection()));
  expect(selected.trimEnd().split('\n')).toEqual(buildSections(results).trials[0].code);
});

test('the check finds a column out of sight', async () => {
  await browser.page.setContent(unfold(formatPage(reportOf(fixture('calls/tiny')))));
  await browser.page.addStyleTag({ content: 'table { min-width: 3000px }' });
  expect(await browser.page.evaluate(faultsOfPage)).toContainEqual(expect.stringContaining('out of sight'));
});
