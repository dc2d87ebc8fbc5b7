// Describes the passes over memory that some work makes, and the bytes that one fused kernel would move instead.
import { group } from 'd3-array';
import type { GpuWork, OperatorTotal } from '../recording/timeline';
import { computeOperatorCost } from './operator-costs';

const MOST_PASSES_LISTED = 9;

export interface MemoryPasses {
  /** The first operators, such as "mul" and "add", in the order in which they ran. */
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

/** A long chain lists an operator once for each unbroken run of its kernels, so that more of the chain shows. */
function listPasses(rows: OperatorTotal[], work: GpuWork[]): string[] {
  const byName = group(rows, (row) => row.name);
  const byOrigin = group(
    rows,
    (row) => row.name,
    (row) => row.operator,
    (row) => row.phase,
  );
  const rowsInOrder = work.flatMap(({ name, operator, phase }) => {
    const matchingRows = operator ? byOrigin.get(name)?.get(operator)?.get(phase) : byName.get(name);
    return matchingRows?.[0] ?? [];
  });
  // A crowded timeline merges neighbouring kernels, and may have kept none of these by name.
  const all = (rowsInOrder.length > 0 ? rowsInOrder : rows).map(
    (row) => row.operator?.replace(/^aten::(_foreach_)?|_$/g, '') ?? '',
  );
  const runs = all.filter((operator, index) => operator !== all[index - 1]);
  return (all.length > MOST_PASSES_LISTED && runs.length > 2 ? runs : all).slice(0, MOST_PASSES_LISTED);
}

export function describeMemoryPasses(
  rows: OperatorTotal[],
  allRows: OperatorTotal[],
  work: GpuWork[],
): MemoryPasses {
  return { passes: listPasses(rows, work), leastFusedBytes: countLeastFusedBytes(rows, allRows) };
}
