// How much of a call's waiting belongs to each line of the user's code.
import { sum } from 'd3-array';
import type { SyncSite } from '../recording/schema/measurement';

/** What a read-back costs the CPU when there is nothing to wait for. */
const SYNC_COST_MS = 0.03;
/** A line with this share of the waiting stands for all of it. */
const NEARLY_ALL = 0.9;

export const computeNetWaitMs = (site: SyncSite) => Math.max(0, site.waitMs - site.count * SYNC_COST_MS);

/**
 * The probe times the whole operation that waits, with its launches, and in a call of its own. So the lines'
 * times only say how to share out `waitMs`, which is all the waiting in a timed call.
 */
export function shareOutWaits(sites: SyncSite[], waitMs?: number): SyncSite[] {
  if (waitMs === undefined) return sites;
  const scale = Math.min(1, waitMs / sum(sites, computeNetWaitMs) || 0);
  return sites.map((site) => {
    const ownMs = site.waitMs * scale;
    return { ...site, waitMs: ownMs >= NEARLY_ALL * waitMs ? waitMs : ownMs };
  });
}
