import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/remotion-cli/browser';
import { put, temporaryFolders } from '../support/folders';

const newFolder = temporaryFolders();
const program = (folder: string, name: string) =>
  put(folder, name + (process.platform === 'win32' ? '.exe' : ''), '', 0o755);

test("the variable wins, then Remotion's own, then a headless shell, then a full browser, each in its mode", () => {
  const root = newFolder();
  const env = { PATH: join(root, 'bin') };
  const full = { browserExecutable: program(root, 'bin/chromium'), chromeMode: 'chrome-for-testing' };
  expect(findBrowser(root, env)).toEqual(full);

  const shell = program(root, 'bin/chromium-headless-shell');
  expect(findBrowser(root, env)).toEqual({ browserExecutable: shell, chromeMode: 'headless-shell' });

  const downloads = 'node_modules/.remotion/chrome-headless-shell';
  const own = program(root, `${downloads}/linux64/chrome-headless-shell-linux64/chrome-headless-shell`);
  put(root, `${downloads}/VERSION`, '1');
  expect(findBrowser(root, env)).toEqual({ browserExecutable: own, chromeMode: 'headless-shell' });

  expect(findBrowser(root, { ...env, GPU_TIMING_BROWSER: full.browserExecutable })).toEqual(full);
});

test.skipIf(process.platform === 'darwin')('with none, Remotion is left to download one', () => {
  expect(findBrowser(newFolder(), { PATH: '' })).toBeUndefined();
});

test('a wrong path is named, and no other browser is taken in silence', () => {
  const root = newFolder();
  program(root, 'chromium');
  expect(() => findBrowser(root, { PATH: root, GPU_TIMING_BROWSER: root })).toThrow(`is set to ${root}`);
});
