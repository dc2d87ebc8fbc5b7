import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/system/package-root';

/** The command as users start it. For the tests of how it starts, and of what it leaves behind. */
export const BIN = join(PACKAGE_ROOT, 'bin/gpu-timing-explainer.js');

/** The same code, which starts in a quarter of the time where bundle-command.ts has run. */
export const COMMAND = BIN;
