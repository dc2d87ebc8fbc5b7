// Large work that keeps the GPU busy, yet runs at a small share of what the card can do.
import { greatest, groups } from 'd3-array';
import type { Evidence } from '../evidence';
import { type Operation, estimatePeaks, computeRates } from '../roofline';
import { sumWorkMs, categorizeWork } from '../work-categories';
import type { Known } from './known';
import { scaleToTimedCallMs, findSlowRows } from './slow-op';

/** Healthy norms, attention and convolutions reach from a quarter to a half of the limit. */
const FAR = 0.12;
/** Work of one sort that runs below FAR is a finding once it takes this share of the call. */
const MUCH_SHARE = 0.2;

/** A convolution whose kernel covers its whole input is a matrix product. */
function isOnePatch({ rows: [{ operator, shapes: [input = [], weight = []] = [], args = [] }] }: Operation) {
  const isPlain = operator === 'aten::convolution' && /^\[0(, 0)*\]$/.test(args[4] ?? '');
  return isPlain && args[6] === 'False' && String(input.slice(1)) === String(weight.slice(1));
}

const choosePeaks = (it: Evidence) => (it.isTrace ? estimatePeaks(it.operations) : it.peaks);

/** The operations that run below FAR, grouped by sort. Only groups that take MUCH_SHARE of the call are kept. */
function groupFarOperations(operations: Operation[], evidence: Evidence) {
  const peaks = choosePeaks(evidence);
  const far = operations.filter((it) => it.isLarge && (computeRates([it], 0, peaks)?.ofLimit ?? 1) < FAR);
  return groups(far, (it) => categorizeWork(it.rows[0])).flatMap(([name, alike]) => {
    const rows = alike.flatMap((it) => it.rows);
    const ms = scaleToTimedCallMs(rows, evidence);
    return ms >= MUCH_SHARE * evidence.breakdown.totalMs
      ? { name, alike, rows, ms, ...computeRates(alike, 0, peaks) }
      : [];
  });
}

/** The costly operations that run far from the limit, including those that `slow-op` explains. */
export const listCostlyFarOperations = (evidence: Evidence): Operation[] =>
  groupFarOperations(evidence.operations, evidence).flatMap((it) => it.alike);

/** Work that `slow-op` explains is left to it. */
export function detectFarFromLimit({ evidence }: Known) {
  if (!evidence) return undefined;
  const { operations, operators, isTrace } = evidence;
  const explained = new Set(findSlowRows(evidence).flatMap(({ rows }) => rows));
  const unexplained = operations.filter((it) => !explained.has(it.rows[0]));
  const far = greatest(groupFarOperations(unexplained, evidence), (it) => it.ms);
  const costliest = far?.alike[0];
  if (!costliest || far.ofLimit === undefined) return undefined;
  const { name, rows, ms, ofLimit, bound } = far;
  const { operator, shapes, types, layer } = costliest.rows[0];
  return {
    work: { name, operator, shapes, types, layer },
    share: sumWorkMs(rows) / sumWorkMs(operators),
    savedMs: ms * (1 - ofLimit),
    ofLimit,
    bound,
    isOnePatch: isOnePatch(costliest),
    isTrace,
  };
}
