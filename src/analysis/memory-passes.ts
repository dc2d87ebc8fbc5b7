// Describes the passes over memory that some work makes, and the bytes that one fused kernel would move instead.
import { range, rollups, sum } from 'd3-array';
import type { OperatorTotal } from '../recording/timeline';
import { computeOperatorCost } from './operator-costs';

const MOST_PASSES_LISTED = 9;

export interface MemoryPasses {
  /** A sample of the operators, such as "mul" and "add". The recorded totals do not keep their order. */
  passes: string[];
  /** It is known only if the whole call is one elementwise chain on tensors of one shape and type. */
  leastFusedBytes?: number;
}

function countLeastFusedBytes(chain: OperatorTotal[], allRows: OperatorTotal[]): number | undefined {
  const tensors = allRows.flatMap(({ shapes = [], types = [] }) =>
    shapes.flatMap((shape, input) =>
      shape.length > 0 ? { shapes: [shape], types: [types[input] ?? ''] } : [],
    ),
  );
  const hasOneShape = new Set(tensors.map((tensor) => JSON.stringify(tensor))).size === 1;
  const hasReduction = chain.some((row) => row.symbol?.includes('reduce_kernel'));
  if (!chain[0] || chain.length !== allRows.length || !hasOneShape || hasReduction) return undefined;
  // The fused chain reads one tensor and writes one, which is what a single `neg` does.
  return computeOperatorCost({ ...chain[0], ...tensors[0], operator: 'aten::neg' })?.bytes;
}

export function describeMemoryPasses(rows: OperatorTotal[], allRows: OperatorTotal[]): MemoryPasses {
  const callsByOperator = rollups(
    rows,
    (ownRows) => sum(ownRows, (row) => row.calls ?? row.count),
    (row) => row.operator?.replace(/^aten::(_foreach_)?|_$/g, '') ?? '',
  );
  // Each operator is listed once before any is listed again, so that the sample shows as many as it can.
  const inTurns = range(MOST_PASSES_LISTED).flatMap((turn) =>
    callsByOperator.filter(([, calls]) => calls > turn),
  );
  return {
    passes: inTurns.slice(0, MOST_PASSES_LISTED).map(([operator]) => operator),
    leastFusedBytes: countLeastFusedBytes(rows, allRows),
  };
}
