// Checks the flags of `measure` and `regenerate` against each other, and turns them into the plan that the probe runs.
import { UsageError } from '../common/errors';
import { BUILT_IN_WORKLOADS, DEFAULTS, MAX_MATMUL_SIZE, MAX_SPIN_MS, type ProbeKind } from '../probe/options';
import type { MeasurePlan } from '../probe/runner';
import type { MeasureOptions } from './measure-options';
import { history, resolveUserPath } from './paths';

/** The end of a workload such as model.py:make. */
const FILE_WORKLOAD = /\.py:[\p{ID_Start}_]\p{ID_Continue}*$/u;

const findGivenFlag = (flags: Record<string, unknown>) => Object.keys(flags).find((flag) => flags[flag]);

function checkWorkload(flag: string, source: ProbeKind, workload: string): void {
  const isBuiltInTo = (probe: ProbeKind) => BUILT_IN_WORKLOADS[probe].some((name) => name === workload);
  const isFile = FILE_WORKLOAD.test(workload);
  if (isBuiltInTo(source) || (source === 'torch' && isFile)) return;
  const otherSource = source === 'torch' ? 'driver' : 'torch';
  const choices = [...BUILT_IN_WORKLOADS[source], ...(source === 'torch' ? ['FILE.py:FUNCTION'] : [])];
  const hint = isBuiltInTo(otherSource) || isFile ? ` That one needs --source ${otherSource}.` : '';
  throw new UsageError(`${flag} must be ${choices.join(' or ')}, not "${workload}".${hint}`);
}

function checkSize(workload: string, size: number): void {
  if (workload === 'spin' && (size < 0.001 || size > MAX_SPIN_MS))
    throw new UsageError(`--size of a spin must be from 0.001 to ${MAX_SPIN_MS} ms.`);
  if (workload !== 'spin' && !Number.isInteger(size))
    throw new UsageError(`--size must be a whole number, not ${size}.`);
  if (workload === 'matmul' && size > MAX_MATMUL_SIZE)
    throw new UsageError(`--size of the driver's matmul must be at most ${MAX_MATMUL_SIZE}.`);
}

function checkCombination(options: MeasureOptions): void {
  const { source, python, ssh, remoteDir, saveTrace, versus, tune, nsight } = options;
  const torchOnly = { python, ssh, 'remote-dir': remoteDir, 'save-trace': saveTrace, versus, tune };
  const torchOnlyFlag = findGivenFlag(torchOnly);
  const clashesWithTune = tune && (versus ?? saveTrace ?? nsight);
  const fault = [
    source === 'driver' && torchOnlyFlag && `--${torchOnlyFlag} works with --source torch only.`,
    options.versusName && !versus && '--versus-name needs --versus.',
    options.cures && !tune && '--cures needs --tune.',
    options.trialTime && !tune && '--trial-time needs --tune.',
    options.jobs && !tune && '--jobs needs --tune.',
    clashesWithTune && '--tune makes its own pair, so it takes no --versus, --save-trace or --nsight.',
    remoteDir && !ssh && '--remote-dir needs --ssh.',
    saveTrace && nsight && '--save-trace cannot be used with --nsight: CUDA serves one profiler at a time.',
  ].find((it) => typeof it === 'string');
  if (fault) throw new UsageError(fault);
}

function checkScriptFlags(options: MeasureOptions, hasScript: boolean): void {
  const { source, tune, versus, workload, size, cache, nsight, step, wait } = options;
  const forScript = findGivenFlag({ step, wait });
  const forFunction = findGivenFlag({
    tune,
    versus,
    workload,
    size,
    nsight,
    'cache cold': cache === 'cold',
    'source driver': source === 'driver',
  });
  if (!hasScript && forScript)
    throw new UsageError(`--${forScript} needs a script, as in: measure --step train.py:42 train.py`);
  if (hasScript && forFunction)
    throw new UsageError(
      `--${forFunction} does not work on a script. Move the set-up into a make() that returns one step as a function, ` +
        'and give --workload FILE.py:make in place of the script. docs/measuring.md has an example.',
    );
}

/** With --ssh, the paths of Python and of the workload belong to the server, so they are passed on as typed. */
export function buildMeasurePlan(
  outputPath: string,
  options: MeasureOptions,
  scriptCommand: string[] = [],
): MeasurePlan {
  const { source, name, device, warmup, budget, cache, noSource, python, ssh, size: sizes = [] } = options;
  const { versus, versusName, tune, cures, trialTime, jobs, step, wait, nsight = false } = options;
  const script = scriptCommand.length > 0 ? scriptCommand : undefined;
  checkScriptFlags(options, script !== undefined);
  const workload = options.workload ?? BUILT_IN_WORKLOADS[source][0];
  checkCombination(options);
  checkWorkload('--workload', source, workload);
  if (versus) checkWorkload('--versus', source, versus);
  for (const size of sizes) checkSize(workload, size);
  const warmupTime = options.warmupTime ?? (warmup === 0 ? 0 : DEFAULTS.warmupTime);
  const work = { workload, name, versus, versusName, tune, cures, trialTime, jobs, script, step, wait };
  const timing = { device, samples: options.samples, warmup, warmupTime, budget, cache, nsight, noSource };
  // A bare name, such as python3, is looked up on PATH.
  const localPython = python && /[\\/]/.test(python) ? resolveUserPath(python) : python;
  const place = ssh
    ? { host: ssh, python, folder: options.remoteDir }
    : { python: localPython, folder: resolveUserPath('.') };
  const tracePath = options.saveTrace && resolveUserPath(options.saveTrace);
  return { source, options: { ...work, ...timing }, sizes, place, outputPath, tracePath, history };
}
