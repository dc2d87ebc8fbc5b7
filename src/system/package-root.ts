import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that holds this product's package.json. */
export const PACKAGE_ROOT = resolve(fileURLToPath(new URL('../..', import.meta.url)));
