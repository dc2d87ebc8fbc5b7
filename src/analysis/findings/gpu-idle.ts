// The rule for `gpu-idle`. The GPU waits for the CPU, and the finding's `reason` says what the CPU does meanwhile.
import { measureQuickLaunchUs } from '../../recording/activity';
import { countEvents } from '../../recording/timeline';
import { findIdleCause, findSyncLoop, type IdleCause, isSmallAndCompiled } from '../bottleneck';
import type { Breakdown } from '../breakdown';
import type { CallFacts } from '../call-facts';
import { findBusyCompiler, isLargeCpuShare, LARGE_CPU_SHARE } from '../cpu-costs';
import { findUnfusedUpdate } from './slow-rows';
import type { Finding, IdleReason, MeanLaunch } from './types';

/** A usual host spends 5 to 50 µs on a launch, and 3 to 7 µs of that inside CUDA. A slow one exceeds both. */
const SLOW_LAUNCH = { ms: 0.05, insideCudaUs: 10 };

function computeMeanLaunch({ kernelCount: count, breakdown, run }: CallFacts): MeanLaunch | undefined {
  if (!count || !breakdown?.cpu || breakdown.cpu.launchMs <= breakdown.busyMs) return undefined;
  const launchMs = breakdown.cpu.launchMs / count;
  const insideCudaUs = run?.timeline ? measureQuickLaunchUs(run.timeline) : 0;
  const isSlow = launchMs > SLOW_LAUNCH.ms && insideCudaUs > SLOW_LAUNCH.insideCudaUs;
  return { count, launchMs, kernelMs: breakdown.busyMs / count, isSlow };
}

function explainLaunches(facts: CallFacts): IdleReason {
  const { isGraphed, operators, kernelCount, launchCount } = facts;
  if (isGraphed) return { reason: 'replays' };
  if (isSmallAndCompiled(facts)) return { reason: 'fixed-cost' };
  const mean = computeMeanLaunch(facts);
  const perTensorUpdate = findUnfusedUpdate(operators).filter((row) => !row.operator?.includes('_foreach_'));
  const updateKernels = countEvents(perTensorUpdate);
  if (updateKernels > launchCount / 2) return { reason: 'optimizer', kernels: updateKernels, mean };
  return { reason: 'kernels', kernels: kernelCount, mean };
}

function explainWaits(facts: CallFacts): IdleReason {
  if (facts.breakdown?.hiddenSync?.kind === 'allocator') return { reason: 'allocator' };
  const site = findSyncLoop(facts);
  const waits = site?.count ?? facts.waitCount;
  return site?.inside === 'backward' ? { reason: 'backward', waits } : { reason: 'loop', waits, site };
}

function explainHostWork({ breakdown, cpuCosts, execution, run }: CallFacts): IdleReason {
  if (findBusyCompiler(cpuCosts, execution)) return { reason: 'compiler' };
  if ((run?.script?.collectiveShare ?? 0) >= LARGE_CPU_SHARE) return { reason: 'collectives' };
  const isUnder = (activity: string) => isLargeCpuShare(cpuCosts, ({ under }) => under === activity);
  if (isUnder('loader')) return { reason: 'loader' };
  if (isUnder('loader-workers')) return { reason: 'loader-workers', areStarted: execution.startsWorkers };
  const topCost = cpuCosts[0] && cpuCosts[0].share >= LARGE_CPU_SHARE ? cpuCosts[0] : undefined;
  if (!breakdown?.cpu) return { reason: 'unknown' };
  const { otherMs } = breakdown.cpu;
  // A trace has no lines of code. It names the operator, but does not show what that does with its time.
  if (topCost?.inside !== undefined && topCost.file === undefined)
    return { reason: 'operator', otherMs, operator: topCost.inside, cpuShare: topCost.share };
  return { reason: 'own-code', otherMs };
}

const EXPLANATIONS: Record<IdleCause, (facts: CallFacts) => IdleReason> = {
  launches: explainLaunches,
  waits: explainWaits,
  'host-work': explainHostWork,
  cpu: () => ({ reason: 'unknown' }),
};

export function describeGpuIdle(
  facts: CallFacts,
  { idleShare, idleMs }: Breakdown,
  cause: IdleCause,
): Finding<'gpu-idle'> {
  return {
    code: 'gpu-idle',
    cause: cause === 'cpu' ? undefined : cause,
    idleShare,
    savedMs: idleMs,
    isTrace: facts.isTrace,
    ...EXPLANATIONS[cause](facts),
  };
}

export function detectGpuIdle(facts: CallFacts): Finding<'gpu-idle'> | undefined {
  // Anomaly detection idles the GPU itself, so `debug-mode` takes the blame.
  if (!facts.breakdown || facts.execution.anomalyMode) return undefined;
  const cause = findIdleCause(facts);
  return cause && describeGpuIdle(facts, facts.breakdown, cause);
}
