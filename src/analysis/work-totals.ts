// Adds up a timeline's work by kind (kernels, copies and fills), and lists its costliest kernels.
import { sort } from 'd3-array';
import { sumWorkTotals, US_PER_MS, type WorkKind, type WorkTotal } from '../recording/timeline';

const TOP_KERNEL_COUNT = 5;

export interface Total {
  count: number;
  sumMs: number;
  /** The size of copies, where the profiler gives it for each of them. */
  bytes?: number;
}

export interface KernelShare extends Total {
  /** The profiler's own name for the kernel. */
  name: string;
  /** A name for a person, such as "matmul". */
  label: string;
  /** Its share of the time of all kernels. */
  share: number;
}

export interface WorkTotals {
  kernels: Total;
  uploads: Total;
  readbacks: Total;
  /** Copies within or between GPUs, or in a direction that the profiler does not name. */
  otherCopies: Total;
  fills: Total;
  topKernels: KernelShare[];
}

function addUpRows(rows: WorkTotal[]): Total {
  const { count, sumUs, bytes } = sumWorkTotals(rows);
  return { count, sumMs: sumUs / US_PER_MS, bytes };
}

export function computeWorkTotals(totals: WorkTotal[]): WorkTotals {
  const selectKind = (kind: WorkKind) => totals.filter((row) => row.kind === kind);
  const kernelRows = selectKind('kernel');
  const kernelsUs = sumWorkTotals(kernelRows).sumUs;
  // A row with no symbol is the sum of many cheap kernels.
  const kernelShares = sort(kernelRows, (row) => -row.sumUs).flatMap((row) =>
    row.symbol === undefined
      ? []
      : { name: row.symbol, label: row.name, ...addUpRows([row]), share: row.sumUs / kernelsUs || 0 },
  );
  return {
    kernels: addUpRows(kernelRows),
    uploads: addUpRows(selectKind('upload')),
    readbacks: addUpRows(selectKind('readback')),
    otherCopies: addUpRows(selectKind('copy')),
    fills: addUpRows(selectKind('fill')),
    topKernels: kernelShares.slice(0, TOP_KERNEL_COUNT),
  };
}
