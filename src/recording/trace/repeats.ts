// Finds where the work of a trace repeats: exactly, or with the small changes of a loop whose input grows.
// A round is one pass through such a loop. `launched` is the GPU's work in order of launch.
import { bisectLeft, group, median, pairs, range, rollup, sort, sum } from 'd3-array';
import type { GpuWork } from '../timeline';
import type { HostEvent } from './events';

/** A pattern of fewer launches is a loop inside a call, and not a repeat of the call. */
const MIN_PERIOD = 8;
/** Two rounds are alike if they have this share of their operators in common. */
const ALIKE_SHARE = 0.8;
/** The rounds that are alike must hold this share of all the launches. */
const COVERED_SHARE = 0.7;
/** A trace opens with a round if this many of its first operators come again in the same order. */
const OPENING_LENGTH = 4;

/** The length of the shortest pattern of kernels that the list repeats at least twice in full. */
export function findExactPeriod(launched: GpuWork[]): number | undefined {
  const symbols = launched.map((piece) => piece.details?.symbol);
  // The Knuth-Morris-Pratt table: for each prefix, the length of the longest shorter prefix that it ends with.
  const overlaps = [0];
  let overlap = 0;
  for (let index = 1; index < symbols.length; index++) {
    while (overlap > 0 && symbols[index] !== symbols[overlap]) overlap = overlaps[overlap - 1] ?? 0;
    if (symbols[index] === symbols[overlap]) overlap += 1;
    overlaps.push(overlap);
  }
  const period = symbols.length - overlap;
  return period >= MIN_PERIOD && 2 * period <= symbols.length ? period : undefined;
}

/** A library picks other kernels as an input grows, so work is known by its operator where it has one. */
const nameWork = (work: GpuWork) => work.operator ?? work.name;

function countNames(names: string[]): Map<string, number> {
  return rollup(
    names,
    (equalNames) => equalNames.length,
    (name) => name,
  );
}

/** Whether cutting `names` at these indices gives rounds that are alike, and that hold most of the launches. */
function hasSimilarRounds(names: string[], cuts: number[]): boolean {
  const rounds = pairs(cuts);
  // Each round is compared with the one in the middle of the trace.
  const [usualStart = 0, usualEnd = 0] = rounds[Math.floor(rounds.length / 2)] ?? [];
  const usualLength = usualEnd - usualStart;
  if (usualLength < MIN_PERIOD) return false;
  const countNeededInCommon = (length: number) => ALIKE_SHARE * Math.max(length, usualLength);
  // One more round is counted, because the cuts leave it in two parts at the two ends of the trace.
  const holdMostLaunches = (chosen: typeof rounds) =>
    chosen.length >= 2 &&
    sum(chosen, ([start, end]) => end - start) + usualLength >= COVERED_SHARE * names.length;

  // Counting names takes a pass over the whole trace, so the lengths rule out most cuts first.
  const ofSimilarLength = rounds.filter(
    ([start, end]) => Math.min(end - start, usualLength) >= countNeededInCommon(end - start),
  );
  if (!holdMostLaunches(ofSimilarLength)) return false;
  const usualCounts = countNames(names.slice(usualStart, usualEnd));
  const similarRounds = ofSimilarLength.filter(([start, end]) => {
    const counts = countNames(names.slice(start, end));
    const inCommon = sum(counts, ([name, count]) => Math.min(count, usualCounts.get(name) ?? 0));
    return inCommon >= countNeededInCommon(end - start);
  });
  return holdMostLaunches(similarRounds);
}

/**
 * The layers of one forward pass repeat too, so rounds are steps only if each takes an input of its own. There are
 * two signs of that: each round looks up tokens in an embedding, or the trace opens as its rounds do.
 */
function hasInputPerRound(launched: GpuWork[], cuts: number[], hostEvents: HostEvent[]): boolean {
  const lookUpTimes = hostEvents.filter((event) => event.name === 'aten::embedding').map((it) => it.startUs);
  const countLookUpsBefore = (index: number) => bisectLeft(lookUpTimes, launched[index]?.launchUs ?? 0);
  if (pairs(cuts).every(([start, end]) => countLookUpsBefore(end) > countLookUpsBefore(start))) return true;

  const names = launched.map(nameWork);
  const repeatsOpening = (index: number) =>
    range(OPENING_LENGTH).every((offset) => names[index + offset] === names[offset]);
  const [firstCut = 0, secondCut = 0] = cuts;
  return firstCut < secondCut - firstCut && range(firstCut + 1, secondCut + 1).some(repeatsOpening);
}

const measurePeriod = (cuts: number[]) => median(pairs(cuts), ([start, end]) => end - start) ?? 0;

/** The index of the last launch in each round but the last, where the rounds are nearly alike. */
export function findRoundEnds(launched: GpuWork[], hostEvents: HostEvent[]): number[] {
  const names = launched.map(nameWork);
  // An operator that runs once in each round cuts the trace into rounds, so each operator is a candidate.
  const cutsByName = group(range(names.length), (index) => names[index]);
  // The longest rounds are the steps. Shorter ones may be the layers inside them.
  const candidates = sort(cutsByName.values(), (cuts) => -measurePeriod(cuts));
  const period = measurePeriod(candidates.find((cuts) => hasSimilarRounds(names, cuts)) ?? []);
  if (period === 0) return [];

  // Some operators are missing from a step or two. The best one is in the most steps, and comes latest in them.
  const bestCuts = sort(
    candidates.filter((cuts) => measurePeriod(cuts) >= ALIKE_SHARE * period),
    (cuts) => -cuts.length,
    (cuts) => -(cuts.at(-1) ?? 0),
  ).find((cuts) => hasSimilarRounds(names, cuts));
  if (!bestCuts || !hasInputPerRound(launched, bestCuts, hostEvents)) return [];
  // The trace ends with a round, so the launches after the last cut show how far after its cut each round ends.
  const launchesAfterCut = launched.length - 1 - (bestCuts.at(-1) ?? 0);
  return bestCuts.slice(0, -1).map((cut) => cut + (launchesAfterCut < period ? launchesAfterCut : 0));
}
