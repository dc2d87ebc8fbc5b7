import { sum } from 'd3-array';
import type { Clock, Run } from '../../run';
import { formatDuration, formatNumber } from '../../units';
import type { CureCode } from '../cures';
import type { CpuCost } from '../evidence';
import type { SlowTail } from '../slow-tail';
import { counted, type Finding, finding } from './finding';
import { CULPRIT_SHARE } from './waiting';

const COMPILERS = {
  dynamo: ['torch.compile compiles again', 'dynamic-shapes'],
  triton: ['Triton compiles a kernel again', 'runtime-argument'],
  jax: ['JAX compiles again', 'fixed-shapes'],
  cudnn: ['cuDNN meets new shapes and chooses its algorithms again', 'fixed-shapes'],
} satisfies Record<string, [fact: string, cure: CureCode]>;

export type Compiler = keyof typeof COMPILERS;

export function compilingFinding(compiler: Compiler): Finding {
  const [fact, code] = COMPILERS[compiler];
  return finding('compiling', `${fact} inside the timed calls.`, { code }, compiler);
}

const isMostly = (costs: CpuCost[], holds: (cost: CpuCost) => unknown) =>
  sum(costs.filter(holds), (it) => it.share) >= CULPRIT_SHARE;

/** `costs` are those of the slow runs, or of all runs where the CPU's other work holds up each. */
function compilerOf({ execution = {} }: Run, costs: CpuCost[]): Compiler | undefined {
  if (execution.recompiles) return 'dynamo';
  // cuDNN compiles below Python, where a stack shows only the convolution.
  if (execution.shapesChange && isMostly(costs, (it) => /conv/i.test(it.inside ?? ''))) return 'cudnn';
  return (['dynamo', 'triton', 'jax'] as const).find((name) => isMostly(costs, (it) => it.under === name));
}

function slowTailFinding(tail: SlowTail, { median, samples = [] }: Clock, cure?: CureCode): Finding {
  const period = tail.every ? `, one in every ${tail.every},` : '';
  const fact =
    `${tail.slowRuns} of ${counted(samples.length, 'run')}${period} took about ${formatDuration(tail.slowMs)}, ` +
    `${formatNumber(tail.slowMs / median, undefined, 2)} times the median. The mean is ${formatDuration(tail.meanMs)}, so the rate ` +
    `that is sustained is ${formatNumber(1000 / tail.meanMs)} calls a second, not ${formatNumber(1000 / median)}. ` +
    (tail.where === 'cpu' ? 'The CPU stalls in those runs.' : 'The GPU takes longer in those runs.');
  return finding('slow-tail', fact, cure && { code: cure });
}

const STALL_CURES = { gc: 'freeze-gc', loader: 'loader-workers', 'loader-workers': 'faster-loader' } as const;

/** Runs that take far longer than the rest, and what the CPU does in them. */
export function stallFindings(
  run: Run,
  clock: Clock,
  tail: SlowTail | undefined,
  isHostBound: boolean,
): Finding[] {
  const { usual = [], slow = [] } = run.cpuLines ?? {};
  const costs = tail && slow.length > 0 ? slow : isHostBound ? usual : [];
  const compiler = compilerOf(run, costs);
  const known = Object.entries(STALL_CURES).find(([name]) => isMostly(costs, (it) => it.under === name));
  return [
    ...(tail ? [slowTailFinding(tail, clock, compiler ? undefined : (known?.[1] ?? 'find-stall'))] : []),
    ...(compiler ? [compilingFinding(compiler)] : []),
  ];
}
