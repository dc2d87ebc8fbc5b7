import type { GpuWork, Trace, WorkKind } from '../trace';
import type { Finding } from './findings/finding';
import { ascending, type Statistics, sum, summarizeKnown } from './statistics';

const TOP_KERNELS = 5;
const US_PER_MS = 1000;

const PROFILED: Finding = {
  code: 'profiled',
  message:
    'All of these figures were taken under a profiler, which slows every launch and so inflates idle time ' +
    'and delays. A trace holds no CUDA event timing: for figures to publish, run measure.',
};

export interface Total {
  count: number;
  sumMs: number;
  /** For copies, where the trace gives the size of each. */
  bytes?: number;
}

export interface TraceAnalysis {
  device: Trace['device'];
  gpuCount: number;
  kernels: Total;
  uploads: Total;
  readbacks: Total;
  /** Within or between GPUs, or of a direction that the trace does not name. */
  otherCopies: Total;
  fills: Total;
  /** From the start of a GPU's first work to the end of its last, summed over the GPUs. */
  spanMs: number;
  /** The part of the span in which any stream had work. */
  busyMs: number;
  idleShare: number;
  /** From the start of the CPU's call to the start of the kernel. Absent where the trace has no calls. */
  launchDelayMs?: Statistics;
  /** The most work on one GPU that was launched and had not yet started. */
  deepestQueue?: number;
  topKernels: (Total & { name: string })[];
  findings: Finding[];
}

function groupBy(work: GpuWork[], key: 'device' | 'name'): Map<string, GpuWork[]> {
  const groups = new Map<string, GpuWork[]>();
  for (const item of work) {
    const group = groups.get(item[key]);
    if (group) group.push(item);
    else groups.set(item[key], [item]);
  }
  return groups;
}

function totalOf(work: GpuWork[]): Total {
  const sizes = work.flatMap((it) => it.bytes ?? []);
  return {
    count: work.length,
    sumMs: sum(work.map((it) => it.durationUs)) / US_PER_MS,
    bytes: sizes.length > 0 && sizes.length === work.length ? sum(sizes) : undefined,
  };
}

/** Streams overlap, so idle time is the gaps in their union, not the span less the sum. */
function occupancyOf(work: GpuWork[]): { spanUs: number; idleUs: number } {
  const inOrder = work.toSorted((a, b) => a.startUs - b.startUs);
  // Counted from the first start: beside a Unix time in microseconds, a double drops a duration's fraction.
  const origin = inOrder[0]?.startUs ?? 0;
  let spanUs = 0;
  let idleUs = 0;
  for (const { startUs, durationUs } of inOrder) {
    idleUs += Math.max(0, startUs - origin - spanUs);
    spanUs = Math.max(spanUs, startUs - origin + durationUs);
  }
  return { spanUs, idleUs };
}

/** The CPU's and the GPU's clocks are aligned only roughly, so work can seem to start before its launch. */
function delayUs({ startUs, launchUs }: GpuWork): number | undefined {
  return launchUs === undefined ? undefined : Math.max(0, startUs - launchUs);
}

function deepestQueueOf(work: GpuWork[]): number {
  const waited = work.filter((it) => delayUs(it));
  const starts = ascending(waited.map((it) => it.startUs));
  let started = 0;
  let deepest = 0;
  ascending(waited.flatMap((it) => it.launchUs ?? [])).forEach((launchUs, launchedBefore) => {
    while ((starts[started] ?? Infinity) <= launchUs) started += 1;
    deepest = Math.max(deepest, launchedBefore + 1 - started);
  });
  return deepest;
}

export function analyzeTrace({ device, work }: Trace): TraceAnalysis {
  const ofKind = (kind: WorkKind): GpuWork[] => work.filter((it) => it.kind === kind);
  const kernels = ofKind('kernel');
  const gpus = [...groupBy(work, 'device').values()];
  const occupancies = gpus.map(occupancyOf);
  const spanUs = sum(occupancies.map((it) => it.spanUs));
  const idleUs = sum(occupancies.map((it) => it.idleUs));
  return {
    device,
    gpuCount: gpus.length,
    kernels: totalOf(kernels),
    uploads: totalOf(ofKind('upload')),
    readbacks: totalOf(ofKind('readback')),
    otherCopies: totalOf(ofKind('copy')),
    fills: totalOf(ofKind('fill')),
    spanMs: spanUs / US_PER_MS,
    busyMs: Math.max(0, spanUs - idleUs) / US_PER_MS,
    idleShare: spanUs > 0 ? Math.min(1, idleUs / spanUs) : 0,
    launchDelayMs: summarizeKnown(kernels.map(delayUs).map((us) => us && us / US_PER_MS)),
    deepestQueue: work.some((it) => it.launchUs !== undefined)
      ? gpus.reduce((deepest, gpu) => Math.max(deepest, deepestQueueOf(gpu)), 0)
      : undefined,
    topKernels: [...groupBy(kernels, 'name')]
      .map(([name, group]) => ({ name, ...totalOf(group) }))
      .sort((a, b) => b.sumMs - a.sumMs)
      .slice(0, TOP_KERNELS),
    findings: [PROFILED],
  };
}
