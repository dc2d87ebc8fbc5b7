// The rules for findings about stalls: compiling inside the timed calls, and runs far slower than the rest.
import { findBottleneck } from '../bottleneck';
import type { CallFacts } from '../call-facts';
import { type CpuCost, findBusyCompiler, isLargeCpuShare, listCpuCosts } from '../cpu-costs';
import type { Finding } from './types';

/** Besides a compiler, these are what the probe can recognize on the stack of a slow run. */
const STALL_SOURCES = ['gc', 'loader', 'loader-workers'] as const;

/** Where the CPU spends the slow runs or, if its own work is the bottleneck, the usual ones. */
function listStallCosts(facts: CallFacts): CpuCost[] {
  if (facts.slowTail && facts.slowLines.length > 0) return listCpuCosts(facts.slowLines);
  return !facts.isTrace && findBottleneck(facts) === 'host-work' ? facts.cpuCosts : [];
}

export function detectCompiling(facts: CallFacts): Finding<'compiling'> | undefined {
  const { step, run } = facts;
  const stallCosts = listStallCosts(facts);
  const recompiles = step?.recompiles ?? run?.execution?.recompiles;
  const cause = recompiles ? 'dynamo' : findBusyCompiler(stallCosts, run?.execution);
  if (!cause) return undefined;
  const isSearching =
    cause === 'cudnn'
      ? run?.execution?.cudnnBenchmark
      : isLargeCpuShare(stallCosts, (cost) => cost.under === 'triton-autotune');
  return { code: 'compiling', cause, isSearching, jitsAnew: cause === 'jax' && run?.execution?.jitsAnew };
}

export function detectSlowTail(facts: CallFacts): Finding<'slow-tail'> | undefined {
  const { slowTail, clock } = facts;
  if (!slowTail || !clock) return undefined;
  const stallCosts = listStallCosts(facts);
  const source = STALL_SOURCES.find((name) => isLargeCpuShare(stallCosts, (cost) => cost.under === name));
  return {
    code: 'slow-tail',
    ...slowTail,
    medianMs: clock.median,
    runs: clock.samples?.length ?? 0,
    under: detectCompiling(facts) ? 'compiler' : source,
  };
}
