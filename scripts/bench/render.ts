// Times the two render commands against Remotion's floor and a baseline, in alternation.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { median } from '../../src/measurement/analysis/statistics';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { type Memory, memoryOfTree } from './memory';

const options = new Command('npm run bench --')
  .option('--baseline <command>', 'a command line to compare with; it runs in a temporary folder')
  .option('--rounds <n>', 'alternations', Number, 5)
  .parse()
  .opts<{ baseline?: string; rounds: number }>();

const folder = mkdtempSync(join(tmpdir(), 'bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const output = `--output "${join(folder, 'video.mp4')}"`;

const TIMED: Record<string, string> = {
  ...(options.baseline && { baseline: options.baseline }),
  empty: `npx remotion render scripts/bench/empty.tsx ${output}`,
  'npx remotion render': `npx remotion render ${output}`,
  'npm run render': `npm run render -- ${output}`,
};
const WEIGHED = {
  ...TIMED,
  'npx remotion render, 4 times longer': `npx remotion render ${output} --props=scripts/bench/long.json`,
  'npm run render, 4 times longer': `npm run render -- ${output} --props scripts/bench/long.json`,
};

/** Runs a command to its end, and returns the seconds that it took. */
async function run(name: string, command: string, sample?: (pid: number) => void): Promise<number> {
  const began = performance.now();
  const cwd = name === 'baseline' ? folder : PACKAGE_ROOT;
  const child = spawn(command, { shell: true, cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  let complaints = '';
  child.stderr.on('data', (text: Buffer) => (complaints += text.toString()));
  const sampling = setInterval(() => child.pid && sample?.(child.pid), 200);
  await once(child, 'close');
  clearInterval(sampling);
  if (child.exitCode !== 0) throw new Error(`${command} failed:\n${complaints}`);
  const seconds = (performance.now() - began) / 1000;
  console.error(`${name}: ${seconds.toFixed(1)} s`);
  return seconds;
}

// Sampling memory costs time, so it has a pass of its own, which also warms the caches.
const peaks: Record<string, Memory> = {};
for (const [name, command] of process.platform === 'linux' ? Object.entries(WEIGHED) : []) {
  const peak = (peaks[name] = { pssMiB: 0, rssMiB: 0 });
  await run(name, command, (pid) => {
    const now = memoryOfTree(pid);
    for (const kind of ['pssMiB', 'rssMiB'] as const)
      peak[kind] = Math.max(peak[kind], Math.round(now[kind]));
  });
}

const rounds: Record<string, number>[] = [];
while (rounds.length < options.rounds) {
  const round: Record<string, number> = {};
  for (const [name, command] of Object.entries(TIMED)) round[name] = await run(name, command);
  rounds.push(round);
}

function medianOf(value: (round: Record<string, number>) => number): number {
  return Number(median(rounds.map(value)).toFixed(2));
}

function row(name: string) {
  const ratioTo = (other: string) => medianOf((round) => (round[name] ?? NaN) / (round[other] ?? NaN));
  return {
    seconds: medianOf((round) => round[name] ?? NaN),
    ...(options.baseline && { 'to baseline': ratioTo('baseline') }),
    'to empty': ratioTo('empty'),
  };
}

if (rounds.length > 0) {
  console.log(`Medians of ${rounds.length} alternations, on ${availableParallelism()} cores:`);
  console.table(Object.fromEntries(Object.keys(TIMED).map((name) => [name, row(name)])));
}
console.log(
  process.platform === 'linux' ? 'Peak memory over all processes:' : 'Memory is measured on Linux only.',
);
console.table(peaks);
