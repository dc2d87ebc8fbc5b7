import { existsSync } from 'node:fs';
import { locateBuild } from './sources.js';

/** A package comes with its build. A clone gets a new one whenever its sources have changed. */
export async function obtainBuild() {
  const folder = locateBuild();
  return existsSync(folder) ? folder : (await import('./build.js')).buildCommands();
}
