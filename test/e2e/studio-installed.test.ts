import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { put, temporaryFolders } from '../support/folders';
import { testStudio } from './studio-cases';
import { startStudio } from './studio-page';
import { start } from './support';

const newFolder = temporaryFolders();
const [project, temporary] = [newFolder(), newFolder()];
const own = join(project, 'node_modules', 'gpu-timing-explainer');
const command = join(own, 'bin', 'gpu-timing-explainer.js');
/** Remotion takes the folder with package.json for its root, which this one is not. */
const home = join(project, 'channel');

/** As from a user's shell: without the settings that `npm test` passes down. */
const SHELL = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(npm_(?!config_(registry|cache))|INIT_CWD)/.test(name))
    .map((name) => [name, undefined]),
);

async function runNpm(cwd: string, ...args: string[]) {
  const env = { ...SHELL, NODE_EXTRA_CA_CERTS: process.env.CERTIFICATES_FOR_NPM };
  const { done } = start('npm', args, { cwd, env, shell: process.platform === 'win32' });
  expect(await done).toMatchObject({ status: 0 });
}

const describePackage = () =>
  readdirSync(own, { recursive: true, encoding: 'utf8' }).map(
    (name) => `${name} ${statSync(join(own, name)).mtimeMs}`,
  );
let asInstalled: string[];

beforeAll(async () => {
  const packed = newFolder();
  await runNpm(process.cwd(), 'pack', '--pack-destination', packed);
  put(project, 'package.json', '{}');
  await runNpm(project, 'install', '--prefer-offline', '--no-audit', join(packed, readdirSync(packed)[0]));
  asInstalled = describePackage();
  for (const folder of [project, home]) put(folder, '.env', 'HF_TOKEN=a-secret-token');
  mkdirSync(join(home, 'train'));
  for (let at = 0; at < 20_000; at++) writeFileSync(join(home, 'train', `${at}.txt`), '');
});

const { browser, running, startFrom, expectPage, expectVideo, type, expectSaved } = testStudio({
  home,
  publicFolder: home,
  command,
  studioScript: command,
  env: { ...SHELL, TMPDIR: temporary },
});

test('says that the measurement is the bundled one, and keeps the secrets of .env out of the page', async () => {
  await startFrom({ logo: 'example-logo.svg' });
  await expectVideo().toContain('Linear 8192');
  await expectPage().toMatch(/no timings\.json here, so this is the bundled measurement/);
  expect(await (await fetch(running.studio.address)).text()).not.toContain('a-secret-token');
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

test('has written nothing into the package, and leaves no copy of the folder', async () => {
  await running.studio.stop();
  expect(describePackage()).toEqual(asInstalled);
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
  const studio = await startStudio(command, { cwd: bare, env: SHELL });
  onTestFinished(studio.stop);
  await browser.page.goto(studio.address);
  await type('channel', '@bare');
  await expectVideo().toContain('@bare');
  expect(readdirSync(bare)).toContain('gpu-timing-studio.json');
});
