// Times the two render commands against a baseline, and on large measurements, in alternation.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { median } from '../../src/measurement/analysis/statistics';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { LARGE_INPUTS } from './large-inputs';
import { type Memory, memoryOfTree } from './memory';

const options = new Command('npm run bench --')
  .option('--baseline <command>', 'a command line to compare with; it runs in a temporary folder')
  .option('--rounds <n>', 'alternations', Number, 5)
  .parse()
  .opts<{ baseline?: string; rounds: number }>();

const [STOCK, OWN] = ['npx remotion render', 'npm run render'];
const folder = mkdtempSync(join(tmpdir(), 'bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const output = `--output "${join(folder, 'video.mp4')}"`;

const publicCopy = join(folder, 'public');
cpSync(join(PACKAGE_ROOT, 'public'), publicCopy, { recursive: true });

/** Both commands with these props. A measurement goes under a copy of public/, where a user would put it. */
function commandsFor(variant: string, props: object, measurement?: object): Record<string, string> {
  const stem = variant.replace(/\W/g, '');
  const propsFile = join(publicCopy, `${stem}.props.json`);
  writeFileSync(propsFile, JSON.stringify({ ...props, ...(measurement && { timings: `${stem}.json` }) }));
  if (measurement) writeFileSync(join(publicCopy, `${stem}.json`), JSON.stringify(measurement));
  return {
    [`${STOCK}, ${variant}`]: `${STOCK} ${output} --props="${propsFile}" --public-dir="${publicCopy}"`,
    [`${OWN}, ${variant}`]: `${OWN} -- ${output} --props "${propsFile}"`,
  };
}

const TIMED: Record<string, string> = {
  ...(options.baseline && { baseline: options.baseline }),
  [STOCK]: `${STOCK} ${output}`,
  [OWN]: `${OWN} -- ${output}`,
  ...Object.fromEntries(
    Object.entries(LARGE_INPUTS).flatMap(([name, make]) => Object.entries(commandsFor(name, {}, make()))),
  ),
};
const WEIGHED = { ...TIMED, ...commandsFor('4 times longer', { slowdown: 4 }) };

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
    'to the default video': ratioTo(name.split(',')[0] ?? name),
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
