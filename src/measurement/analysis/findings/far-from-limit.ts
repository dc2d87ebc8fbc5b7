// Large work that keeps the GPU busy, yet runs at a small share of what the card can do.
import { greatest, groups, sum } from 'd3-array';
import type { Evidence } from '../evidence';
import { type Operation, peaksShownBy, ratesOf } from '../limits';
import { msOf, sortOf } from '../work-sorts';
import type { Known } from './known';
import { partOfCallMs, slowRowsOf } from './slow-work';

/** Healthy norms, attention and convolutions reach from a quarter to a half of the limit. */
const FAR = 0.12;
/** Far work of one sort is a finding once it takes this share of the call. */
const MUCH_SHARE = 0.2;

/** A convolution whose kernel covers its whole input is a matrix product. */
function isOnePatch({ rows: [{ operator, shapes: [input = [], weight = []] = [], args = [] }] }: Operation) {
  const isPlain = operator === 'aten::convolution' && /^\[0(, 0)*\]$/.test(args[4] ?? '');
  return isPlain && args[6] === 'False' && String(input.slice(1)) === String(weight.slice(1));
}

const peaksOf = (it: Evidence) => (it.isTrace ? peaksShownBy(it.operations) : it.peaks);

function farOperationsOf(evidence: Evidence): Operation[] {
  const peaks = peaksOf(evidence);
  return evidence.operations.filter((it) => it.isLarge && (ratesOf([it], 0, peaks)?.ofLimit ?? 1) < FAR);
}

/** The far work that takes much of the call, whichever finding names its cause. */
export function costlyFarOperationsOf(evidence: Evidence): Operation[] {
  return groups(farOperationsOf(evidence), (it) => sortOf(it.rows[0])).flatMap(([, alike]) => {
    const rows = alike.flatMap((it) => it.rows);
    return partOfCallMs(rows, evidence) >= MUCH_SHARE * evidence.breakdown.totalMs ? alike : [];
  });
}

/** Work that `slow-op` explains is left to it. */
export function farFromLimit({ evidence }: Known) {
  if (!evidence) return undefined;
  const { operators, breakdown, isTrace } = evidence;
  const explained = new Set(slowRowsOf(evidence).flatMap(({ rows }) => rows));
  const far = farOperationsOf(evidence).filter((it) => !explained.has(it.rows[0]));
  const bySort = groups(far, (it) => sortOf(it.rows[0]));
  const [name = '', alike = []] = greatest(bySort, ([, those]) => sum(those, (it) => it.ms)) ?? [];
  const [costliest] = alike;
  const rows = alike.flatMap((it) => it.rows);
  const { ofLimit, bound } = ratesOf(alike, 0, peaksOf(evidence)) ?? {};
  const ms = partOfCallMs(rows, evidence);
  if (!costliest || ofLimit === undefined || ms < MUCH_SHARE * breakdown.totalMs) return undefined;
  const { operator, shapes, types, layer } = costliest.rows[0];
  return {
    work: { name, operator, shapes, types, layer },
    share: msOf(rows) / msOf(operators),
    savedMs: ms * (1 - ofLimit),
    ofLimit,
    bound,
    isOnePatch: isOnePatch(costliest),
    isTrace,
  };
}
