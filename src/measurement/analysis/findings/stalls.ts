import type { Clock, Run } from '../../run';
import { formatDuration, formatNumber } from '../../../common/units';
import type { CureCode } from '../cures';
import { type Compiler, compilerIn, isMostly } from '../evidence';
import type { SlowTail } from '../slow-tail';
import { counted, type Finding, finding } from './finding';

const COMPILERS: Record<Compiler, [fact: string, cure: CureCode]> = {
  dynamo: ['torch.compile compiles again', 'dynamic-shapes'],
  triton: ['Triton compiles a kernel again', 'runtime-argument'],
  jax: ['JAX compiles again', 'fixed-shapes'],
  cudnn: ['cuDNN meets new shapes and chooses its algorithms again', 'fixed-shapes'],
};

export function compilingFinding(compiler: Compiler, isSearching = false): Finding {
  const [fact, code] = COMPILERS[compiler];
  const note = isSearching ? 'Or switch cudnn.benchmark off.' : undefined;
  return finding('compiling', `${fact} inside the timed calls.`, { code, note }, compiler);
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
  const compiler = run.execution?.recompiles ? 'dynamo' : compilerIn(costs, run.execution);
  const isSearching = compiler === 'cudnn' && run.execution?.cudnnBenchmark;
  const known = Object.entries(STALL_CURES).find(([name]) => isMostly(costs, (it) => it.under === name));
  return [
    ...(tail ? [slowTailFinding(tail, clock, compiler ? undefined : (known?.[1] ?? 'find-stall'))] : []),
    ...(compiler ? [compilingFinding(compiler, isSearching)] : []),
  ];
}
