import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page, Request, Route } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeFileAtomically } from '../../src/system/write-file';
import { DEFAULT_PROPS, fixture } from '../support/cases';
import { put, temporaryFolders } from '../support/folders';
import { expectOnlyLocal, formOf, noSocketTable, PATIENCE, startStudio } from './studio-page';
import {
  boardFrom,
  copyOfCheckout,
  eachFrame,
  frameAt,
  meanError,
  node,
  openPage,
  openStage,
  picturesOf,
  probeIfThere,
  REMOTION,
} from './support';

const checkout = copyOfCheckout(temporaryFolders()());
const TIMINGS = /timings\.json$/;
const SAVE = '**/api/update-default-props';
const [browser, stage] = [openPage(), openStage()];
let page: Page;
let studio: Awaited<ReturnType<typeof startStudio>>;

const isOfTimings = (request: Request) => TIMINGS.test(request.url());
const answered = () => page.waitForEvent('requestfinished', isOfTimings);
const refused = () => page.waitForEvent('requestfailed', isOfTimings);

const root = () => readFileSync(join(checkout, 'src', 'Root.tsx'), 'utf8');
const { addTo, expectInVideo, expectOnPage, fieldOf, openForm, switchOff, switchOn, toggle, type } = formOf(
  browser,
  root,
);

/** Writes these into Root.tsx, as one would in an editor. */
function writeDefaults(props: object) {
  const literal = JSON.stringify({ ...DEFAULT_PROPS, timings: 'timings.json', ...props });
  put(checkout, 'src/Root.tsx', root().replace(/defaultProps=\{[^]*\}/, `defaultProps={${literal}} />);}`));
}

const VIDEO = join(checkout, 'out', 'gpu-timing.mp4');

async function openRenderDialog(way = 'Server-side render') {
  rmSync(VIDEO, { force: true });
  await page.getByLabel('Select render type').click();
  await page.getByText(way).click();
}

const pressRender = () => page.getByRole('button', { name: /Render video/ }).click();

const expectFrames = (count: number) =>
  expect
    .poll(() => probeIfThere(VIDEO), PATIENCE)
    .toEqual([expect.objectContaining({ codec_name: 'h264', width: 1080, nb_read_frames: `${count}` })]);

/** Our own command stops for want of a browser, once it has said what it thinks of the saved props. */
const ownRender = (...flags: string[]) =>
  node([join(checkout, 'bin/gpu-timing-explainer.js'), 'render', ...flags], {
    cwd: checkout,
    env: { GPU_TIMING_BROWSER: join(checkout, 'none') },
  });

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
  studio = await startStudio(REMOTION, { cwd: checkout });
  page = browser.page;
  await page.goto(studio.address);
  return studio.stop;
});

test.skipIf(noSocketTable)('listens on this machine only', () => expectOnlyLocal(studio));

test('shows the video, with the acts as named sequences', async () => {
  await expectInVideo('Как замерить время на GPU');
  await expectOnPage(/1\. The call[^]*2\. The wrong[^]*3\. The right[^]*4\. The checklist/);
});

test("its notices cover nothing, and Delete on an act's row edits no source", async () => {
  const [editor, notices] = await Promise.all(
    ['#__remotion-studio-container', '[data-part=notices]'].map((it) => page.locator(it).boundingBox()),
  );
  expect(editor!.height).toBeGreaterThan(800);
  expect(notices!.y).toBeGreaterThanOrEqual(editor!.y + editor!.height);

  await page.getByText('2. The wrong').click({ force: true });
  await page.keyboard.press('Delete');
  await page.getByLabel('Go to beginning').click();
  // Studio makes its edits in turn, so any deletion is done before this save is.
  await type('channel', '@saved');
  await expect.poll(root, PATIENCE).toContain('@saved');
  const player = 'src/video/Player.tsx';
  expect(readFileSync(join(checkout, player), 'utf8')).toBe(readFileSync(player, 'utf8'));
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
  await expectInVideo('до и после');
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

  expect((await ownRender()).stderr).toContain('"accent" (#333344)');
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

test('the Render button gives the same picture, with no warnings in it', async () => {
  await page.getByLabel('Go to beginning').click();
  await page.getByLabel('Go forward 1 frame').click({ clickCount: 3, delay: 100 });
  await page.getByLabel('Out point').click();
  await openRenderDialog();
  await pressRender();
  await expectFrames(4);
  const errors: number[] = [];
  await eachFrame(VIDEO, (rgb) => errors.push(meanError(rgb, join(checkout, 'cover.png'))));
  expect(Math.max(...errors)).toBeLessThan(2);
  await page.keyboard.press('x');
});

test('refuses a client-side render', async () => {
  await openRenderDialog('Client-side render');
  await pressRender();
  await expectOnPage('A client-side render would have the wrong colour range');
  expect(existsSync(VIDEO)).toBe(false);
});

describe('with other saved props', () => {
  const pair = { locale: 'en', timings: fixture('linear'), versus: fixture('tiny') };
  const banner = async () => (await page.locator('[data-part=banner]').allInnerTexts()).join();
  const videoText = () => page.textContent('[data-part=video]');

  async function switchOffInDialog(name: string) {
    await page.getByText('Input Props').click();
    await page.locator(`input[type=checkbox][name=${name}]`).last().click();
  }

  /** Renders only the last two frames of the preview, which are enough to tell a film that was cut short. */
  async function expectFileToEndAs(props: object, inDialog?: () => Promise<void>) {
    const { durationInFrames } = boardFrom(props).schedule;
    await page.evaluate(() => (document.activeElement as HTMLElement).blur());
    await page.keyboard.press('e');
    await page.getByLabel('Go back 1 frame').click();
    await page.getByLabel('In point').click();
    await openRenderDialog();
    await inDialog?.();
    const job = page.waitForRequest('**/api/render');
    await pressRender();
    expect((await job).postDataJSON().endFrame).toBe(durationInFrames - 1);
    await expectFrames(2);
    const [last] = await picturesOf(stage, props, [durationInFrames - 1]);
    expect(meanError(await frameAt(VIDEO, 1), put(checkout, 'last.png', last))).toBeLessThan(2);
    await page.keyboard.press('x');
    await page.getByLabel('Go to beginning').click();
  }

  beforeAll(() => {
    const before = root();
    put(checkout, 'public/after.json', JSON.stringify(fixture('tiny')));
    return () => put(checkout, 'src/Root.tsx', before);
  });

  test('what is switched off after a reload leaves the preview and the file, which is whole', async () => {
    const saved = {
      series: ['timings.json', 'after.json'],
      film: 'series',
      acts: ['ranking'],
      logo: 'example-logo.svg',
      colors: { background: 'white' },
      words: { en: { comparison: { topic: 'Mine' } } },
    };
    writeDefaults({ locale: 'en', ...saved });
    await expectInVideo('2 variants compared');
    await page.reload();
    await openForm();
    await switchOff(...Object.keys(saved));
    await switchOn('versus');
    await type('versus', 'after.json');
    await expectInVideo('before and after');
    expect(await page.locator('[data-part=video] image').count()).toBe(0);

    await expectFileToEndAs({ ...DEFAULT_PROPS, ...pair });
  });

  test('a file that is typed in takes the place of a saved series and film', async () => {
    writeDefaults({ locale: 'en', series: ['timings.json', 'after.json'], film: 'series' });
    await expectInVideo('2 variants compared');
    await openForm();
    await switchOn('versus');
    await type('versus', 'after.json');
    await expectInVideo('before and after');
    await expect.poll(root, PATIENCE).not.toMatch(/series|film/);
  });

  test("adds a card to the film's own acts, and previews it once it has a title", async () => {
    await switchOn('acts');
    await expect.poll(root, PATIENCE).toMatch(/act: .before.[^]*act: .after./);
    await addTo('acts');
    await expect.poll(root, PATIENCE).toMatch(/act: .card./);
    await expectInVideo('before and after');
    const card = `acts.${root().match(/\bact:/g)!.length - 1}`;
    await type(`${card}.title`, 'New card');
    await expectOnPage(/\d\. (Card|New card)/);
    await switchOn(`${card}.formula`);
    await type(`${card}.formula`, '\\frac{a}{b}');
    await switchOn(`${card}.image`, `${card}.post`);
    await type(`${card}.image`, 'example-logo.svg');
    await expect.poll(root, PATIENCE).toMatch(/New card[^]*example-logo[^]*frac[^]*post: true/);
    expect((await ownRender()).stderr).toMatch(/^Error: GPU_TIMING_BROWSER/m);
  });

  test('saves beside a card, and edits the card', async () => {
    const acts = [{ title: 'My card', seconds: 1 }];
    writeDefaults({ locale: 'en', versus: 'after.json', acts, colors: { background: 'white' } });
    await expectOnPage('1. My card');
    await openForm();
    await type('acts.0.title', 'Edited card');
    await expect.poll(root, PATIENCE).toContain('Edited card');
    await type('channel', '@beside');
    await expect.poll(root, PATIENCE).toMatch(/@beside[^]*Edited card/);
    await expectInVideo('@beside');
  });

  test('a prop that is switched off in the Render dialog does not apply', async () => {
    const props = { ...DEFAULT_PROPS, ...pair, channel: '@beside', acts: [{ title: 'A', seconds: 1 }] };
    await expectFileToEndAs(props, () => switchOffInDialog('colors'));
  });

  test("refuses a video that has outgrown the Render dialog's frame range", async () => {
    await openRenderDialog();
    await switchOffInDialog('acts');
    await pressRender();
    await expectOnPage(/This video has \d+ frames, but the Render dialog was opened for \d+/);
    expect(existsSync(VIDEO)).toBe(false);
  });

  test('keeps what is typed while the last field is being saved', async () => {
    await openForm();
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route(SAVE, (route) => held.then(() => route.continue()), { times: 1 });
    await type('code', 'net(x)');
    await fieldOf('channel').fill('@ty');
    release();
    await expect.poll(root, PATIENCE).toContain('net(x)');
    await fieldOf('channel').pressSequentially('ped', { delay: 200 });
    await fieldOf('channel').blur();
    await expect.poll(root, PATIENCE).toContain('@typed');
  });

  test('keeps a click that is made while an earlier save is on its way back', async () => {
    const held: Route[] = [];
    await page.route(SAVE, (route) => void held.push(route), { times: 2 });
    await toggle('gpuName');
    await toggle('workloadName');
    await expect.poll(() => held.length, PATIENCE).toBeGreaterThan(0);
    await held[0].continue();
    // The second save is sent only now, so the first has had its answer.
    await expect.poll(() => held.length, PATIENCE).toBe(2);
    await toggle('versusName');
    await held[1].continue();
    await expect.poll(root, PATIENCE).toContain('versusName');
    expect(root().match(/\b\w+Name:/g)).toEqual(['gpuName:', 'workloadName:', 'versusName:']);
  });

  test('says that a save has failed until one succeeds', async () => {
    const good = root();
    put(checkout, 'src/Root.tsx', good.replace('id="GpuTiming"', 'id={["Gpu", "Timing"].join("")}'));
    await type('channel', '@lost');
    await expect.poll(banner, PATIENCE).toMatch(/The form is not saved: \w+/);
    put(checkout, 'src/Root.tsx', good);
    await expectInVideo('@typed');
    await type('channel', '@kept');
    await expect.poll(banner, PATIENCE).toBe('');
  });

  test('takes more acts and cards in the JSON tab', async () => {
    await page.getByRole('button', { name: 'JSON', exact: true }).click();
    const json = page.locator('textarea');
    const acts = ['before', { text: 'Added card', formula: 'x^2', post: true }, 'after'];
    await json.fill(JSON.stringify({ ...JSON.parse(await json.inputValue()), acts }));
    await json.blur();
    await expect.poll(root, PATIENCE).toMatch(/before[^]*Added card[^]*after/);
    await page.getByRole('button', { name: 'Schema', exact: true }).click();
    await page.locator('[data-json-path="acts.1.text"]').waitFor();
  });

  test('saves beside a measurement that is written into Root.tsx', async () => {
    writeDefaults({ locale: 'en', timings: fixture('side-stream') });
    await expectInVideo(fixture('side-stream').workload.name);
    await type('channel', '@inline');
    await expect.poll(root, PATIENCE).toContain('@inline');
  });

  test("last week's name and change are not credited with another recording", async () => {
    const said = { versusName: 'Last week', codeChange: { before: 'old()', after: 'new()' } };
    writeDefaults({ locale: 'en', versus: 'after.json', ...said });
    await expect.poll(root, PATIENCE).toContain('writtenFor');
    await expectInVideo('Last week');
    expect((await ownRender()).stderr).not.toContain('Left out');

    put(checkout, 'public/other.json', JSON.stringify(fixture('side-stream')));
    await type('versus', 'other.json');
    await expect.poll(banner, PATIENCE).toMatch(/versusName was written for other[^]*codeChange was/);
    await expect.poll(videoText, PATIENCE).not.toContain('Last week');
    await type('versus', 'after.json');
    await expectInVideo('Last week');

    writeFileAtomically(join(checkout, 'public', 'after.json'), JSON.stringify(fixture('resnet50-b256')));
    await expect.poll(videoText, PATIENCE).not.toContain('Last week');
    const cover = join(checkout, 'new-pair.png');
    const [own] = await Promise.all([
      ownRender('--acts', 'change'),
      node([REMOTION, 'still', '--props={"cover":true}', `--output=${cover}`], { cwd: checkout }),
    ]);
    expect(own.stderr).toMatch(/Left out.*versusName, codeChange[^]*The act "change" needs/);
    const newPair = { ...DEFAULT_PROPS, ...pair, versus: fixture('resnet50-b256') };
    expect(readFileSync(cover).equals((await picturesOf(stage, newPair, [0]))[0])).toBe(true);

    const record = () => /writtenFor[^]*versusName: .([\w ]+)/.exec(root())?.[1];
    const outdated = record();
    await page.getByRole('button', { name: 'Use versusName for these' }).click();
    await expect.poll(() => record() ?? outdated, PATIENCE).not.toBe(outdated);
    await expectInVideo('Last week');
    expect(await banner()).toMatch(/^codeChange was written/);
  });
});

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
