import { applyTrials, type Cure, chooseCure, listGeneralCures, wasTried } from './cures';
import type { CallFacts } from './cures/definition';
import { type CpuCost, CULPRIT_SHARE, type Evidence } from './evidence';
import { type CodeOfKind, type DoubtCode, type Finding, detectFindings, isOfKind } from './findings';
import { describeGpuIdle } from './findings/gpu-idle';
import type { Known } from './findings/known';
import { FEW_LAUNCHES, findSyncLoop, type Bottleneck } from './bottleneck';
import { isTimed, type Trial } from './trials';

/** A GPU that sets the pace may still idle for this share of the call, and fewer launches then gain something. */
const IDLE_WORTH_CURING = 0.15;
/** A cure that gains less than this does not explain a slow call, so general cures are offered too. */
const MAIN_GAIN = 1.1;
/** A line that waits for a starved GPU is named once its waits take this share of the call. */
const WAITING_SHARE = 0.15;
/** A line with this share that only calls a library is the whole call, and tells nothing. */
const WHOLE_CALL_SHARE = 0.9;
/** A call with no known waste is called healthy only from this share of the card's limit. */
const NEAR_LIMIT = 0.5;
/** The words for how much the GPU idles, and the share of the call above which each holds. */
const IDLING = [
  ['mostly', 0.8],
  ['often', 0.1],
  ['slightly', 0.01],
] as const;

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
  pace: Bottleneck;
  /** What changes the meaning of the numbers, the gravest first. */
  doubts: Finding<DoubtCode>[];
  /** Why the call is slower than it need be, the costliest first. */
  waste: Finding<CodeOfKind<'waste'>>[];
  idles?: (typeof IDLING)[number][0];
  /** In the order in which to try them. Empty where nothing is known to help. */
  cures: Cure[];
  /** Where no waste was found and the call runs near the card's limit: its share of that limit. */
  healthyAt?: number;
  /** Whether --tune has timed any cure on this call. */
  isTuned: boolean;
  /** The gravest doubt that can be acted on or, with none, the costliest waste that matters. It may have no cure. */
  main?: Finding;
  line?: CostlyLine;
  /** Where a sync explains the clocks but costs little: the share of the call that removing it could save. */
  cheapSyncShare?: number;
}

function toCostlyLine(why: CostlyLine['why'], cost?: CpuCost): CostlyLine | undefined {
  if (cost?.file === undefined || cost.line === undefined || cost.share < CULPRIT_SHARE) return undefined;
  return { ...cost, file: cost.file, line: cost.line, why };
}

const isCheapSync = ({ code, share = 1 }: Finding) => code === 'hidden-sync' && share < 1 - 1 / MAIN_GAIN;

/** A cheap wait holds nothing up, so its line is not named. */
function findWaitingLine(pace: Bottleneck, evidence: Evidence, findings: Finding[]): CostlyLine | undefined {
  const { breakdown, cpuCosts, syncs } = evidence;
  const isCostly = findings.some((it) => it.code === 'hidden-sync' && it.isWaste && !isCheapSync(it));
  const loop = pace === 'waits' ? findSyncLoop(evidence) : undefined;
  const long = breakdown.starved && syncs.find((it) => it.waitMs >= WAITING_SHARE * breakdown.totalMs);
  const site = loop ?? (isCostly ? breakdown.hiddenSync?.site : long);
  if (!site) return undefined;
  const { count, waitMs, call, ...place } = site;
  const sampled = cpuCosts.find(({ file, line }) => file === site.file && line === site.line);
  const share = (loop && sampled?.share) ?? Math.min(1, waitMs / breakdown.totalMs);
  return { ...sampled, ...place, inside: place.inside ?? call, share, why: 'waits', waits: count };
}

function findCostlyLine(
  pace: Bottleneck,
  evidence: Evidence,
  findings: Finding[],
  slowRuns: CpuCost[],
): CostlyLine | undefined {
  const [cost] = evidence.cpuCosts;
  const isWholeCall = pace === 'launches' && cost?.inside && !cost.callers && cost.share >= WHOLE_CALL_SHARE;
  const busiest = evidence.breakdown.starved && !isWholeCall ? toCostlyLine('cpu', cost) : undefined;
  const waiting = findWaitingLine(pace, evidence, findings);
  return (
    toCostlyLine('slow-runs', slowRuns[0]) ??
    (pace === 'host-work' ? (busiest ?? waiting) : (waiting ?? busiest))
  );
}

/** The GPU sets the pace, and still waits for launches for a good part of the call. */
function listLaunchCures(facts: CallFacts): Cure[] {
  const { pace, evidence } = facts;
  const { totalMs, idleMs, cpu } = evidence.breakdown;
  // The GPU can only have waited for launches while the CPU was making them.
  const waitsForLaunches = Math.min(idleMs, cpu?.launchMs ?? 0) >= IDLE_WORTH_CURING * totalMs;
  if (pace !== 'gpu' || !waitsForLaunches || evidence.isTrace || evidence.launches <= FEW_LAUNCHES) return [];
  return [chooseCure({ code: 'gpu-idle', ...describeGpuIdle(evidence, 'launches') }, facts) ?? []].flat();
}

/** How much a finding of waste matters: the share of the call that it wastes, or all of it if that is unknown. */
function weighWaste({ code, cure, savedMs }: Finding, { pace, breakdown }: Known): number {
  // Autograd's graph costs memory and the CPU's time, but launches no kernel.
  if (cure?.code === 'no-grad' && pace === 'gpu') return 0;
  // Faster kernels gain little until the GPU no longer waits.
  if ((code === 'slow-op' || code === 'far-from-limit') && pace !== 'gpu') return 0;
  return savedMs === undefined || !breakdown ? 1 : savedMs / breakdown.totalMs;
}

function listCuresInOrder(doubts: Finding[], rest: Finding[], known: Known): Cure[] {
  const facts = known.evidence && { ...known, evidence: known.evidence };
  const [first = [], found = []] = [doubts, rest].map((those) => those.flatMap((it) => it.cure ?? []));
  // Costly waste explains a slow call even with no cure, and a general cure would only distract from it.
  const isAnswered =
    first.length > 0 ||
    rest.some(({ savedMs, cure }) =>
      savedMs === undefined ? cure : savedMs >= (1 - 1 / MAIN_GAIN) * (known.breakdown?.totalMs ?? 0),
    );
  const general = facts && !isAnswered ? [...listGeneralCures(facts), ...listLaunchCures(facts)] : [];
  const cures = [...first, ...general, ...found];
  return cures.filter((cure, index) => cures.findIndex(({ code }) => code === cure.code) === index);
}

export function diagnose(known: Known, trials: Trial[] = []): { findings: Finding[]; diagnosis: Diagnosis } {
  const { pace, evidence, breakdown, run, slowTail } = known;
  const estimated = detectFindings(known);
  const doubts = estimated.filter(isOfKind('spoiler', 'doubt'));
  // A wait whose removal gains nothing explains the clocks, and is no cause.
  const waste = estimated
    .filter(isOfKind('waste'))
    .filter((it) => it.code !== 'hidden-sync' || it.isWaste)
    .sort((a, b) => weighWaste(b, known) - weighWaste(a, known));
  const cures = listCuresInOrder(doubts, [...waste, ...estimated.filter(isOfKind('remark'))], known);
  const ofLimit = evidence?.limit?.ofLimit ?? 0;
  const slowRuns = (slowTail && run?.cpuLines?.slow) ?? [];
  return {
    findings: estimated.map((it) => (it.cure && wasTried(it.cure, trials) ? { ...it, cure: undefined } : it)),
    diagnosis: {
      pace,
      doubts,
      waste,
      idles: IDLING.find(([, share]) => (breakdown?.idleShare ?? 0) > share)?.[0],
      cures: applyTrials(cures, trials),
      healthyAt: waste.length === 0 && ofLimit >= NEAR_LIMIT ? ofLimit : undefined,
      isTuned: trials.some(isTimed),
      main:
        doubts.find((it) => it.cure ?? it.code === 'compiling') ??
        waste.find((it) => !isCheapSync(it)) ??
        waste.find((it) => it.cure && it.cure.code === cures[0]?.code),
      cheapSyncShare: estimated.find(isCheapSync)?.share,
      line: evidence && findCostlyLine(pace, evidence, estimated, slowRuns),
    },
  };
}
