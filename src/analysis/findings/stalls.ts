// Runs that take far longer than the rest, and what the CPU does in them.
import { type Compiler, findBusyCompiler, isLargeCpuShare } from '../evidence';
import type { Known } from './known';

const STALLERS = ['gc', 'loader', 'loader-workers'] as const;

/** Where the CPU spends the slow runs or, if its own work sets the pace, the usual ones. */
function listStallCosts({ run, slowTail, pace }: Known) {
  const { usual = [], slow = [] } = run?.cpuLines ?? {};
  return slowTail && slow.length > 0 ? slow : pace === 'host-work' ? usual : [];
}

export function detectCompiling(known: Known) {
  const { run, step } = known;
  const recompiles = step?.recompiles ?? run?.execution?.recompiles;
  const cause: Compiler | undefined = recompiles
    ? 'dynamo'
    : findBusyCompiler(listStallCosts(known), run?.execution);
  const isSearching =
    cause === 'cudnn'
      ? run?.execution?.cudnnBenchmark
      : isLargeCpuShare(listStallCosts(known), (it) => it.under === 'triton-autotune');
  return cause && { cause, isSearching, jitsAnew: cause === 'jax' && run?.execution?.jitsAnew };
}

export function detectSlowTail(known: Known) {
  const { slowTail: tail, clock } = known;
  if (!tail || !clock) return undefined;
  const under = STALLERS.find((name) => isLargeCpuShare(listStallCosts(known), (it) => it.under === name));
  const runs = clock.samples?.length ?? 0;
  return {
    ...tail,
    medianMs: clock.median,
    runs,
    under: detectCompiling(known) ? ('compiler' as const) : under,
  };
}
