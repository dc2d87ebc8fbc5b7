// Says where the commands read and write. In a clone of the repository, the default files are the clone's own.
// With an installed package, they are in the folder where the user ran the command.
import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { SAVED_FILE } from '../saved-props/known-files';
import { History } from '../system/history';
import { PACKAGE_ROOT } from '../system/package-root';

function isInside(folder: string, path: string): boolean {
  const relativePath = relative(folder, path);
  return relativePath.split(sep)[0] !== '..' && !isAbsolute(relativePath);
}

/** `npm run` moves to the package's root, and puts the user's folder in INIT_CWD. Otherwise INIT_CWD may be stale. */
const isStartedByNpmRun =
  process.env.npm_command?.startsWith('run') && process.env.npm_config_local_prefix === process.cwd();
const userFolder = (isStartedByNpmRun ? process.env.INIT_CWD : undefined) ?? process.cwd();

/** npm never packs the lockfile, so only a clone has it. */
export const isInClone =
  existsSync(join(PACKAGE_ROOT, 'package-lock.json')) &&
  !PACKAGE_ROOT.split(sep).includes('node_modules') &&
  isInside(PACKAGE_ROOT, process.cwd());

/** The folder that holds out/. */
export const projectFolder = isInClone ? PACKAGE_ROOT : userFolder;
const publicFolder = isInClone ? join(PACKAGE_ROOT, 'public') : userFolder;

export const defaultPaths = {
  timings: join(publicFolder, 'timings.json'),
  savedProps: join(publicFolder, SAVED_FILE),
  video: join(projectFolder, 'out', 'gpu-timing.mp4'),
};

/** Makes a path that the user typed absolute. */
export function resolveUserPath(path: string): string {
  return resolve(userFolder, path);
}

/** Shortens an absolute path to what the user would type. */
export function formatUserPath(path: string): string {
  return isInside(userFolder, path) ? relative(userFolder, path) || '.' : path;
}

export const history = new History(join(projectFolder, 'out', 'history'), formatUserPath);
