// Finds the built commands. A package comes with its build, and a clone builds again whenever its sources change.
import { existsSync } from 'node:fs';
import { locateBuild } from './sources.js';

export async function obtainBuild() {
  const folder = locateBuild();
  if (existsSync(folder)) return folder;
  const { buildCommands } = await import('./build.js');
  return buildCommands();
}
