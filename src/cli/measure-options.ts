import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../common/errors';
import {
  BUILT_IN_WORKLOADS,
  CACHE_STATES,
  DEFAULTS,
  MAX_MATMUL_SIZE,
  MAX_SPIN_MS,
  type ProbeOptions,
  type Source,
} from '../probe/options';
import type { Plan } from '../probe/runner';
import { history, typedPath } from './paths';
import { MAX_SAMPLES } from '../measurement/formats/limits';

type WithDefaults = 'device' | 'cache' | 'warmup' | 'budget';

export interface MeasureOptions
  extends Pick<ProbeOptions, WithDefaults>, Partial<Omit<ProbeOptions, WithDefaults | 'size'>> {
  source: Source;
  size?: number[];
  python?: string;
  ssh?: string;
  remoteDir?: string;
  saveTrace?: string;
}

const TORCH_ONLY = {
  python: '--python',
  ssh: '--ssh',
  remoteDir: '--remote-dir',
  saveTrace: '--save-trace',
  versus: '--versus',
  tune: '--tune',
};
const FILE_WORKLOAD = /\.py:[\p{ID_Start}_]\p{ID_Continue}*$/u;

export function numberThat(holds: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER && holds(value)) return value;
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}

const count = numberThat((it) => Number.isInteger(it) && it >= 0, 'a whole number, 0 or more');
const positive = numberThat((it) => it > 0, 'a number above 0');
const seconds = numberThat((it) => it >= 0, 'a number of seconds, 0 or more');
const sampleCount = numberThat(
  (it) => Number.isInteger(it) && it >= 1 && it <= MAX_SAMPLES,
  `a whole number from 1 to ${MAX_SAMPLES}`,
);

function sizes(text: string, earlier: number[] = []): number[] {
  return [...new Set([...earlier, ...text.split(',').map(positive)])];
}

export function filled(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

function host(text: string): string {
  if (/^[^\s-]\S*$/.test(text)) return text;
  throw new InvalidArgumentError(
    'It must be a host, user@host or ssh://user@host:port. Options go in ~/.ssh/config.',
  );
}

export function addMeasureOptions(command: Command): Command {
  const source = new Option('--source <probe>', 'PyTorch, or the CUDA driver API with no Python');
  const noSource = new Option('--no-source', 'keep the text of your lines out of the file');
  noSource.negate = false; // It is a flag of its own, not the opposite of --source.
  return command
    .addOption(source.choices(Object.keys(BUILT_IN_WORKLOADS)).default('torch'))
    .option(
      '--workload <name>',
      'torch: linear (default), conv or FILE.py:FUNCTION; driver: matmul (default) or spin',
    )
    .option('--name <text>', 'what the video calls the workload', filled)
    .option(
      '--versus <file.py:function>',
      'a second workload, timed in alternation; writes NAME.versus.json',
      filled,
    )
    .option('--versus-name <text>', 'what the video calls that one', filled)
    .option('--tune', 'try the cures that can apply; writes NAME.versus.json if one wins')
    .option('--cures <list>', 'try only these, such as tf32,bf16,channels-last,graph,compile', filled)
    .option('--trial-time <seconds>', `time limit of one trial (default: ${DEFAULTS.trialTime})`, positive)
    .option(
      '--size <n...>',
      "linear's width, conv's batch, matmul's side, spin's ms, or your function's argument",
      sizes,
    )
    .option('--device <index>', 'which GPU', count, 0)
    .addOption(
      new Option('--cache <state>', "cold flushes the GPU's L2 cache before each run")
        .choices(CACHE_STATES)
        .default('warm'),
    )
    .option(
      '--samples <n>',
      `timed runs (default: ${DEFAULTS.samples}, or ${DEFAULTS.pairedSamples} with --versus)`,
      sampleCount,
    )
    .option('--warmup <n>', 'least number of warm-up runs', count, DEFAULTS.warmup)
    .option(
      '--warmup-time <seconds>',
      `least warm-up time (default: ${DEFAULTS.warmupTime}, or 0 with --warmup 0)`,
      seconds,
    )
    .option(
      '--budget <seconds>',
      'time for the warm-up and the timed runs; cuts them short',
      positive,
      DEFAULTS.budget,
    )
    .option('--python <path>', 'the Python that has PyTorch (default: the one on PATH)', filled)
    .option('--ssh <host>', "measure there; --python and --workload are then the server's", host)
    .option('--remote-dir <folder>', 'the working folder on the server', filled)
    .addOption(noSource)
    .option('--save-trace <file>', 'keep the torch.profiler trace (.json or .json.gz)', filled)
    .option('--nsight', "bracket the timed runs with the CUDA profiler's start and stop");
}

function checkWorkload(flag: string, source: Source, workload: string): void {
  const has = (probe: Source) => BUILT_IN_WORKLOADS[probe].some((name) => name === workload);
  if (has(source) || (source === 'torch' && FILE_WORKLOAD.test(workload))) return;
  const other = source === 'torch' ? 'driver' : 'torch';
  const choices = [...BUILT_IN_WORKLOADS[source], ...(source === 'torch' ? ['FILE.py:FUNCTION'] : [])];
  const hint = has(other) || FILE_WORKLOAD.test(workload) ? ` That one needs --source ${other}.` : '';
  throw new UsageError(`${flag} must be ${choices.join(' or ')}, not "${workload}".${hint}`);
}

function checkSize(workload: string, size: number): void {
  if (workload === 'spin') {
    if (size < 0.001 || size > MAX_SPIN_MS)
      throw new UsageError(`--size of a spin must be from 0.001 to ${MAX_SPIN_MS} ms.`);
  } else if (!Number.isInteger(size)) throw new UsageError(`--size must be a whole number, not ${size}.`);
  else if (workload === 'matmul' && size > MAX_MATMUL_SIZE) {
    throw new UsageError(`--size of the driver's matmul must be at most ${MAX_MATMUL_SIZE}.`);
  }
}

function checkCombination(options: MeasureOptions): void {
  for (const [key, flag] of Object.entries(TORCH_ONLY)) {
    if (options.source === 'driver' && options[key as keyof MeasureOptions] !== undefined) {
      throw new UsageError(`${flag} works with --source torch only.`);
    }
  }
  if (options.versusName && !options.versus) throw new UsageError('--versus-name needs --versus.');
  if ((options.cures ?? options.trialTime) && !options.tune)
    throw new UsageError(`${options.cures ? '--cures' : '--trial-time'} needs --tune.`);
  if (options.tune && (options.versus ?? options.saveTrace ?? options.nsight))
    throw new UsageError('--tune makes its own pair, so it takes no --versus, --save-trace or --nsight.');
  if (options.remoteDir && !options.ssh) throw new UsageError('--remote-dir needs --ssh.');
  if (options.saveTrace && options.nsight) {
    throw new UsageError('--save-trace cannot be used with --nsight: CUDA serves one profiler at a time.');
  }
}

/** Checks the options together, and resolves the paths that belong to this machine. */
export function planOf(outputPath: string, options: MeasureOptions): Plan {
  const { source, name, device, warmup, budget, cache, noSource, python, ssh, size: sizes = [] } = options;
  const { versus, versusName, tune, cures, trialTime, nsight = false } = options;
  const workload = options.workload ?? BUILT_IN_WORKLOADS[source][0];
  checkCombination(options);
  checkWorkload('--workload', source, workload);
  if (versus) checkWorkload('--versus', source, versus);
  for (const size of sizes) checkSize(workload, size);
  const warmupTime = options.warmupTime ?? (warmup === 0 ? 0 : DEFAULTS.warmupTime);
  const samples = options.samples ?? (versus ? DEFAULTS.pairedSamples : DEFAULTS.samples);

  return {
    source,
    options: {
      workload,
      name,
      device,
      samples,
      warmup,
      warmupTime,
      budget,
      nsight,
      noSource,
      cache,
      versus,
      versusName,
      ...(tune && { tune, cures, trialTime }),
    },
    sizes,
    place: ssh
      ? { host: ssh, python, folder: options.remoteDir }
      : { python: python && /[\\/]/.test(python) ? typedPath(python) : python, folder: typedPath('.') },
    outputPath,
    tracePath: options.saveTrace && typedPath(options.saveTrace),
    history,
  };
}
