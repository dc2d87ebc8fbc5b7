// Times the commands in alternation: against a baseline or another checkout, and on other inputs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { median } from '../../src/recording/statistics';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { LARGE_INPUTS, readMeasurement } from './large-inputs';
import { type Memory, memoryOfTree } from './memory';

const options = new Command('npm run bench --')
  .option('--baseline <command>', 'a command line to compare with; it runs in a temporary folder')
  .option('--against <folder>', 'another checkout, with its packages installed, to compare each command with')
  .option('--default-only', 'leave out the other films and the large measurements')
  .option('--rounds <n>', 'alternations', Number, 5)
  .parse()
  .opts<{ baseline?: string; against?: string; defaultOnly?: boolean; rounds: number }>();

interface Job {
  name: string;
  command: string;
  cwd: string;
}

const COMMAND = 'node bin/gpu-timing-explainer.js';
const OTHER_CHECKOUT = 'the other checkout';
const folder = mkdtempSync(join(tmpdir(), 'bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const output = `--output "${join(folder, 'video.mp4')}"`;

let filesSaved = 0;
function saved(document: object): string {
  const path = join(folder, `${++filesSaved}.json`);
  writeFileSync(path, JSON.stringify(document));
  return path;
}

/** The command here and, with --against, the same one in the other checkout. */
function inEachCheckout(name: string, command: string): Job[] {
  const other = options.against
    ? [{ name: `${name}, ${OTHER_CHECKOUT}`, command, cwd: options.against }]
    : [];
  return [{ name, command, cwd: PACKAGE_ROOT }, ...other];
}

function jobsFor(variant: string, props: object, flags = output): Job[] {
  return inEachCheckout(`render, ${variant}`, `${COMMAND} render ${flags} --props "${saved(props)}"`);
}

const recorded = (stem: string) => saved(readMeasurement(`${stem}.json`));

function otherJobs(): Job[] {
  const sizes = [1, 8, 32, 64, 128, 256, 512];
  return [
    ...Object.entries(LARGE_INPUTS).flatMap(([name, make]) => jobsFor(name, { timings: saved(make()) })),
    ...jobsFor('profile', { film: 'profile', timings: recorded('test/fixtures/models/starved_loader') }),
    ...jobsFor('short profile', { film: 'profile', timings: recorded('examples/gelu') }),
    ...jobsFor('layers and limit', {
      film: 'profile',
      acts: ['layers', 'limit'],
      timings: recorded('test/fixtures/everyday/all_logits'),
    }),
    ...jobsFor('comparison', {
      timings: recorded('examples/tuned'),
      versus: recorded('examples/tuned.versus'),
    }),
    ...jobsFor('ranking', {
      series: ['by_hand', 'flash', 'cudnn'].map((it) => recorded(`examples/attention.${it}`)),
    }),
    ...jobsFor('curve', { series: sizes.map((it) => recorded(`test/fixtures/sweep/resnet50-batch.${it}`)) }),
    ...jobsFor('cards', {
      timings: recorded('examples/cuda_graph'),
      versus: recorded('examples/cuda_graph.versus'),
      acts: ['after', { image: join(PACKAGE_ROOT, 'examples/amdahl.svg'), formula: 'S = 1 / (1 - p)' }],
    }),
    ...jobsFor('vertical', { shape: 'vertical' }),
    ...jobsFor('wide', { shape: 'wide' }),
    ...jobsFor('30 fps', { videoFps: 30 }),
    ...jobsFor('60 fps', { videoFps: 60 }),
    ...jobsFor('GIF', {}, `--output "${join(folder, 'video.gif')}"`),
  ];
}

const TIMED: Job[] = [
  ...(options.baseline ? [{ name: 'baseline', command: options.baseline, cwd: folder }] : []),
  ...inEachCheckout('npx remotion render', `npx remotion render ${output}`),
  ...inEachCheckout('render', `${COMMAND} render ${output}`),
  ...inEachCheckout('report', `${COMMAND} report public/timings.json`),
  ...(options.defaultOnly ? [] : otherJobs()),
];
const WEIGHED = [
  ...TIMED,
  ...(options.defaultOnly ? [] : jobsFor('10 times longer', { slowdown: 10 })),
].filter(({ cwd }) => cwd === PACKAGE_ROOT);

/** Runs a job to its end, and returns the seconds that it took. */
async function run({ name, command, cwd }: Job, sample?: (pid: number) => void): Promise<number> {
  const began = performance.now();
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
for (const job of process.platform === 'linux' ? WEIGHED : []) {
  const peak = (peaks[job.name] = { pssMiB: 0, rssMiB: 0 });
  await run(job, (pid) => {
    const now = memoryOfTree(pid);
    for (const kind of ['pssMiB', 'rssMiB'] as const)
      peak[kind] = Math.max(peak[kind], Math.round(now[kind]));
  });
}

// The other checkout gets a run of its own to warm its caches.
for (const job of TIMED.filter(({ cwd }) => cwd === options.against).slice(0, 2)) await run(job);

const rounds: Record<string, number>[] = [];
while (rounds.length < options.rounds) {
  const round: Record<string, number> = {};
  // Every other round runs backwards, so that the machine's drift favours no job.
  for (const job of rounds.length % 2 === 0 ? TIMED : TIMED.toReversed()) round[job.name] = await run(job);
  rounds.push(round);
}

function medianOf(value: (round: Record<string, number>) => number): number {
  return Number(median(rounds.map(value)).toFixed(2));
}

function row(name: string) {
  const ratioTo = (other: string) => medianOf((round) => (round[name] ?? NaN) / (round[other] ?? NaN));
  return {
    seconds: medianOf((round) => round[name] ?? NaN),
    ...(options.baseline && { 'to the baseline': ratioTo('baseline') }),
    ...(options.against && { [`to ${OTHER_CHECKOUT}`]: ratioTo(`${name}, ${OTHER_CHECKOUT}`) }),
  };
}

if (rounds.length > 0) {
  console.log(`Medians of ${rounds.length} alternations, on ${availableParallelism()} cores:`);
  console.table(
    Object.fromEntries(
      TIMED.filter(({ cwd }) => cwd !== options.against).map(({ name }) => [name, row(name)]),
    ),
  );
}
console.log(
  process.platform === 'linux' ? 'Peak memory over all processes:' : 'Memory is measured on Linux only.',
);
console.table(peaks);
