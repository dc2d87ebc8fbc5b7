import { greatest, groups, sum } from 'd3-array';
import type { SyncSite } from '../recording/schema/measurement';
import type { Evidence } from './evidence';
import { sumWorkMs } from './work-categories';
import { countEvents } from '../recording/timeline';

/** The CPU waits in a loop if it waits this often, and at least once in so many launches. */
const LOOP = { waits: 16, launchesPerWait: 5 };
/** Copies set the pace once they fill this share of the call. */
const COPYING_SHARE = 0.6;
/** A DataLoader that holds this share of the CPU's time is the cause, however the rest divides. */
const LOADER_SHARE = 0.4;

/** With no more launches than this, a compiled call's time is the fixed cost of entering it. */
export const FEW_LAUNCHES = 10;
/** That fixed cost is small, so it is named as the cause only if the GPU idles for this share of the call. */
const FIXED_COST_SHARE = 0.75;

export const isSmallAndCompiled = ({ compiled, graphed, launches }: Evidence) =>
  compiled && !graphed && launches <= FEW_LAUNCHES;

/** Why the GPU waits. `waits` is for syncs that keep emptying its queue, and `cpu` for a cause that is not shown. */
type IdleCause = 'launches' | 'waits' | 'host-work' | 'cpu';

/**
 * What sets the pace of a call. `launch` is the one launch of a very short call. With `unclear` the GPU is
 * mostly idle, yet not for long enough to name a cause. With `unknown` the file holds only clocks.
 */
export type Bottleneck =
  IdleCause | 'gpu' | 'copies' | 'launch' | 'no-gpu' | 'set-up' | 'unclear' | 'unknown';

const isSyncLoop = (waits: number, { launches }: Evidence) =>
  waits >= Math.max(LOOP.waits, launches / LOOP.launchesPerWait);

/** The line that waits again and again, with all its waits counted together. */
export function findSyncLoop(evidence: Evidence): SyncSite | undefined {
  const lines = groups(evidence.syncs, (it) => `${it.file}:${it.line}`).flatMap(([, [first, ...rest]]) =>
    first
      ? {
          ...first,
          count: first.count + countEvents(rest),
          waitMs: first.waitMs + sum(rest, (it) => it.waitMs),
        }
      : [],
  );
  const line = greatest(lines, (it) => it.count);
  return line && isSyncLoop(line.count, evidence) ? line : undefined;
}

export function findIdleCause(evidence: Evidence): IdleCause | undefined {
  const { breakdown, cpuCosts, waits, isTrace, anomalyMode } = evidence;
  const { starved, hiddenSync, idleShare } = breakdown;
  const paysFixedCost = !isTrace && isSmallAndCompiled(evidence) && idleShare > FIXED_COST_SHARE;
  if (!starved) return paysFixedCost ? 'launches' : undefined;
  const loaderShare = sum(cpuCosts, (it) => (it.under?.startsWith('loader') ? it.share : 0));
  if (anomalyMode || loaderShare >= LOADER_SHARE) return 'host-work';
  if (starved.cause !== 'launches') return starved.cause ?? 'cpu';
  const waitsInLoop = isTrace ? isSyncLoop(waits, evidence) : findSyncLoop(evidence);
  return waitsInLoop || hiddenSync?.kind === 'allocator' ? 'waits' : 'launches';
}

export function findBottleneck(evidence: Evidence): Bottleneck {
  const { operators, breakdown, kernels } = evidence;
  const copyingMs = sumWorkMs(operators.filter(({ kind }) => kind !== 'kernel' && kind !== 'fill'));
  // A file with no timeline counts no copies, but a wait with no kernel to wait for is one.
  const isCopying =
    copyingMs > COPYING_SHARE * breakdown.totalMs || (kernels === 0 && breakdown.hiddenSync !== undefined);
  return isCopying ? 'copies' : (findIdleCause(evidence) ?? (breakdown.idleShare > 0.5 ? 'unclear' : 'gpu'));
}
