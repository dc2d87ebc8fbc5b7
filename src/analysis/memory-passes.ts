// The passes over memory that slow work makes, and the fewest bytes that one fused kernel would move instead.
import { range, rollups, sum } from 'd3-array';
import type { OperatorTotal } from '../recording/timeline';
import { computeOperatorCost } from './operator-costs';

const MOST_PASSES = 9;

/** Known only if the whole call is one chain on one shape. Fused, it reads and writes one tensor, as `neg` does. */
function leastFusedBytes(chain: OperatorTotal[], all: OperatorTotal[]) {
  const tensors = all.flatMap(({ shapes = [], types = [] }) =>
    shapes.flatMap((shape, at) => (shape.length > 0 ? { shapes: [shape], types: [types[at] ?? ''] } : [])),
  );
  const isOneChain =
    chain.length === all.length && new Set(tensors.map((it) => JSON.stringify(it))).size === 1;
  const reduces = chain.some((it) => it.symbol?.includes('reduce_kernel'));
  return isOneChain && !reduces && chain[0]
    ? computeOperatorCost({ ...chain[0], ...tensors[0], operator: 'aten::neg' })?.bytes
    : undefined;
}

export function describeMemoryPasses(rows: OperatorTotal[], all: OperatorTotal[]) {
  const calls = rollups(
    rows,
    (alike) => sum(alike, (it) => it.calls ?? it.count),
    (it) => it.operator?.replace(/^aten::(_foreach_)?|_$/g, '') ?? '',
  );
  const rounds = range(MOST_PASSES).flatMap((round) => calls.filter(([, count]) => count > round));
  return {
    /** A sample of the operators, such as "mul". Totals do not keep their order. */
    passes: rounds.slice(0, MOST_PASSES).map(([name]) => name),
    leastFusedBytes: leastFusedBytes(rows, all),
  };
}
