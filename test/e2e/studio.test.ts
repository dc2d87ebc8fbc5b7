import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { put, temporaryFolders } from '../support/folders';
import { testStudio } from './studio-cases';
import { testForm } from './studio-form';
import { copyOfCheckout, eachFrame, meanError, node, REMOTION } from './support';

const home = copyOfCheckout(temporaryFolders()());
const readSource = (folder: string, name: string) => readFileSync(join(folder, 'src', name), 'utf8');
const studio = testStudio({
  home,
  publicFolder: join(home, 'public'),
  command: join(home, 'bin', 'gpu-timing-explainer.js'),
  studioScript: REMOTION,
});
const { browser, running, type, run, startFrom, expectBanner, expectSaved, expectVideo } = studio;

testForm(studio);

test("no edit, and no Delete on an act's row, has changed the source", async () => {
  await startFrom({});
  await browser.page.getByText('2. The wrong').click({ force: true });
  await browser.page.keyboard.press('Delete');
  await browser.page.getByLabel('Go to beginning').click();
  await type('channel', '@later');
  await expectSaved().toMatchObject({ channel: '@later' });
  for (const name of ['Root.tsx', 'studio/StudioRoot.tsx', 'studio/StudioPreview.tsx', 'video/GpuTiming.tsx'])
    expect(readSource(home, name)).toBe(readSource('.', name));
});

test('what an earlier Studio saved in Root.tsx applies until it is cleared, for every way to render', async () => {
  await expectBanner().toContain('Every edit is saved');
  rmSync(join(home, 'public', 'gpu-timing-studio.json'));
  const earlier = `locale: 'en' as const, versus: 'runs/after.json', colors: { background: 'white' },
    acts: [{ act: 'card' as const, title: 'Old card', seconds: 1 }],`;
  put(home, 'src/Root.tsx', readSource(home, 'Root.tsx').replace("locale: 'ru',", earlier));
  await browser.page.reload();
  await expectVideo().toMatch(/before and after/i);
  expect((await run('render', '--output', 'out/old.mp4')).stderr).toMatch(/Acts: card/);
  expect(readFileSync(join(home, 'out', 'old.post.txt'), 'utf8')).toMatch(/before and after/i);

  await type('versus', '');
  await expectVideo().toContain('How to time GPU code');
  await expectSaved().toMatchObject({ locale: 'en', acts: [{ title: 'Old card' }] });
  expect(await run('render', '--output', 'out/new.mp4')).toMatchObject({ status: 0 });
  expect(readFileSync(join(home, 'out', 'new.post.txt'), 'utf8')).toContain('How to time GPU code');
  const still = ['still', '--props={"cover":true}', '--output=out/still.png'];
  expect(await node([REMOTION, ...still], { cwd: home })).toMatchObject({ status: 0 });
  const errors: number[] = [];
  await eachFrame(join(home, 'out', 'new.mp4'), (rgb) =>
    errors.push(meanError(rgb, join(home, 'out', 'still.png'))),
  );
  expect(errors[0]).toBeLessThan(3);
});

test('an edit does not pass for saved when another server takes the port of a stopped Studio', async () => {
  const errors: Error[] = [];
  browser.page.on('pageerror', (error) => errors.push(error));
  await running.studio.stop();
  await expectBanner().toContain('Studio is not running');
  await browser.page.route(
    (url) => url.hostname === 'localhost',
    (route) => route.fulfill({ status: 200, contentType: 'text/html', body: '<p>Another server</p>' }),
  );
  await type('code', 'unsaved(x)');
  await expectBanner().toContain('Your edits are not saved. Studio is not running.');
  expect(errors).toEqual([]);
});
