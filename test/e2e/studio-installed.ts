// What Studio must do in an installed package, besides all that it does in a clone.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { put, temporaryFolders } from '../support/folders';
import { testStudio } from './studio-cases';
import { startStudio } from './studio-page';

/** `project` holds nothing but the installed package, and `shell` is the user's environment. */
export function testInstalledStudio(project: string, shell: NodeJS.ProcessEnv) {
  const newFolder = temporaryFolders();
  const temporary = newFolder();
  const command = join(project, 'node_modules', 'gpu-timing-explainer', 'bin', 'gpu-timing-explainer.js');
  /** Remotion takes the folder with package.json for its root, which this one is not. */
  const home = join(project, 'channel');

  beforeAll(() => {
    for (const folder of [project, home]) put(folder, '.env', 'HF_TOKEN=a-secret-token');
    mkdirSync(join(home, 'train'));
    for (let at = 0; at < 11_000; at++) writeFileSync(join(home, 'train', `${at}.txt`), '');
  });

  const env = { ...shell, TMPDIR: temporary };
  const studio = testStudio({ home, publicFolder: home, command, studioScript: command, env });
  const { browser, running, open, startFrom, type, expectBanner, expectPage, expectVideo, expectSaved } =
    studio;

  test('says that the measurement is the bundled one, and keeps the secrets of .env out of the page', async () => {
    await startFrom({ logo: 'example-logo.svg' });
    await expectVideo().toContain('Linear 8192');
    await expectPage().toMatch(/no timings\.json here, so this is the bundled measurement/);
    expect(await (await fetch(running.studio.address)).text()).not.toContain('a-secret-token');
  });

  test('starts again on a card that is too long, and on a text in place of a picture', async () => {
    await startFrom({ acts: [{ title: 'Long' }] });
    await type('acts.0.image', 'A long text. '.repeat(400));
    await expectPage().toMatch(/Cannot read .*A long text.*…: there is no such file/);
    await type('acts.0.text', 'word '.repeat(130));
    await expectSaved().toHaveProperty('acts.0.text', 'word '.repeat(130));
    await running.studio.stop();
    expect(running.studio.output.stderr).not.toMatch(/\n\s+at /);

    await type('channel', '@while stopped');
    await expectBanner().toContain('Your edits are not saved. Studio is not running.');
    await open(running.studio.port);
    await expectPage().toMatch(/Invalid prop "acts\.0.*600/);
    await type('acts.0.text', 'Short');
    await type('acts.0.image', '');
    await expectVideo().toContain('@while stopped');
    await expectSaved().toMatchObject({
      acts: [{ title: 'Long', text: 'Short' }],
      channel: '@while stopped',
    });
    expect(existsSync(join(home, 'runs', 'dropped.svg'))).toBe(true);
  });

  test('works in a folder with more files than Remotion lists, where folders come and go', async () => {
    for (let at = 0, end = Date.now() + 4000; Date.now() < end; at++) {
      put(home, `checkpoint-${at}/a/b/weights`, '');
      rmSync(join(home, `checkpoint-${at}`), { recursive: true });
    }
    await browser.page.reload();
    await type('channel', '@crowded');
    await expectVideo().toContain('@crowded');
    await expectSaved().toMatchObject({ channel: '@crowded' });
  });

  test('leaves no copy of the folder', async () => {
    await running.studio.stop();
    expect(readdirSync(temporary, { recursive: true }).length).toBeLessThan(100);
    expect(readdirSync(project).sort()).toEqual([
      '.env',
      'channel',
      'node_modules',
      'package-lock.json',
      'package.json',
    ]);
  });

  test('starts in a folder with no package.json above it, as after a global install', async () => {
    const bare = newFolder();
    const started = await startStudio(command, { cwd: bare, env: shell });
    onTestFinished(started.stop);
    await browser.page.goto(started.address);
    await type('channel', '@bare');
    await expectVideo().toContain('@bare');
    expect(readdirSync(bare)).toContain('gpu-timing-studio.json');
  });
}
