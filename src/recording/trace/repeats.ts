// Finds where the work of a trace repeats: exactly, or with the small changes of a loop whose input grows.
import { bisectLeft, group, median, pairs, range, rollup, sort, sum } from 'd3-array';
import type { GpuWork } from '../timeline';
import type { HostEvent } from './events';

/** A shorter pattern of kernels is a loop inside a call, and not the call again. */
const SHORTEST_PERIOD = 8;
/** Two rounds of a loop have this share of their operators in common. */
const ALIKE_SHARE = 0.8;
/** The rounds that are alike must hold this share of all the work. */
const COVERED_SHARE = 0.7;
/** A trace opens with a round if so many of its first operators come again in that order. */
const OPENING = 4;

/** The length of the shortest pattern of kernels that the list repeats, at least twice in full. */
export function findExactPeriod(launched: GpuWork[]): number | undefined {
  // The Knuth-Morris-Pratt table: for each prefix, the length of the longest shorter prefix that it ends with.
  const symbols = launched.map((it) => it.details?.symbol);
  const borders = [0];
  for (let at = 1, border = 0; at < symbols.length; at++) {
    while (border > 0 && symbols[at] !== symbols[border]) border = borders[border - 1] ?? 0;
    borders.push(symbols[at] === symbols[border] ? ++border : border);
  }
  const period = symbols.length - (borders.at(-1) ?? 0);
  return period >= SHORTEST_PERIOD && 2 * period <= symbols.length ? period : undefined;
}

/** A library picks other kernels as an input grows, so work is told by its operator where it has one. */
const nameWork = (work: GpuWork) => work.operator ?? work.name;

function countNames(names: string[]): Map<string, number> {
  return rollup(
    names,
    (alike) => alike.length,
    (name) => name,
  );
}

/** Whether cutting `names` at these places gives rounds that are alike, and that hold most of the work. */
function hasSimilarRounds(names: string[], places: number[]): boolean {
  const rounds = pairs(places);
  const [from = 0, to = 0] = rounds[Math.floor(rounds.length / 2)] ?? [];
  if (to - from < SHORTEST_PERIOD) return false;
  const usual = countNames(names.slice(from, to));
  const alike = rounds.filter(([start, end]) => {
    if (end - start < ALIKE_SHARE * (to - from) || ALIKE_SHARE * (end - start) > to - from) return false;
    const counts = countNames(names.slice(start, end));
    const shared = sum(counts, ([name, count]) => Math.min(count, usual.get(name) ?? 0));
    return shared >= ALIKE_SHARE * Math.max(end - start, to - from);
  });
  // The cuts leave one round in two parts, at the two ends of the trace.
  const coveredWork = sum(alike, ([start, end]) => end - start) + (to - from);
  return alike.length >= 2 && coveredWork >= COVERED_SHARE * names.length;
}

/**
 * The layers of one forward pass repeat too. Rounds are steps only if each takes an input of its own: the trace
 * opens with one of them, or each looks up its tokens.
 */
function hasInputPerRound(launched: GpuWork[], places: number[], hostEvents: HostEvent[]): boolean {
  const names = launched.map(nameWork);
  const lookUps = hostEvents.filter((event) => event.name === 'aten::embedding').map((it) => it.startUs);
  const countLookUps = (place: number) => bisectLeft(lookUps, launched[place]?.launchUs ?? 0);
  const opensAt = (place: number) => range(OPENING).every((at) => names[place + at] === names[at]);
  const [first = 0, second = 0] = places;
  return (
    pairs(places).every(([start, end]) => countLookUps(end) > countLookUps(start)) ||
    (first < second - first && range(first + 1, second + 1).some(opensAt))
  );
}

/** The place of the last launch in each round but the last, where the rounds are nearly alike. */
export function findRoundEnds(launched: GpuWork[], hostEvents: HostEvent[]): number[] {
  const names = launched.map(nameWork);
  const placesByName = group(range(names.length), (place) => names[place]).values();
  const measurePeriod = (places: number[]) => median(pairs(places), ([start, end]) => end - start) ?? 0;
  // The longest rounds are the steps. Shorter ones may be the layers inside them.
  const candidates = sort(placesByName, (places) => -measurePeriod(places));
  const period = measurePeriod(candidates.find((places) => hasSimilarRounds(names, places)) ?? []);
  if (period === 0) return [];
  const likely = candidates.filter((places) => measurePeriod(places) >= ALIKE_SHARE * period);
  // Some operators are missing from a step or two, so the marker is one that the most steps have.
  const marker = sort(
    likely,
    (places) => -places.length,
    (places) => -(places.at(-1) ?? 0),
  ).find((places) => hasSimilarRounds(names, places));
  if (!marker || !hasInputPerRound(launched, marker, hostEvents)) return [];
  const tail = launched.length - 1 - (marker.at(-1) ?? 0);
  return marker.slice(0, -1).map((place) => place + (tail < period ? tail : 0));
}
