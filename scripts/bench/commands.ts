// Times `report` and both ways to render, on each film and on large inputs. The jobs take turns with a baseline or
// with another checkout, because only ratios from one run can be compared.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { median } from '../../src/recording/statistics';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { COMMAND, type Job, runJob, scratchFolder } from './jobs';
import { LARGE_INPUTS, readMeasurement } from './large-inputs';

const options = new Command('npm run bench --')
  .option('--baseline <command>', 'a command line to compare with; it runs in a temporary folder')
  .option('--against <folder>', 'another checkout, with its packages installed, to compare each job with')
  .option('--only <pattern>', 'keep only the jobs whose name matches', (it) => new RegExp(it), /./)
  .option('--rounds <n>', 'how often each job is timed', Number, 3)
  .parse()
  .opts<{ baseline?: string; against?: string; only: RegExp; rounds: number }>();

const REPORT_FORMATS = { text: '', JSON: '--json', page: `--html "${join(scratchFolder, 'page.html')}"` };

/** A browser can read only Remotion's public folder, so this folder of inputs takes its place. */
const inputFolder = join(scratchFolder, 'inputs');
mkdirSync(inputFolder);

let filesSaved = 0;
/** Returns the file's name in the folder of inputs. */
function save(document: object): string {
  const name = `${++filesSaved}.json`;
  writeFileSync(join(inputFolder, name), JSON.stringify(document));
  return name;
}

const example = (name: string) => save(readMeasurement(`examples/${name}.json`));
const fixture = (name: string) => save(readMeasurement(`test/fixtures/${name}.json`));
const LARGE = Object.entries(LARGE_INPUTS).map(([name, make]) => [name, save(make())] as const);
const timings = save(readMeasurement('public/timings.json'));

const FILMS = {
  explainer: {},
  profile: { film: 'profile', timings: example('script') },
  comparison: { timings: example('tuned'), versus: example('tuned.versus') },
  ranking: { series: ['by_hand', 'flash', 'cudnn'].map((it) => example(`attention.${it}`)) },
  curve: { series: [1, 8, 32, 64, 128, 256, 512].map((it) => fixture(`sweep/resnet50-batch.${it}`)) },
  ...Object.fromEntries(LARGE.map(([name, file]) => [name, { timings: file }])),
};
const VARIANTS = {
  'a card with a plot and a formula': {
    acts: ['timer', { image: join(PACKAGE_ROOT, 'examples/amdahl.svg'), formula: 'S = 1 / (1 - p)' }],
  },
  vertical: { shape: 'vertical' },
  '60 fps': { videoFps: 60 },
  'ten times as long': { slowdown: 10 },
};

const createJob = (name: string, command: string): Job => ({ name, command, cwd: PACKAGE_ROOT });

function createRenderJob(name: string, command: string, props: object, ending = 'mp4'): Job {
  const output = join(scratchFolder, `video.${ending}`);
  const propsFile = join(inputFolder, save({ timings, ...props }));
  return createJob(name, `${command} --output="${output}" --props="${propsFile}"`);
}

function listReportJobs([name, file]: readonly [string, string]): Job[] {
  return Object.entries(REPORT_FORMATS).map(([format, flags]) =>
    createJob(`report as ${format}, ${name}`, `${COMMAND} report "${join(inputFolder, file)}" ${flags}`),
  );
}

const JOBS = [
  ...[['a script', example('script')] as const, ...LARGE].flatMap(listReportJobs),
  ...Object.entries({ ...FILMS, ...VARIANTS }).map(([name, props]) =>
    createRenderJob(`render, ${name}`, `${COMMAND} render`, props),
  ),
  createRenderJob('render, GIF', `${COMMAND} render`, {}, 'gif'),
  ...Object.entries(FILMS).map(([name, props]) =>
    createRenderJob(
      `npx remotion render, ${name}`,
      `npx remotion render --public-dir="${inputFolder}"`,
      props,
    ),
  ),
].filter(({ name }) => options.only.test(name));

const { baseline, against } = options;
const nameElsewhere = (name: string) => `${name}, in the other checkout`;
const TIMED = [
  ...(baseline ? [{ name: 'baseline', command: baseline, cwd: scratchFolder }] : []),
  ...JOBS.flatMap((job) => [
    job,
    ...(against ? [{ ...job, name: nameElsewhere(job.name), cwd: against }] : []),
  ]),
];

// Sampling memory costs time, so it has a pass of its own, which also warms the caches.
const memoryMiB: Record<string, number | undefined> = {};
for (const job of TIMED) memoryMiB[job.name] = (await runJob(job, { memory: true })).memoryMiB;

const rounds: Record<string, number>[] = [];
while (rounds.length < options.rounds) {
  const round: Record<string, number> = {};
  // Every other round runs backwards, so that the machine's drift favours no job.
  for (const job of rounds.length % 2 === 0 ? TIMED : TIMED.toReversed())
    round[job.name] = (await runJob(job)).seconds;
  rounds.push(round);
}

/** With `other`, the result is a ratio to that job's time in the same round. */
function computeMedian(name: string, other?: string): number {
  const values = rounds.map((round) => (round[name] ?? NaN) / (other ? (round[other] ?? NaN) : 1));
  return Number(median(values).toFixed(2));
}

const describeJob = (name: string) => ({
  seconds: computeMedian(name),
  ...(baseline && { 'to the baseline': computeMedian(name, 'baseline') }),
  ...(against && { 'to the other checkout': computeMedian(name, nameElsewhere(name)) }),
  'memory, MiB': memoryMiB[name],
});

console.log(`Medians of ${rounds.length} rounds, on ${availableParallelism()} cores:`);
const shown = TIMED.filter(({ cwd }) => cwd !== against);
console.table(Object.fromEntries(shown.map(({ name }) => [name, describeJob(name)])));
