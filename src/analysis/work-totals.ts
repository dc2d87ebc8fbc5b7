import { sort } from 'd3-array';
import { sumWorkTotals, US_PER_MS, type WorkKind, type WorkTotal } from '../recording/timeline';

const TOP_KERNELS = 5;

export interface Total {
  count: number;
  sumMs: number;
  /** For copies, where the profiler gives the size of each. */
  bytes?: number;
}

export interface KernelShare extends Total {
  /** The profiler's own name. */
  name: string;
  /** For a person, such as "matmul". */
  label: string;
  /** Of the kernels' time. */
  share: number;
}

export interface WorkTotals {
  kernels: Total;
  uploads: Total;
  readbacks: Total;
  /** Within or between GPUs, or of a direction that the profiler does not name. */
  otherCopies: Total;
  fills: Total;
  topKernels: KernelShare[];
}

function totalOf(rows: WorkTotal[]): Total {
  const { count, sumUs, bytes } = sumWorkTotals(rows);
  return { count, sumMs: sumUs / US_PER_MS, bytes };
}

export function computeWorkTotals(totals: WorkTotal[]): WorkTotals {
  const ofKind = (kind: WorkKind) => totals.filter((it) => it.kind === kind);
  const kernelsUs = sumWorkTotals(ofKind('kernel')).sumUs;
  const shares = sort(ofKind('kernel'), (it) => -it.sumUs).flatMap((it) =>
    it.symbol === undefined
      ? []
      : { name: it.symbol, label: it.name, ...totalOf([it]), share: it.sumUs / kernelsUs || 0 },
  );
  return {
    kernels: totalOf(ofKind('kernel')),
    uploads: totalOf(ofKind('upload')),
    readbacks: totalOf(ofKind('readback')),
    otherCopies: totalOf(ofKind('copy')),
    fills: totalOf(ofKind('fill')),
    topKernels: shares.slice(0, TOP_KERNELS),
  };
}
