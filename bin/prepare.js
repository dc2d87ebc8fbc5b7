// Builds the commands. npm runs this after an install in a clone, before it packs, and to install from a git URL.
import { readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { obtainBuild } from './obtain-build.js';
import { BUILDS } from './sources.js';

const current = basename(await obtainBuild());
// A tarball takes all of dist/, where a clone also keeps the builds of its earlier sources.
if (process.argv.includes('--for-packing')) {
  for (const name of readdirSync(BUILDS)) {
    if (name !== current) rmSync(join(BUILDS, name), { recursive: true, force: true });
  }
}
