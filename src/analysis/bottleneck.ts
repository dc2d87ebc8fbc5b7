// Finds what limits the speed of a call: the GPU's work, copies, or something that the CPU does.
import { greatest, sum } from 'd3-array';
import { groupByLine } from '../recording/read-lines';
import type { SyncSite } from '../recording/schema/lines';
import { countEvents } from '../recording/timeline';
import type { CallFacts } from './call-facts';
import { hasNoGpuWork } from './clocks';
import { sumLoaderShare } from './cpu-costs';
import { sumWorkMs } from './work-categories';

/** Why the GPU waits for the CPU. */
export type IdleCause =
  /** Kernels end faster than the CPU launches them. */
  | 'launches'
  /** A loop of syncs keeps emptying the GPU's queue. */
  | 'waits'
  /** The CPU does other work, such as loading data. */
  | 'host-work'
  /** The recording does not show what the CPU does. */
  | 'cpu';

/** What limits the speed of a call. `report --json` prints it as `diagnosis.pace`. */
export type Bottleneck =
  | IdleCause
  /** The GPU's kernels take most of the call. */
  | 'gpu'
  /** Copies take most of the call. */
  | 'copies'
  /** The call is so short that the latency of a single launch is most of it. */
  | 'launch'
  /** Nothing ran on the GPU. */
  | 'no-gpu'
  /** The trace holds only a first call, which loads and compiles kernels. */
  | 'set-up'
  /** The GPU is mostly idle, but for too short a time to name a cause. */
  | 'unclear'
  /** The file holds only clocks. */
  | 'unknown';

/** The CPU waits in a loop if it waits this often, and at least once in so many launches. */
const SYNC_LOOP = { leastWaits: 16, launchesPerWait: 5 };
/** Copies are the bottleneck once they fill this share of the call. */
const COPYING_SHARE = 0.6;
/** A DataLoader that takes this share of the CPU's time is the cause, however the rest divides. */
const LOADER_SHARE = 0.4;
/** With no more launches than this, the time of a compiled call is the fixed cost of entering it. */
export const FEW_LAUNCHES = 10;
/** That fixed cost is small, so it is named as the cause only if the GPU idles for this share of the call. */
const FIXED_COST_IDLE_SHARE = 0.75;

export function isSmallAndCompiled({ isCompiled, isGraphed, launchCount }: CallFacts): boolean {
  return isCompiled && !isGraphed && launchCount > 0 && launchCount <= FEW_LAUNCHES;
}

function isSyncLoop(waitCount: number, { launchCount }: CallFacts): boolean {
  return waitCount >= Math.max(SYNC_LOOP.leastWaits, launchCount / SYNC_LOOP.launchesPerWait);
}

/** The user's line that waits again and again, with all of its waits counted together. */
export function findSyncLoop(facts: CallFacts): SyncSite | undefined {
  const lines = groupByLine(facts.syncs).map((sites) => ({
    ...sites[0],
    count: countEvents(sites),
    waitMs: sum(sites, (site) => site.waitMs),
  }));
  const busiestLine = greatest(lines, (line) => line.count);
  return busiestLine && isSyncLoop(busiestLine.count, facts) ? busiestLine : undefined;
}

/** Why the GPU waits for the CPU, or nothing if it waits too little to matter. */
export function findIdleCause(facts: CallFacts): IdleCause | undefined {
  const { breakdown, cpuCosts, waitCount, isTrace, execution } = facts;
  if (!breakdown) return undefined;
  const { starved, hiddenSync, idleShare } = breakdown;
  if (!starved) {
    const paysFixedCost = !isTrace && isSmallAndCompiled(facts) && idleShare > FIXED_COST_IDLE_SHARE;
    return paysFixedCost ? 'launches' : undefined;
  }
  if (execution.anomalyMode || sumLoaderShare(cpuCosts) >= LOADER_SHARE) return 'host-work';
  if (starved.cause !== 'launches') return starved.cause ?? 'cpu';
  // A trace does not record the user's lines, so all of its waits count as one loop.
  const waitsInLoop = isTrace ? isSyncLoop(waitCount, facts) : findSyncLoop(facts);
  return waitsInLoop || hiddenSync?.kind === 'allocator' ? 'waits' : 'launches';
}

function isMostlyCopying({ operators, callMs, kernelCount, breakdown }: CallFacts): boolean {
  const copies = operators.filter(({ kind }) => kind !== 'kernel' && kind !== 'fill');
  const waitsOnlyForCopies = copies.length > 0 && kernelCount === 0 && breakdown?.hiddenSync !== undefined;
  return waitsOnlyForCopies || sumWorkMs(copies) > COPYING_SHARE * callMs;
}

export function findBottleneck(facts: CallFacts): Bottleneck {
  const { run, step, clockPattern, breakdown, callMs } = facts;
  if (step?.isSetUp) return 'set-up';
  if (run && breakdown && hasNoGpuWork(run)) return 'no-gpu';
  // A short kernel that still fills most of the event time is timed well enough.
  if (clockPattern?.kind === 'too-short' && (breakdown?.busyMs ?? 0) <= callMs / 2) return 'launch';
  if (!breakdown) return 'unknown';
  if (isMostlyCopying(facts)) return 'copies';
  return findIdleCause(facts) ?? (breakdown.idleShare > 0.5 ? 'unclear' : 'gpu');
}
