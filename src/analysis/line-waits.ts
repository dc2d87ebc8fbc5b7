// Works out how much of a call's waiting belongs to each line of the user's code.
import { sum } from 'd3-array';
import type { SyncSite } from '../recording/schema/lines';

/** A read-back costs the CPU this much even when there is nothing to wait for. */
const SYNC_COST_MS = 0.03;
/** A line with this share of the waiting stands for all of it. */
const NEARLY_ALL_SHARE = 0.9;

/** The time that a line really waits for the GPU, beyond the cost of its syncs themselves. */
export const computeNetWaitMs = (site: SyncSite): number =>
  Math.max(0, site.waitMs - site.count * SYNC_COST_MS);

/**
 * The probe times each operation that waits as a whole, with its launches, and in a separate call. So the lines'
 * own times only say how to share out `allWaitMs`, which is all the waiting in a timed call.
 */
export function shareOutWaits(sites: SyncSite[], allWaitMs?: number): SyncSite[] {
  if (allWaitMs === undefined) return sites;
  const scale = Math.min(1, allWaitMs / sum(sites, computeNetWaitMs) || 0);
  return sites.map((site) => {
    const ownMs = site.waitMs * scale;
    return { ...site, waitMs: ownMs >= NEARLY_ALL_SHARE * allWaitMs ? allWaitMs : ownMs };
  });
}
