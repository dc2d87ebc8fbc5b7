// The rule for `far-from-limit`: large work that keeps the GPU busy, yet runs far below what the card can do.
import { greatest, groups } from 'd3-array';
import type { CallFacts } from '../call-facts';
import { findLaunchingLine } from '../lines';
import { computeRates, estimatePeaks, type Operation } from '../roofline';
import { categorizeWork, sumWorkMs } from '../work-categories';
import { isBatchedProduct, listMatrixSides, scaleToTimedCallMs } from './operator-rows';
import { findSlowRows } from './slow-rows';
import type { Finding } from './types';

/** Work is far from its limit below this share. Healthy norms, attention and convolutions reach 25 to 50%. */
export const FAR_SHARE_OF_LIMIT = 0.12;
/** The far work of one category is a finding once it takes this share of the call. */
const COSTLY_SHARE = 0.2;
/** A matrix with no longer side fills only a corner of the smallest tile that a kernel computes. */
const TINY_SIDE = 16;

/** A convolution with no padding, whose filter covers its whole input, is only a matrix product. */
function isOnePatch({ rows: [row] }: Operation): boolean {
  if (row.operator !== 'aten::convolution') return false;
  const [input = [], weight = []] = row.shapes ?? [];
  const [, padding = '', , transposed] = row.args?.slice(3) ?? [];
  const isPlain = /^\[0(, 0)*\]$/.test(padding) && transposed === 'False';
  return isPlain && String(input.slice(1)) === String(weight.slice(1));
}

const isBatchOfTinyProducts = ({ rows: [row] }: Operation): boolean =>
  isBatchedProduct(row) && listMatrixSides(row).every((side) => side <= TINY_SIDE);

/** Groups the far operations by category of work, and keeps the groups that are costly. */
function groupFarOperations(operations: Operation[], facts: CallFacts) {
  const peaks = facts.isTrace ? estimatePeaks(facts.operations) : facts.peaks;
  const isFar = (operation: Operation) =>
    operation.isLarge && (computeRates([operation], 0, peaks)?.ofLimit ?? 1) < FAR_SHARE_OF_LIMIT;
  return groups(operations.filter(isFar), (operation) => categorizeWork(operation.rows[0]))
    .map(([category, members]) => {
      const rows = members.flatMap((operation) => operation.rows);
      const ms = scaleToTimedCallMs(rows, facts);
      return { category, members, rows, ms, rates: computeRates(members, 0, peaks) };
    })
    .filter(({ ms }) => ms >= COSTLY_SHARE * facts.callMs);
}

/** The costly operations that run far from the limit, including those that `slow-op` explains. */
export const listCostlyFarOperations = (facts: CallFacts): Operation[] =>
  groupFarOperations(facts.operations, facts).flatMap((group) => group.members);

export function detectFarFromLimit(facts: CallFacts): Finding<'far-from-limit'> | undefined {
  const { operations, operators, isTrace } = facts;
  // Work that has a known faster form is left to `slow-op`.
  const explainedRows = new Set(findSlowRows(facts).flatMap(({ rows }) => rows));
  const unexplained = operations.filter((operation) => !explainedRows.has(operation.rows[0]));
  const group = greatest(groupFarOperations(unexplained, facts), ({ ms }) => ms);
  const costliest = group?.members[0];
  if (!costliest || group.rates?.ofLimit === undefined) return undefined;
  const { ofLimit, bound } = group.rates;
  const { operator, shapes, types, layer } = costliest.rows[0];
  return {
    code: 'far-from-limit',
    lineId: findLaunchingLine(group.rows),
    work: { name: group.category, operator, shapes, types, layer },
    share: sumWorkMs(group.rows) / sumWorkMs(operators),
    savedMs: group.ms * (1 - ofLimit),
    ofLimit,
    bound,
    isOnePatch: isOnePatch(costliest),
    isTinyProducts: isBatchOfTinyProducts(costliest),
    isTrace,
  };
}
