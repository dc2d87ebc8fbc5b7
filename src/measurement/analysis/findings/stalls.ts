// Runs that take far longer than the rest, and what the CPU does in them.
import { type Compiler, compilerIn, isMostly } from '../evidence';
import type { Known } from './known';

const STALLERS = ['gc', 'loader', 'loader-workers'] as const;

/** Where the CPU spends the slow runs or, if its own work sets the pace, the usual ones. */
function stallCostsOf({ run, slowTail, pace }: Known) {
  const { usual = [], slow = [] } = run?.cpuLines ?? {};
  return slowTail && slow.length > 0 ? slow : pace === 'host-work' ? usual : [];
}

export function compiling(known: Known) {
  const { run, step } = known;
  const recompiles = step?.recompiles ?? run?.execution?.recompiles;
  const cause: Compiler | undefined = recompiles ? 'dynamo' : compilerIn(stallCostsOf(known), run?.execution);
  const isSearching =
    cause === 'cudnn'
      ? run?.execution?.cudnnBenchmark
      : isMostly(stallCostsOf(known), (it) => it.under === 'triton-autotune');
  return cause && { cause, isSearching, jitsAnew: cause === 'jax' && run?.execution?.jitsAnew };
}

export function slowTail(known: Known) {
  const { slowTail: tail, clock } = known;
  if (!tail || !clock) return undefined;
  const under = STALLERS.find((name) => isMostly(stallCostsOf(known), (it) => it.under === name));
  const runs = clock.samples?.length ?? 0;
  return { ...tail, medianMs: clock.median, runs, under: compiling(known) ? ('compiler' as const) : under };
}
