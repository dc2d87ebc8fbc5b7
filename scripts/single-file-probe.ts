// Saves the single file of the Python probe, which people copy to a machine that has no Node.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packProbe } from '../src/probe/torch/single-file';
import { PACKAGE_ROOT } from '../src/system/package-root';

writeFileSync(join(PACKAGE_ROOT, 'src/probe/torch/gpu_timing_probe.py'), packProbe());
