import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { saveMeasurement } from '../../src/probe/save';
import { fixture } from '../support/cases';
import { put, temporaryFolders } from '../support/folders';
import { copyOfCheckout, node, openPage, REMOTION, start } from './support';

const checkout = copyOfCheckout(temporaryFolders()());
const PATIENCE = { timeout: 90_000, interval: 250 };
const browser = openPage();
let page: Page;

const expectInVideo = (text: string) =>
  expect
    .poll(async () => (await page.locator('[data-part=video]').allTextContents()).join(), PATIENCE)
    .toContain(text);
const expectOnPage = (text: string | RegExp) =>
  expect.poll(() => page.innerText('body'), PATIENCE).toMatch(text);

beforeAll(async () => {
  const studio = start(process.execPath, [REMOTION, 'studio', '--no-open', '--force-new'], { cwd: checkout });
  const address = () => /http:\/\/localhost:\d+/.exec(studio.output.stdout)?.[0];
  while (!address() && studio.child.exitCode === null) await new Promise((wake) => setTimeout(wake, 200));
  page = browser.page;
  await page.goto(address()!);
  return async () => {
    studio.child.kill();
    await studio.done;
  };
});

test('shows the video, with the acts as named sequences', async () => {
  await expectInVideo('Как замерить время на GPU');
  await expectOnPage(/1\. The call[^]*2\. The wrong[^]*3\. The right[^]*4\. The checklist/);
});

test("follows three rewrites in a row by measure's own writer", async () => {
  for (const name of ['resnet50-b256', 'tiny', 'side-stream']) {
    saveMeasurement(join(checkout, 'public', 'timings.json'), fixture(name));
    await expectInVideo(fixture(name).workload.name);
  }
});

test('names the fault of a bad file, and recovers once it is mended', async () => {
  put(checkout, 'public/timings.json', JSON.stringify({ ...fixture('linear'), device: {} }));
  await expectOnPage(/public\/timings\.json.*device\.name/);
  saveMeasurement(join(checkout, 'public', 'timings.json'), fixture('linear'));
  await expectInVideo('Linear 8192');
});

test('follows a change of props, and saves it for both render commands', async () => {
  await page.fill('input[name=channel]', '@edited');
  await page.press('input[name=channel]', 'Tab');
  await expectInVideo('@edited');
  await page.getByRole('button', { name: 'ru', exact: true }).click();
  await page.getByText('en', { exact: true }).click();
  await expectInVideo('How to time GPU code');
  const root = () => readFileSync(join(checkout, 'src', 'Root.tsx'), 'utf8');
  await expect.poll(root, PATIENCE).toMatch(/locale: .en.[^]*@edited/);

  const inCheckout = { cwd: checkout };
  expect(await node([join(checkout, 'bin/gpu-timing-explainer.js'), 'render'], inCheckout)).toMatchObject({
    status: 0,
  });
  expect(readFileSync(join(checkout, 'out/gpu-timing.post.txt'), 'utf8')).toMatch(
    /^How to time[^]*@edited\n$/,
  );
  expect(
    await node([REMOTION, 'still', '--props={"cover":true}', '--output=stock.png'], inCheckout),
  ).toMatchObject({ status: 0 });
  expect(
    readFileSync(join(checkout, 'stock.png')).equals(
      readFileSync(join(checkout, 'out/gpu-timing.cover.png')),
    ),
  ).toBe(true);
});
