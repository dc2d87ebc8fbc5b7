// Finds an installed Chrome or Chromium for Remotion's own commands, which would otherwise download one.
import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { ExpectedError } from '../common/errors';

const BROWSER_VARIABLE = 'GPU_TIMING_BROWSER';

export const HOW_TO_GET_A_BROWSER =
  'Install Google Chrome or Chromium (on Debian: apt-get install chromium-headless-shell), ' +
  `or set ${BROWSER_VARIABLE} to the path of one.`;

interface Browser {
  browserExecutable: string;
  /** A headless shell has only Chrome's old headless mode, and a full browser has only the new one. */
  chromeMode: 'headless-shell' | 'chrome-for-testing';
}

const HEADLESS_SHELLS = ['chrome-headless-shell', 'chromium-headless-shell', 'headless_shell'];
const FULL_BROWSERS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function listProgramPaths(folders: string[], names: string[]): string[] {
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix)));
}

/** Remotion unpacks its download into node_modules/.remotion/chrome-headless-shell/PLATFORM/FOLDER. */
function listRemotionDownloads(root: string): string[] {
  const downloads = join(root, 'node_modules', '.remotion', 'chrome-headless-shell');
  const platforms = existsSync(join(downloads, 'VERSION')) ? readdirSync(downloads) : [];
  return platforms.map((platform) => join(downloads, platform, `chrome-headless-shell-${platform}`));
}

function listApplicationPaths(env: NodeJS.ProcessEnv): string[] {
  if (process.platform === 'darwin') {
    return ['/Applications', join(homedir(), 'Applications')].flatMap((folder) =>
      ['Google Chrome', 'Chromium'].map((name) => join(folder, `${name}.app`, 'Contents', 'MacOS', name)),
    );
  }
  const folders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap((it) => it || []);
  return listProgramPaths(folders, ['Google/Chrome/Application/chrome', 'Chromium/Application/chrome']);
}

function describeBrowser(browserExecutable: string): Browser {
  const isShell = /headless[-_]shell/i.test(basename(browserExecutable));
  return { browserExecutable, chromeMode: isShell ? 'headless-shell' : 'chrome-for-testing' };
}

/** Returns undefined if there is none. `root` is the folder that holds node_modules. */
export function findBrowser(root: string, env = process.env): Browser | undefined {
  const chosen = env[BROWSER_VARIABLE];
  if (chosen) {
    if (isProgram(chosen)) return describeBrowser(chosen);
    throw new ExpectedError(
      `${BROWSER_VARIABLE} is set to ${chosen}, which is not a program. Correct it or unset it.`,
    );
  }
  const pathFolders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const found = [
    ...listProgramPaths(listRemotionDownloads(root), HEADLESS_SHELLS),
    ...listProgramPaths(pathFolders, HEADLESS_SHELLS),
    ...listProgramPaths(pathFolders, FULL_BROWSERS),
    ...listApplicationPaths(env),
  ].find(isProgram);
  return found === undefined ? undefined : describeBrowser(found);
}
