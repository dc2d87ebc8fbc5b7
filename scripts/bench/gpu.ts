// Times `measure` of a callable and of a script, and `--tune`, each on a model and on one ten times as deep.
// It needs a GPU and PyTorch. A word after `npm run bench:gpu --` keeps only the jobs whose name has it.
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { COMMAND, type Cost, runJob, scratchFolder } from './jobs';

const MODEL = 'scripts/bench/encoder.py';
const DEPTHS = [3, 30];
const [filter = ''] = process.argv.slice(2);

const measure = `${COMMAND} measure --output "${join(scratchFolder, 'timings.json')}"`;
const atEachDepth = (name: string, toCommand: (depth: number) => string) =>
  DEPTHS.map((depth) => [`${name}, ${depth} layers`, toCommand(depth)] as const);
/** Each trial starts from an empty cache of compiled code, as a user's first one does. */
const withEmptyCache = (depth: number) =>
  `TORCHINDUCTOR_CACHE_DIR="${join(scratchFolder, `cache-${depth}`)}"`;

/** No measurement can be faster than this. */
const START_PYTORCH = `python3 -c "import torch; torch.zeros(1).cuda()"`;
const COMMANDS = [
  ['start PyTorch', START_PYTORCH] as const,
  ['default', measure] as const,
  ...atEachDepth('callable', (depth) => `${measure} --workload ${MODEL}:train --size ${depth}`),
  ...atEachDepth('script', (depth) => `${measure} ${MODEL} ${depth}`),
  ...atEachDepth(
    'tune',
    (depth) => `${withEmptyCache(depth)} ${measure} --workload ${MODEL}:infer --size ${depth} --tune`,
  ),
].filter(([name]) => name.includes(filter));

await runJob({ name: 'warming the disk cache', command: START_PYTORCH, cwd: PACKAGE_ROOT });
const costs: Record<string, Cost> = {};
for (const [name, command] of COMMANDS) {
  const cost = await runJob({ name, command, cwd: PACKAGE_ROOT }, { memory: true, progress: true });
  costs[name] = { ...cost, seconds: Number(cost.seconds.toFixed(1)) };
}
console.table(costs);
