import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page, Request } from 'playwright-core';
import { beforeAll, expect, test } from 'vitest';
import { writeFileAtomically } from '../../src/system/write-file';
import { DEFAULT_PROPS, fixture } from '../support/cases';
import { put, temporaryFolders } from '../support/folders';
import { freePort } from '../support/ports';
import {
  copyOfCheckout,
  eachFrame,
  meanError,
  node,
  openPage,
  openStage,
  picturesOf,
  probe,
  REMOTION,
  start,
} from './support';

const checkout = copyOfCheckout(temporaryFolders()());
const PATIENCE = { timeout: 90_000, interval: 250 };
const TIMINGS = /timings\.json$/;
const [browser, stage] = [openPage(), openStage()];
let page: Page;
let studio: ReturnType<typeof start>;

const expectInVideo = (text: string) =>
  expect
    .poll(async () => (await page.locator('[data-part=video]').allTextContents()).join(), PATIENCE)
    .toContain(text);
const expectOnPage = (text: string | RegExp) =>
  expect.poll(() => page.innerText('body'), PATIENCE).toMatch(text);

const isOfTimings = (request: Request) => TIMINGS.test(request.url());
const answered = () => page.waitForEvent('requestfinished', isOfTimings);
const refused = () => page.waitForEvent('requestfailed', isOfTimings);

const root = () => readFileSync(join(checkout, 'src', 'Root.tsx'), 'utf8');

/** An optional prop is switched on by unticking its "undefined". */
async function switchOn(...paths: string[]) {
  for (const path of paths) {
    await page.click(`input[type=checkbox][name="${path}"]`);
    await expect.poll(root, PATIENCE).toContain(`${path.split('.').at(-1)}:`);
  }
}

async function type(path: string, text: string) {
  const field = page
    .locator(`[data-json-path="${path}"]`)
    .locator('xpath=following::input[not(@type="checkbox" or @type="color")][1]');
  await field.fill(text);
  await field.press('Tab');
}

async function setNumber(name: string, value: string) {
  await page
    .locator(`[data-json-path=${name}]`)
    .locator('xpath=following::button[normalize-space()][1]')
    .click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.type(value);
  await page.keyboard.press('Enter');
  await expect.poll(root, PATIENCE).toContain(`${name}: ${value},`);
}

beforeAll(async () => {
  // Not Studio's usual port, which the renders of other tests would take once it has stopped.
  const flags = ['--no-open', '--force-new', `--port=${await freePort()}`];
  studio = start(process.execPath, [REMOTION, 'studio', ...flags], { cwd: checkout });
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
    writeFileAtomically(join(checkout, 'public', 'timings.json'), JSON.stringify(fixture(name)));
    await expectInVideo(fixture(name).workload.name);
  }
});

test('names the fault of a missing or bad file, and recovers once it is mended', async () => {
  rmSync(join(checkout, 'public', 'timings.json'));
  await expectOnPage('public/timings.json: there is no such file');
  put(checkout, 'public/timings.json', JSON.stringify({ ...fixture('linear'), device: {} }));
  await expectOnPage(/public\/timings\.json.*device\.name/);
  writeFileAtomically(join(checkout, 'public', 'timings.json'), JSON.stringify(fixture('linear')));
  await expectInVideo('Linear 8192');
});

test('takes a fractional pace, and another frame rate at the same length', async () => {
  await setNumber('slowdown', '1.5');
  await setNumber('holdSeconds', '2.5');
  await setNumber('videoFps', '30');
  await expectOnPage(/30fps\s+Duration\s+00:40\.00/);
  for (const [name, value] of Object.entries({ slowdown: '1', holdSeconds: '0', videoFps: '12' }))
    await setNumber(name, value);
});

test('previews a comparison, with its findings beside it', async () => {
  put(checkout, 'public/after.json', JSON.stringify(fixture('tiny')));
  await switchOn('versus');
  await type('versus', './after.json');
  await expectInVideo('До и после');
  await expect
    .poll(() => page.innerText('[data-part=notices]'), PATIENCE)
    .toContain('Finding too-short, after');
  expect(await page.textContent('[data-part=notices]')).toMatch(/Keys of this video's words.*topic/);
  await type('versus', '');
  await expectInVideo('Как замерить время на GPU');
});

test("follows a change of the channel's words and colours, and saves it for both render commands", async () => {
  await type('channel', '@edited');
  await expectInVideo('@edited');
  await page.getByRole('button', { name: 'ru', exact: true }).click();
  await page.getByText('en', { exact: true }).click();
  await expectInVideo('How to time GPU code');
  await switchOn('words', 'words.en', 'words.en.topic', 'colors', 'colors.accent');
  await type('words.en.topic', 'Mine: {events}');
  await type('colors.accent', '#334');
  await expectInVideo('Mine: 43.5');
  await expectOnPage(/"accent" \(#333344\) is hard to read/);
  await expect.poll(root, PATIENCE).toMatch(/locale: .en.[^]*@edited[^]*Mine[^]*#334/);

  // Our own command stops for want of a browser, once it has said what it thinks of the saved props.
  const own = await node([join(checkout, 'bin/gpu-timing-explainer.js'), 'render'], {
    cwd: checkout,
    env: { GPU_TIMING_BROWSER: join(checkout, 'none') },
  });
  expect(own.stderr).toContain('"accent" (#333344)');
  const cover = join(checkout, 'cover.png');
  expect(
    await node([REMOTION, 'still', '--props={"cover":true}', `--output=${cover}`], { cwd: checkout }),
  ).toMatchObject({ status: 0 });
  const saved = {
    locale: 'en',
    channel: '@edited',
    words: { en: { topic: 'Mine: {events}' } },
    colors: { accent: '#334' },
  };
  const [drawn] = await picturesOf(stage, { ...DEFAULT_PROPS, timings: fixture('linear'), ...saved }, [0]);
  expect(readFileSync(cover).equals(drawn)).toBe(true);
});

test.each(['Server-side render', 'Client-side render'])(
  'the Render button gives the same picture by a %s, with no warnings in it',
  async (way) => {
    const video = join(checkout, 'out', 'gpu-timing.mp4');
    rmSync(video, { force: true });
    await page.getByLabel('Go to beginning').click();
    await page.getByLabel('Go forward 1 frame').click({ clickCount: 3, delay: 100 });
    await page.keyboard.press('x');
    await page.getByLabel('Out point').click();
    await page.getByLabel('Select render type').click();
    await page.getByText(way).click();
    await page.getByRole('button', { name: /Render video/ }).click();
    await expect
      .poll(() => probe(video).catch(() => []), PATIENCE)
      .toContainEqual(expect.objectContaining({ codec_name: 'h264', width: 1080, nb_read_frames: '4' }));
    const errors: number[] = [];
    await eachFrame(video, (rgb) => errors.push(meanError(rgb, join(checkout, 'cover.png'))));
    expect(Math.max(...errors)).toBeLessThan(2);
  },
);

test('recovers by itself from a read that the network broke off', async () => {
  await page.route(TIMINGS, (route) => route.abort());
  await page.reload();
  await expectOnPage('Failed to fetch');
  await page.unroute(TIMINGS);
  await expectInVideo('Mine: 43.5');
});

// This needs the fresh page of the test above, because Studio's own work on a finished render asks the server too.
test('stopping it leaves no error page from our poll', async () => {
  // Studio prepares a new page twice. Only a read that has ended is safe from the stop.
  await answered().then(answered);
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const polled = refused().then(refused).then(refused);
  studio.child.kill();
  await polled;
  expect(errors).toEqual([]);
  await expectInVideo('Mine: 43.5');
});

test.each([
  ['a render', 404],
  ['a site that has a page for any address', 200],
])('the picture stays when %s takes the port of the stopped Studio', async (_, status) => {
  await page.route(
    (url) => url.hostname === 'localhost',
    (route) => route.fulfill({ status, contentType: 'text/html', body: '<p>Another server</p>' }),
  );
  // A wrong refresh would be the second request, and its error page would be up by the third.
  await answered().then(answered).then(answered);
  await expectInVideo('Mine: 43.5');
});
