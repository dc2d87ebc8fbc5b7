// Finds this package's own folder, which holds its package.json, fonts and examples.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This works in the build too, because dist/HASH/ lies as deep in the package as src/system/ does. */
export const PACKAGE_ROOT = resolve(fileURLToPath(new URL('../..', import.meta.url)));
