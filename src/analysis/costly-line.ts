// Picks the line of the user's code that holds a call up.
import { type Bottleneck, findSyncLoop } from './bottleneck';
import type { CallFacts } from './call-facts';
import { type CpuCost, LARGE_CPU_SHARE } from './cpu-costs';
import { type Finding, findFinding } from './findings';
import { isCheapSync } from './findings/hidden-sync';

/** Where the GPU often idles, a line that syncs is named once its waits take this share of the call. */
const LONG_WAIT_SHARE = 0.15;
/** A line such as `y = model(x)`, which has this share and only calls a library, tells the user nothing. */
const WHOLE_CALL_SHARE = 0.9;

export interface CostlyLine extends CpuCost {
  file: string;
  line: number;
  /**
   * What the line's `share` measures. With `cpu` it is of the CPU's time in a usual call, and with `slow-runs`
   * of its time in the slow ones. With `waits` the CPU waits there for the GPU, and the share is of the call.
   */
  why: 'cpu' | 'slow-runs' | 'waits';
  /** How often the line waits in one call. */
  waits?: number;
}

function toCostlyLine(why: CostlyLine['why'], cost?: CpuCost): CostlyLine | undefined {
  if (cost?.file === undefined || cost.line === undefined || cost.share < LARGE_CPU_SHARE) return undefined;
  return { ...cost, file: cost.file, line: cost.line, why };
}

function findBusiestLine({ cpuCosts: [cost], breakdown }: CallFacts, bottleneck: Bottleneck) {
  const isWholeCall =
    bottleneck === 'launches' && cost?.inside && !cost.callers && cost.share >= WHOLE_CALL_SHARE;
  return breakdown?.starved && !isWholeCall ? toCostlyLine('cpu', cost) : undefined;
}

/** A cheap wait holds nothing up, so its line is not named. */
function findWaitingLine(
  facts: CallFacts,
  bottleneck: Bottleneck,
  findings: Finding[],
): CostlyLine | undefined {
  const { breakdown, cpuCosts, syncs, callMs } = facts;
  const sync = findFinding(findings, 'hidden-sync');
  const loopSite = bottleneck === 'waits' ? findSyncLoop(facts) : undefined;
  const starvingSite = breakdown?.starved && syncs.find(({ waitMs }) => waitMs >= LONG_WAIT_SHARE * callMs);
  const site = loopSite ?? (sync?.isWaste && !isCheapSync(sync) ? sync.site : starvingSite);
  if (!site) return undefined;

  const { count, waitMs, call, ...place } = site;
  const sampled = cpuCosts.find(({ file, line }) => file === site.file && line === site.line);
  // A loop costs its launches as well as its waits, and the sampled share holds both.
  const share = (loopSite && sampled?.share) ?? Math.min(1, waitMs / callMs);
  return { ...sampled, ...place, inside: place.inside ?? call, share, why: 'waits', waits: count };
}

export function findCostlyLine(
  facts: CallFacts,
  bottleneck: Bottleneck,
  findings: Finding[],
): CostlyLine | undefined {
  const stallingLine = facts.slowTail && toCostlyLine('slow-runs', facts.run?.cpuLines?.slow?.[0]);
  if (stallingLine) return stallingLine;
  const busiestLine = findBusiestLine(facts, bottleneck);
  const waitingLine = findWaitingLine(facts, bottleneck, findings);
  return bottleneck === 'host-work' ? (busiestLine ?? waitingLine) : (waitingLine ?? busiestLine);
}
