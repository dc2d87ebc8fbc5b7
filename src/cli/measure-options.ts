// The flags that `measure` and `regenerate` share, and the plan that they make.
import { type Command, Option } from 'commander';
import { distinct } from '../common/collections';
import { UsageError } from '../common/errors';
import { MAX_SAMPLES } from '../recording/file/limits';
import type { ProbeOptions, ProbeKind } from '../probe/options';
import { BUILT_IN_WORKLOADS, CACHE_STATES, DEFAULTS, MAX_MATMUL_SIZE, MAX_SPIN_MS } from '../probe/options';
import type { MeasurePlan } from '../probe/runner';
import { parseNonEmpty, createNumberParser, createTextParser, createCountParser } from './flag-parsers';
import { history, resolveUserPath } from './paths';

type WithDefaults = 'device' | 'cache' | 'warmup' | 'budget';

export interface MeasureOptions
  extends Pick<ProbeOptions, WithDefaults>, Partial<Omit<ProbeOptions, WithDefaults | 'size'>> {
  source: ProbeKind;
  size?: number[];
  python?: string;
  ssh?: string;
  remoteDir?: string;
  saveTrace?: string;
}

const FILE_WORKLOAD = /\.py:[\p{ID_Start}_]\p{ID_Continue}*$/u;

const count = createNumberParser((it) => Number.isInteger(it) && it >= 0, 'a whole number, 0 or more');
const positive = createNumberParser((it) => it > 0, 'a number above 0');
const seconds = createNumberParser((it) => it >= 0, 'a number of seconds, 0 or more');
const sizes = (text: string, earlier: number[] = []) => distinct(earlier, text.split(',').map(positive));
const host = createTextParser(
  /^[^\s-]\S*$/,
  'It must be a host, user@host or ssh://user@host:port. Options go in ~/.ssh/config.',
);

export function addMeasureOptions(command: Command): Command {
  const { samples, pairedSamples, warmup, warmupTime, budget, trialTime } = DEFAULTS;
  const source = new Option('--source <probe>', 'PyTorch, or the CUDA driver API with no Python');
  const cache = new Option('--cache <state>', "cold flushes the GPU's L2 cache before each run");
  const noSource = new Option('--no-source', 'keep the text of your lines out of the file');
  noSource.negate = false; // It is a flag of its own, not the opposite of --source.
  return command
    .addOption(source.choices(Object.keys(BUILT_IN_WORKLOADS)).default('torch'))
    .option(
      '--workload <name>',
      'torch: linear (default), conv or FILE.py:FUNCTION; driver: matmul (default) or spin',
    )
    .option('--name <text>', 'what the video calls the workload', parseNonEmpty)
    .option(
      '--versus <file.py:function>',
      'a second workload, timed in alternation; writes NAME.versus.json',
      parseNonEmpty,
    )
    .option('--versus-name <text>', 'what the video calls that one', parseNonEmpty)
    .option('--tune', 'try the cures that can apply; writes NAME.versus.json if one wins')
    .option('--cures <list>', 'try only these, such as tf32,bf16,channels-last,graph,compile', parseNonEmpty)
    .option('--trial-time <seconds>', `time limit of one trial (default: ${trialTime})`, positive)
    .option(
      '--size <n...>',
      "linear's width, conv's batch, matmul's side, spin's ms, or your function's argument",
      sizes,
    )
    .option('--device <index>', 'which GPU', count, 0)
    .addOption(cache.choices(CACHE_STATES).default('warm'))
    .option(
      '--samples <n>',
      `timed runs (default: ${samples}, or ${pairedSamples} with --versus)`,
      createCountParser(MAX_SAMPLES),
    )
    .option('--warmup <n>', 'least number of warm-up runs', count, warmup)
    .option(
      '--warmup-time <seconds>',
      `least warm-up time (default: ${warmupTime}, or 0 with --warmup 0)`,
      seconds,
    )
    .option(
      '--budget <seconds>',
      'time for the warm-up and the timed runs; cuts them short',
      positive,
      budget,
    )
    .option('--python <path>', 'the Python that has PyTorch (default: the one on PATH)', parseNonEmpty)
    .option('--ssh <host>', "measure there; --python and --workload are then the server's", host)
    .option('--remote-dir <folder>', 'the working folder on the server', parseNonEmpty)
    .addOption(noSource)
    .option('--save-trace <file>', 'keep the torch.profiler trace (.json or .json.gz)', parseNonEmpty)
    .option('--nsight', "bracket the timed runs with the CUDA profiler's start and stop");
}

function checkWorkload(flag: string, source: ProbeKind, workload: string): void {
  const has = (probe: ProbeKind) => BUILT_IN_WORKLOADS[probe].some((name) => name === workload);
  if (has(source) || (source === 'torch' && FILE_WORKLOAD.test(workload))) return;
  const other = source === 'torch' ? 'driver' : 'torch';
  const choices = [...BUILT_IN_WORKLOADS[source], ...(source === 'torch' ? ['FILE.py:FUNCTION'] : [])];
  const hint = has(other) || FILE_WORKLOAD.test(workload) ? ` That one needs --source ${other}.` : '';
  throw new UsageError(`${flag} must be ${choices.join(' or ')}, not "${workload}".${hint}`);
}

function checkSize(workload: string, size: number): void {
  if (workload === 'spin' && (size < 0.001 || size > MAX_SPIN_MS))
    throw new UsageError(`--size of a spin must be from 0.001 to ${MAX_SPIN_MS} ms.`);
  if (workload !== 'spin' && size % 1) throw new UsageError(`--size must be a whole number, not ${size}.`);
  if (workload === 'matmul' && size > MAX_MATMUL_SIZE)
    throw new UsageError(`--size of the driver's matmul must be at most ${MAX_MATMUL_SIZE}.`);
}

function checkCombination(options: MeasureOptions): void {
  const { source, python, ssh, remoteDir, saveTrace, versus, tune, nsight } = options;
  const torchOnly = { python, ssh, 'remote-dir': remoteDir, 'save-trace': saveTrace, versus, tune };
  const ofTorch = Object.entries(torchOnly).find(([, value]) => value)?.[0];
  const clashesWithTune = tune && (versus ?? saveTrace ?? nsight);
  const fault = [
    source === 'driver' && ofTorch && `--${ofTorch} works with --source torch only.`,
    options.versusName && !versus && '--versus-name needs --versus.',
    options.cures && !tune && '--cures needs --tune.',
    options.trialTime && !tune && '--trial-time needs --tune.',
    clashesWithTune && '--tune makes its own pair, so it takes no --versus, --save-trace or --nsight.',
    remoteDir && !ssh && '--remote-dir needs --ssh.',
    saveTrace && nsight && '--save-trace cannot be used with --nsight: CUDA serves one profiler at a time.',
  ].find((it) => typeof it === 'string');
  if (fault) throw new UsageError(fault);
}

/** Checks the options together, and resolves the paths that belong to this machine. */
export function buildMeasurePlan(outputPath: string, options: MeasureOptions): MeasurePlan {
  const { source, name, device, warmup, budget, cache, noSource, python, ssh, size: sizes = [] } = options;
  const { versus, versusName, tune, cures, trialTime, nsight = false } = options;
  const workload = options.workload ?? BUILT_IN_WORKLOADS[source][0];
  checkCombination(options);
  checkWorkload('--workload', source, workload);
  if (versus) checkWorkload('--versus', source, versus);
  for (const size of sizes) checkSize(workload, size);
  const warmupTime = options.warmupTime ?? (warmup === 0 ? 0 : DEFAULTS.warmupTime);
  const samples = options.samples ?? (versus ? DEFAULTS.pairedSamples : DEFAULTS.samples);
  const work = { workload, name, versus, versusName, tune, cures, trialTime };
  const timing = { device, samples, warmup, warmupTime, budget, cache, nsight, noSource };
  const place = ssh
    ? { host: ssh, python, folder: options.remoteDir }
    : {
        python: python && /[\\/]/.test(python) ? resolveUserPath(python) : python,
        folder: resolveUserPath('.'),
      };
  const tracePath = options.saveTrace && resolveUserPath(options.saveTrace);
  return { source, options: { ...work, ...timing }, sizes, place, outputPath, tracePath, history };
}
