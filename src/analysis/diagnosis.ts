// Draws the conclusions from the facts of a call: what is wrong, what matters most, and what to try first.
import { sort } from 'd3-array';
import { isSameLine } from '../recording/read-lines';
import { type Bottleneck, findBottleneck } from './bottleneck';
import type { CallFacts } from './call-facts';
import { type CostlyLine, findCostlyLine, rankLines } from './costly-line';
import { applyTrials, type Cure, listGeneralCures, wasTried } from './cures';
import { chooseLaunchCure } from './cures/launch-cure';
import { detectFindings, type DoubtCode, type Finding, isOfKind, type WasteCode } from './findings';
import { isCheapSync, MAJOR_WASTE_SHARE } from './findings/hidden-sync';
import { computeGpuShares, type GpuShares } from './gpu-shares';
import type { CallLines } from './lines';
import { findHeadlineFacts, type HeadlineFacts, type IdleLevel } from './main-fact';
import { findRooflineFact, type RooflineFact } from './roofline-fact';
import { isTimed, type Trial } from './trials';

/** A call with no known waste is called healthy only from this share of the card's limit. */
const HEALTHY_SHARE_OF_LIMIT = 0.5;
/** Each level of idling holds above its share of the call. */
const IDLE_LEVELS: [IdleLevel, number][] = [
  ['mostly', 0.8],
  ['often', 0.1],
  ['slightly', 0.01],
];

/** What is wrong with a call and what to do. The report and the films put this into words, and judge nothing. */
export interface Diagnosis extends HeadlineFacts {
  /** What limits the call's speed. The field has the name under which `report --json` prints it. */
  pace: Bottleneck;
  /** The findings that change what the numbers mean, the gravest first. */
  doubts: Finding<DoubtCode>[];
  /** The findings that make the call slower than it need be, the costliest first. */
  waste: Finding<WasteCode>[];
  /** The finding to explain: the gravest doubt that can be acted on, or else the costliest waste that matters. */
  main?: Finding;
  /** How much the GPU idles. */
  idles?: IdleLevel;
  /** The cures in the order in which to try them. The list is empty where nothing is known to help. */
  cures: Cure[];
  /** The call's share of the card's limit, where that share is high and no waste was found. */
  healthyAt?: number;
  /** Whether --tune has timed any cure on this call. */
  isTuned: boolean;
  /** The line of the user's code to change or, where nothing is wrong, the costliest. */
  line?: CostlyLine;
  /** The share of the call that removing a sync could save, where that sync explains the clocks but costs little. */
  cheapSyncShare?: number;
  /** The operations to set against the card's limits. */
  roofline?: RooflineFact;
}

/** What the analyses of a measurement and of a trace have in common. */
export interface CallAnalysis extends GpuShares, CallLines {
  /** Every finding, the gravest first. */
  findings: Finding[];
  diagnosis: Diagnosis;
}

/** How much a finding of waste matters: the share of the call that it wastes, or all of it if that is unknown. */
function weighWaste(finding: Finding, bottleneck: Bottleneck, callMs: number): number {
  const { code, cure, savedMs } = finding;
  // Autograd's graph costs memory and the CPU's time, but launches no kernel.
  if (cure?.code === 'no-grad' && bottleneck === 'gpu') return 0;
  // Faster kernels gain little until the GPU no longer waits.
  const costsOnlyGpuTime = isOfKind('gpu-waste')(finding) && code !== 'autograd-on';
  if (costsOnlyGpuTime && bottleneck !== 'gpu') return 0;
  // Nothing shows that such work can reach the limit at all, so any major waste with a cure comes before it.
  const mostWeight = code === 'far-from-limit' && !cure ? MAJOR_WASTE_SHARE : 1;
  return Math.min(mostWeight, savedMs === undefined ? 1 : savedMs / callMs);
}

/** The costliest comes first, but a line that holds the GPU up goes before the idling and the waits that it causes. */
function rankWaste(
  waste: Finding<WasteCode>[],
  bottleneck: Bottleneck,
  callMs: number,
): Finding<WasteCode>[] {
  const ranked = sort(waste, (finding) => -weighWaste(finding, bottleneck, callMs));
  const cause = ranked.find(({ code }) => code === 'python-loop' || code === 'cpu-tensors');
  const isCausedByIt = (finding: Finding) =>
    finding.code === 'gpu-idle' ||
    (finding.code === 'hidden-sync' &&
      cause?.code === 'cpu-tensors' &&
      finding.site &&
      isSameLine(finding.site, cause.line));
  const place = ranked.findIndex((finding) => finding === cause || isCausedByIt(finding));
  return cause ? ranked.filter((finding) => finding !== cause).toSpliced(place, 0, cause) : ranked;
}

const listOwnCures = (findings: Finding[]) => findings.flatMap((finding) => finding.cure ?? []);

/** The cures for doubts come first, then any that need no finding, and then those of the other findings. */
function listCuresInOrder(doubts: Finding[], others: Finding[], facts: CallFacts): Cure[] {
  const doubtCures = listOwnCures(doubts);
  // Costly waste explains a slow call even if it has no cure, and a general cure would only distract from it.
  const explainsCall = ({ savedMs, cure }: Finding) =>
    savedMs === undefined ? cure !== undefined : savedMs >= MAJOR_WASTE_SHARE * facts.callMs;
  const isExplained = doubtCures.length > 0 || others.some(explainsCall);
  const generalCures = isExplained ? [] : [...listGeneralCures(facts), chooseLaunchCure(facts) ?? []].flat();
  const cures = [...doubtCures, ...generalCures, ...listOwnCures(others)];
  return cures.filter((cure, index) => cures.findIndex(({ code }) => code === cure.code) === index);
}

/** A cheap sync is the main finding only if its cure is the first to try. */
function chooseMainFinding(doubts: Finding[], waste: Finding[], [firstCure]: Cure[]): Finding | undefined {
  return (
    doubts.find(({ code, cure }) => cure ?? code === 'compiling') ??
    waste.find((finding) => !isCheapSync(finding)) ??
    waste.find(({ cure }) => cure && cure.code === firstCure?.code)
  );
}

export function diagnoseCall(facts: CallFacts, trials: Trial[] = []): CallAnalysis {
  const bottleneck = findBottleneck(facts);
  const shares = computeGpuShares(facts);
  const findings = detectFindings(facts);
  const doubts = findings.filter(isOfKind('spoiler', 'doubt'));
  // A wait whose removal gains nothing explains the clocks, and is no cause.
  const causes = findings
    .filter(isOfKind('cpu-waste', 'gpu-waste'))
    .filter((finding) => finding.code !== 'hidden-sync' || finding.isWaste);
  const waste = rankWaste(causes, bottleneck, facts.callMs);
  const estimatedCures = listCuresInOrder(doubts, [...waste, ...findings.filter(isOfKind('remark'))], facts);
  const shareOfLimit = shares.limit?.ofLimit ?? 0;
  const main = chooseMainFinding(doubts, waste, estimatedCures);
  const conclusions = {
    pace: bottleneck,
    doubts,
    waste,
    main,
    idles: IDLE_LEVELS.find(([, share]) => (facts.breakdown?.idleShare ?? 0) > share)?.[0],
    cures: applyTrials(estimatedCures, trials),
    healthyAt: waste.length === 0 && shareOfLimit >= HEALTHY_SHARE_OF_LIMIT ? shareOfLimit : undefined,
    isTuned: trials.some(isTimed),
    line: findCostlyLine(facts, bottleneck, findings, main),
    cheapSyncShare: findings.find(isCheapSync)?.share,
    roofline: findRooflineFact(shares, waste),
  };
  // Once --tune has settled a cure, its finding no longer carries the estimate.
  const dropTriedCure = (finding: Finding): Finding =>
    finding.cure && wasTried(finding.cure, trials) ? { ...finding, cure: undefined } : finding;
  return {
    ...shares,
    lines: rankLines(facts.lines, conclusions.line),
    restOfLines: facts.restOfLines,
    lineSpans: facts.lineSpans,
    findings: findings.map(dropTriedCure),
    diagnosis: { ...conclusions, ...findHeadlineFacts(conclusions, shares, facts) },
  };
}
