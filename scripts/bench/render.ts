// Times the two render commands in alternation: against a baseline or another checkout, and on other inputs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { median } from '../../src/measurement/analysis/statistics';
import { runFf } from '../../src/render/remotion-internals';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { LARGE_INPUTS, readMeasurement } from './large-inputs';
import { type Memory, memoryOfTree } from './memory';

const options = new Command('npm run bench --')
  .option('--baseline <command>', 'a command line to compare with; it runs in a temporary folder')
  .option(
    '--against <folder>',
    'another checkout, with its packages installed, to compare the default video with',
  )
  .option('--default-only', 'leave out the other films and the large measurements')
  .option('--rounds <n>', 'alternations', Number, 5)
  .parse()
  .opts<{ baseline?: string; against?: string; defaultOnly?: boolean; rounds: number }>();

interface Job {
  name: string;
  command: string;
  cwd: string;
}

const [STOCK, OWN] = ['npx remotion render', 'npm run render'];
const OTHER_CHECKOUT = 'the other checkout';
const folder = mkdtempSync(join(tmpdir(), 'bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const video = join(folder, 'video.mp4');
const output = `--output "${video}"`;

const publicCopy = join(folder, 'public');
cpSync(join(PACKAGE_ROOT, 'public'), publicCopy, { recursive: true });

let filesSaved = 0;
/** Saves it under a copy of public/, where a user would put it, and returns its name there. */
function saved(document: object): string {
  const name = `${++filesSaved}.json`;
  writeFileSync(join(publicCopy, name), JSON.stringify(document));
  return name;
}

function jobsFor(variant: string, props: object): Job[] {
  const propsFile = join(publicCopy, saved(props));
  return Object.entries({
    [STOCK]: `${STOCK} ${output} --props="${propsFile}" --public-dir="${publicCopy}"`,
    [OWN]: `${OWN} -- ${output} --props "${propsFile}"`,
  }).map(([tool, command]) => ({ name: `${tool}, ${variant}`, command, cwd: PACKAGE_ROOT }));
}

function defaultJobs(name: string, command: string): Job[] {
  const other = options.against
    ? [{ name: `${name}, ${OTHER_CHECKOUT}`, command, cwd: options.against }]
    : [];
  return [{ name, command, cwd: PACKAGE_ROOT }, ...other];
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
  ];
}

const TIMED: Job[] = [
  ...(options.baseline ? [{ name: 'baseline', command: options.baseline, cwd: folder }] : []),
  ...defaultJobs(STOCK, `${STOCK} ${output}`),
  ...defaultJobs(OWN, `${OWN} -- ${output}`),
  ...(options.defaultOnly ? [] : otherJobs()),
];
const WEIGHED = [...TIMED, ...(options.defaultOnly ? [] : jobsFor('4 times longer', { slowdown: 4 }))];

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

async function videoSeconds(): Promise<number> {
  const { stdout } = await runFf('ffprobe', ['-show_entries', 'format=duration', '-of', 'csv=p=0', video]);
  return Number(stdout);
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

const rounds: Record<string, number>[] = [];
const lengths: Record<string, number> = {};
while (rounds.length < options.rounds) {
  const round: Record<string, number> = {};
  // Every other round runs backwards, so that the machine's drift favours no job.
  for (const job of rounds.length % 2 === 0 ? TIMED : TIMED.toReversed()) {
    round[job.name] = await run(job);
    if (job.name !== 'baseline') lengths[job.name] = await videoSeconds();
  }
  rounds.push(round);
}

function medianOf(value: (round: Record<string, number>) => number): number {
  return Number(median(rounds.map(value)).toFixed(2));
}

function row(name: string) {
  const ratioTo = (other: string, scale = 1) =>
    medianOf((round) => (scale * (round[name] ?? NaN)) / (round[other] ?? NaN));
  const [tool = name] = name.split(',');
  const [length, defaultLength = NaN] = [lengths[name], lengths[tool]];
  return {
    seconds: medianOf((round) => round[name] ?? NaN),
    ...(options.baseline && { 'to the baseline': ratioTo('baseline') }),
    ...(length && {
      'video, seconds': length,
      'to the default, per second of video': ratioTo(tool, defaultLength / length),
    }),
    ...(`${name}, ${OTHER_CHECKOUT}` in lengths && {
      [`to ${OTHER_CHECKOUT}`]: ratioTo(`${name}, ${OTHER_CHECKOUT}`),
    }),
  };
}

if (rounds.length > 0) {
  console.log(`Medians of ${rounds.length} alternations, on ${availableParallelism()} cores:`);
  console.table(Object.fromEntries(TIMED.map(({ name }) => [name, row(name)])));
}
console.log(
  process.platform === 'linux' ? 'Peak memory over all processes:' : 'Memory is measured on Linux only.',
);
console.table(peaks);
