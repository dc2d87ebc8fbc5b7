import { rollups, sum } from 'd3-array';
import { eventsIn, US_PER_MS, type WorkKind, type WorkTotal } from '../timeline';

const TOP_KERNELS = 5;

export interface Total {
  count: number;
  sumMs: number;
  /** For copies, where the profiler gives the size of each. */
  bytes?: number;
}

export interface Share extends Total {
  /** For a person, such as "matmul". */
  label: string;
  share: number;
}

export interface WorkTotals {
  kernels: Total;
  uploads: Total;
  readbacks: Total;
  /** Within or between GPUs, or of a direction that the profiler does not name. */
  otherCopies: Total;
  fills: Total;
  /** By the profiler's own name, with shares of the kernels' time. */
  topKernels: (Share & { name: string })[];
  /** The costliest sort of work, copies included, with its share of all work. */
  mainWork?: Share & { kind: WorkKind };
}

function totalOf(totals: WorkTotal[]): Total {
  const hasBytes = totals.length > 0 && totals.every((it) => it.bytes !== undefined);
  return {
    count: eventsIn(totals),
    sumMs: sum(totals, (it) => it.sumUs) / US_PER_MS,
    bytes: hasBytes ? sum(totals, (it) => it.bytes) : undefined,
  };
}

function shareOf(part: WorkTotal[], label: string, whole: Total): Share {
  const total = totalOf(part);
  return { label, ...total, share: total.sumMs / whole.sumMs || 0 };
}

export function workTotalsOf(totals: WorkTotal[]): WorkTotals {
  const ofKind = (kind: WorkKind) => totals.filter((it) => it.kind === kind);
  const [kernels, all] = [totalOf(ofKind('kernel')), totalOf(totals)];
  const costliestFirst = (a: Total, b: Total) => b.sumMs - a.sumMs;
  const sorts = rollups(
    totals,
    (part) => part,
    (it) => it.kind,
    (it) => it.name,
  ).flatMap(([kind, names]) => names.map(([name, part]) => ({ kind, ...shareOf(part, name, all) })));
  return {
    kernels,
    uploads: totalOf(ofKind('upload')),
    readbacks: totalOf(ofKind('readback')),
    otherCopies: totalOf(ofKind('copy')),
    fills: totalOf(ofKind('fill')),
    topKernels: ofKind('kernel')
      .flatMap((it) =>
        it.symbol === undefined ? [] : { name: it.symbol, ...shareOf([it], it.name, kernels) },
      )
      .sort(costliestFirst)
      .slice(0, TOP_KERNELS),
    mainWork: sorts.sort(costliestFirst)[0],
  };
}
