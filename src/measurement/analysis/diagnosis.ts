import { type Cure, cureThatSaves } from './cures';
import { type CpuCost, CULPRIT_SHARE, type Evidence } from './evidence';
import { type Doubt, type Finding, gravestFirst, isDoubt, isWaste } from './findings/finding';
import { lessWorkCures } from './findings/slow-work';
import { launchCure } from './findings/waiting';
import { loopOfWaits, type Pace } from './pace';

/** A GPU that sets the pace may still idle for this share of the call, and fewer launches then gain something. */
const IDLE_WORTH_CURING = 0.15;
/** A cure that gains less than this leaves the main question open. */
const MAIN_GAIN = 1.1;
/** A line that waits for a starved GPU is named once its waits take this share of the call. */
const WAITING_SHARE = 0.15;

/** The line of the user's code that holds the call up. `share` is of the CPU's time in the call. */
export interface CostlyLine extends CpuCost {
  file: string;
  line: number;
  /** `slow-runs`: the share is of the slow runs only. `waits`: the CPU waits there for the GPU. */
  why: 'cpu' | 'slow-runs' | 'waits';
  waits?: number;
}

/** What is wrong with a call and what to do. The report and the films put this into words, and judge nothing. */
export interface Diagnosis {
  pace: Pace;
  /** What changes the meaning of the numbers, the gravest first. */
  doubts: Doubt[];
  /** Why the call is slower than it need be, the costliest first. */
  waste: Finding[];
  /** In the order in which to try them. Empty where nothing is known to help. */
  cures: Cure[];
  line?: CostlyLine;
  /** Where a sync explains the clocks but costs little: the share of the call that removing it could save. */
  cheapSyncShare?: number;
}

function placed(why: CostlyLine['why'], cost?: CpuCost): CostlyLine | undefined {
  if (cost?.file === undefined || cost.line === undefined || cost.share < CULPRIT_SHARE) return undefined;
  return { ...cost, file: cost.file, line: cost.line, why };
}

const isCheap = ({ code, share = 1 }: Finding) => code === 'hidden-sync' && share < 1 - 1 / MAIN_GAIN;

/** A cheap wait holds nothing up, so its line is not named. */
function waitingLine(pace: Pace, evidence: Evidence, findings: Finding[]): CostlyLine | undefined {
  const { breakdown, cpuCosts, syncs } = evidence;
  const isCostly = findings.some((it) => it.code === 'hidden-sync' && it.cure && !isCheap(it));
  const loop = pace === 'waits' ? loopOfWaits(evidence) : undefined;
  const long = breakdown.starved && syncs.find((it) => it.waitMs >= WAITING_SHARE * breakdown.totalMs);
  const site = loop ?? (isCostly ? breakdown.hiddenSync?.site : long);
  if (!site) return undefined;
  const { count, waitMs, call, ...place } = site;
  const sampled = cpuCosts.find(({ file, line }) => file === site.file && line === site.line);
  const share = (loop && sampled?.share) ?? Math.min(1, waitMs / breakdown.totalMs);
  return { ...sampled, ...place, inside: place.inside ?? call, share, why: 'waits', waits: count };
}

function lineOf(
  pace: Pace,
  evidence: Evidence,
  findings: Finding[],
  slowRuns: CpuCost[],
): CostlyLine | undefined {
  const busiest = evidence.breakdown.starved && placed('cpu', evidence.cpuCosts[0]);
  const waiting = waitingLine(pace, evidence, findings);
  return (
    placed('slow-runs', slowRuns[0]) ?? (pace === 'host-work' ? (busiest ?? waiting) : (waiting ?? busiest))
  );
}

/** What may help where no finding has a cure that matters. */
function generalCures(pace: Pace, evidence: Evidence): Cure[] {
  const { totalMs, busyMs, idleMs, cpu } = evidence.breakdown;
  if (pace === 'copies') return [cureThatSaves(busyMs, totalMs, { code: 'move-less' }) ?? []].flat();
  if (pace !== 'gpu') return [];
  // The GPU can only have waited for launches while the CPU was making them.
  const waitsForLaunches = Math.min(idleMs, cpu?.launchMs ?? 0) >= IDLE_WORTH_CURING * totalMs;
  const fewerLaunches =
    waitsForLaunches && !evidence.isTrace && evidence.launches > 10 && launchCure(evidence);
  return [...lessWorkCures(evidence), ...(fewerLaunches ? [fewerLaunches] : [])];
}

/** How much a finding of waste matters: by what its cure can gain, or else by the time that it wastes. */
function weightOf({ code, cure, share = cure?.share }: Finding, pace: Pace): number {
  // Faster kernels gain little until the GPU no longer waits.
  if (code === 'slow-op' && pace !== 'gpu') return 1;
  if (!cure && code !== 'gpu-idle') return 0;
  return cure?.mostGain ?? (share === undefined ? Number.MAX_VALUE : 1 / Math.max(1 - share, 0.01));
}

export function diagnose(
  pace: Pace,
  findings: Finding[],
  evidence?: Evidence,
  slowRuns: CpuCost[] = [],
): Diagnosis {
  const ranked = gravestFirst(findings);
  const doubts = ranked.filter(isDoubt);
  const waste = ranked.filter(isWaste).sort((a, b) => weightOf(b, pace) - weightOf(a, pace));
  const others = ranked.filter((it) => !isDoubt(it) && !isWaste(it));
  const curesOf = (those: Finding[]) => those.flatMap((it) => it.cure ?? []);
  const [first, found] = [curesOf(doubts), curesOf([...waste, ...others])];
  const isAnswered = [...first, ...found].some(({ mostGain = Infinity }) => mostGain >= MAIN_GAIN);
  const cures = [...first, ...(evidence && !isAnswered ? generalCures(pace, evidence) : []), ...found];
  return {
    pace,
    doubts,
    waste,
    cures: cures.filter((cure, index) => cures.findIndex(({ code }) => code === cure.code) === index),
    cheapSyncShare: findings.find(isCheap)?.share,
    line: evidence && lineOf(pace, evidence, findings, slowRuns),
  };
}
