import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { History } from '../system/history';
import { PACKAGE_ROOT } from '../system/package-root';

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** `npm run` moves to the package's root, and puts the user's folder in INIT_CWD. Otherwise INIT_CWD may be stale. */
const startedByNpmRun =
  process.env.npm_command?.startsWith('run') && process.env.npm_config_local_prefix === process.cwd();
const userFolder = (startedByNpmRun ? process.env.INIT_CWD : undefined) ?? process.cwd();

/** npm never packs the lockfile, so only a checkout has it. */
export const isInCheckout =
  existsSync(join(PACKAGE_ROOT, 'package-lock.json')) &&
  !PACKAGE_ROOT.split(sep).includes('node_modules') &&
  isInside(PACKAGE_ROOT, process.cwd());

const home = isInCheckout ? PACKAGE_ROOT : userFolder;

export const defaultPaths = {
  timings: isInCheckout ? join(home, 'public', 'timings.json') : join(home, 'timings.json'),
  savedProps: join(home, isInCheckout ? 'public' : '', 'gpu-timing-studio.json'),
  video: join(home, 'out', 'gpu-timing.mp4'),
};

/** A path that the user typed, made absolute. */
export function resolveUserPath(path: string): string {
  return resolve(userFolder, path);
}

/** A path as the user would type it. */
export function formatUserPath(path: string): string {
  return isInside(userFolder, path) ? relative(userFolder, path) || '.' : path;
}

export const history = new History(join(home, 'out', 'history'), formatUserPath);
