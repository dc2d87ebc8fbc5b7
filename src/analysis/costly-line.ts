// Picks the line of the user's code to change or, where nothing is wrong, the one that costs the most.
import { greatest, sort } from 'd3-array';
import { isSameLine } from '../recording/read-lines';
import { type Bottleneck, findSyncLoop } from './bottleneck';
import type { CallFacts } from './call-facts';
import { LARGE_CPU_SHARE } from './cpu-costs';
import { type Finding, findFinding, isOfKind } from './findings';
import { isCheapSync } from './findings/hidden-sync';
import type { CallLine } from './lines';

/** Where the GPU often idles, a line that syncs is named once its waits take this share of the call. */
const LONG_WAIT_SHARE = 0.15;
/** A line such as `y = model(x)`, which has this share and only calls a library, singles nothing out. */
const WHOLE_CALL_SHARE = 0.9;

export interface CostlyLine extends CallLine {
  /**
   * What the line's `share` measures. With `cpu` it is of the CPU's time in a usual call, with `slow-runs` of its
   * time in a slow one, and with `gpu` of the GPU's work. With `waits` the CPU waits there for the GPU, and the
   * share is of the call.
   */
  why: 'cpu' | 'slow-runs' | 'waits' | 'gpu';
  share: number;
  /** Whether a finding lies in this line. Otherwise it is only the costliest. */
  isCause: boolean;
}

const blameCpu = (line: CallLine, isCause = true): CostlyLine => ({
  ...line,
  why: 'cpu',
  share: line.cpuShare,
  isCause,
});

const blameGpu = (line: CallLine, isCause: boolean): CostlyLine => ({
  ...line,
  why: 'gpu',
  share: line.gpuShare ?? 0,
  isCause,
});

/** Its figures are those of a usual call, in which it may not run at all. */
function findStallingLine({ slowTail, slowLines, lines }: CallFacts): CostlyLine | undefined {
  const slow = greatest(slowLines, (line) => line.cpuShare);
  if (!slowTail || !slow || slow.cpuShare < LARGE_CPU_SHARE) return undefined;
  const { inside, under, callers, cpuShare: share } = slow;
  const neverRun = { ...slow, id: lines.length, runs: slow.runs && 0, cpuMs: 0, cpuShare: 0, loops: [] };
  const usual = lines.find((line) => isSameLine(line, slow)) ?? neverRun;
  return { ...usual, inside, under, callers, why: 'slow-runs', share, isCause: true };
}

function findBusiestLine({ lines }: CallFacts, bottleneck: Bottleneck): CostlyLine | undefined {
  const isOtherWork = ({ cpuMs, otherMs = cpuMs, cpuShare }: CallLine) =>
    (otherMs / cpuMs) * cpuShare >= LARGE_CPU_SHARE;
  const otherWork = bottleneck === 'host-work' ? lines.filter(isOtherWork) : [];
  const line = greatest(otherWork.length > 0 ? otherWork : lines, ({ cpuMs }) => cpuMs);
  if (!line) return undefined;
  const callsLibrary = (line.inside ?? line.model) !== undefined && line.callers.length === 0;
  const isWholeCall = bottleneck === 'launches' && callsLibrary && line.cpuShare >= WHOLE_CALL_SHARE;
  return blameCpu(line, line.cpuShare >= LARGE_CPU_SHARE && !isWholeCall);
}

/** A cheap wait holds nothing up, so its line is not named. */
function findWaitingLine(
  facts: CallFacts,
  bottleneck: Bottleneck,
  findings: Finding[],
): CostlyLine | undefined {
  const { breakdown, lines, syncs, callMs } = facts;
  const sync = findFinding(findings, 'hidden-sync');
  const loopSite = bottleneck === 'waits' ? findSyncLoop(facts) : undefined;
  const starvingSite = breakdown?.starved && syncs.find(({ waitMs }) => waitMs >= LONG_WAIT_SHARE * callMs);
  const site = loopSite ?? (sync?.isWaste && !isCheapSync(sync) ? sync.site : starvingSite);
  const line = site && lines.find((it) => isSameLine(it, site));
  if (!line) return undefined;
  // A loop costs its launches as well as its waits, and the line's share holds both.
  const share = Math.max(loopSite ? line.cpuShare : 0, Math.min(1, site.waitMs / callMs));
  return { ...line, inside: site.inside ?? site.call, why: 'waits', share, isCause: true };
}

export function findCostlyLine(
  facts: CallFacts,
  bottleneck: Bottleneck,
  findings: Finding[],
  main?: Finding,
): CostlyLine | undefined {
  const { lines, breakdown } = facts;
  const stalling = findStallingLine(facts);
  if (stalling) return stalling;
  const ofFinding = lines.find(({ id }) => id === main?.lineId);
  if (main?.code === 'python-loop' && ofFinding) return { ...blameCpu(ofFinding), share: main.lineShare };
  if (main && ofFinding) return isOfKind('gpu-waste')(main) ? blameGpu(ofFinding, true) : blameCpu(ofFinding);

  const busiest = breakdown?.starved && findBusiestLine(facts, bottleneck);
  const waiting = findWaitingLine(facts, bottleneck, findings);
  const onCpu = bottleneck === 'host-work' && busiest?.isCause ? busiest : (waiting ?? busiest);
  if (onCpu) return onCpu;
  if (bottleneck === 'no-gpu') return findBusiestLine(facts, bottleneck);
  const onGpu = greatest(lines, (line) => line.gpuMs);
  return onGpu?.gpuMs ? blameGpu(onGpu, false) : undefined;
}

/** Puts the costly line first, and the others by their share of whichever sets the pace: the CPU or the GPU. */
export function rankLines(lines: CallLine[], first?: CostlyLine): CallLine[] {
  const others = lines.filter(({ id }) => id !== first?.id);
  const ranked = sort(
    others,
    (line) => (first?.why === 'gpu' ? -(line.gpuShare ?? 0) : 0),
    (line) => -line.cpuShare,
  );
  return first ? [first, ...ranked] : ranked;
}
