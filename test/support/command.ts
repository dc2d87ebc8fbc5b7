import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/system/package-root';

/** The command as users start it. */
export const COMMAND = join(PACKAGE_ROOT, 'bin/gpu-timing-explainer.js');
