// The GPU waits for the CPU. The `cause` is what sets the pace, and the `reason` says what the CPU does.
import { countEvents } from '../../recording/timeline';
import { CULPRIT_SHARE, type Evidence } from '../evidence';
import { findIdleCause, isSmallAndCompiled, findSyncLoop } from '../bottleneck';
import type { Known } from './known';
import { findUnfusedUpdate } from './slow-op';

/** The mean launch and the mean kernel, where the first is the longer. */
function meanLaunch({ kernels: count, breakdown: { cpu, busyMs } }: Evidence) {
  if (!count || !cpu || cpu.launchMs <= busyMs) return undefined;
  return { count, launchMs: cpu.launchMs / count, kernelMs: busyMs / count };
}

function launching(evidence: Evidence) {
  const { graphed, kernels } = evidence;
  if (graphed) return { reason: 'replays' } as const;
  if (isSmallAndCompiled(evidence)) return { reason: 'fixed-cost' } as const;
  const update = findUnfusedUpdate(evidence.operators).filter((it) => !it.operator?.includes('_foreach_'));
  if (countEvents(update) > evidence.launches / 2)
    return { reason: 'optimizer', kernels: countEvents(update), mean: meanLaunch(evidence) } as const;
  return { reason: 'kernels', kernels, mean: meanLaunch(evidence) } as const;
}

function waitingOften(evidence: Evidence) {
  if (evidence.breakdown.hiddenSync?.kind === 'allocator') return { reason: 'allocator' } as const;
  const site = findSyncLoop(evidence);
  const waits = site?.count ?? evidence.waits;
  return site?.inside === 'backward'
    ? ({ reason: 'backward', waits } as const)
    : ({ reason: 'loop', waits, site } as const);
}

function working({ breakdown, cpuCosts: [cost], compiler }: Evidence) {
  if (compiler) return { reason: 'compiler' } as const;
  const culprit = cost && cost.share >= CULPRIT_SHARE ? cost : undefined;
  if (culprit?.under === 'loader') return { reason: 'loader' } as const;
  if (culprit?.under === 'loader-workers') return { reason: 'loader-workers' } as const;
  const otherMs = breakdown.cpu?.otherMs ?? 0;
  // A trace names the operator, but does not show what that does with its time.
  return culprit?.inside !== undefined && culprit.file === undefined
    ? ({ reason: 'operator', otherMs, operator: culprit.inside, cpuShare: culprit.share } as const)
    : ({ reason: 'own-code', otherMs } as const);
}

const REASONS = {
  launches: launching,
  waits: waitingOften,
  'host-work': working,
  cpu: () => ({ reason: 'unknown' }) as const,
};

export function describeGpuIdle(evidence: Evidence, cause: keyof typeof REASONS) {
  const { idleShare, idleMs } = evidence.breakdown;
  const common = { cause: cause === 'cpu' ? undefined : cause, idleShare, savedMs: idleMs };
  return { ...common, isTrace: evidence.isTrace, ...REASONS[cause](evidence) };
}

/** Anomaly detection idles the GPU itself, and is blamed instead. */
export function detectGpuIdle({ evidence }: Known) {
  const cause = evidence && !evidence.anomalyMode && findIdleCause(evidence);
  return cause && describeGpuIdle(evidence, cause);
}
