// The figures that come from a profiler: of a measurement's one profiled call, or of a trace.
import { sum } from 'd3-array';
import { mapDefined } from '../common/map-defined';
import { formatDuration, formatNumber } from '../common/units';
import type { Rates } from '../analysis/roofline';
import type { TraceAnalysis } from '../analysis/trace-analysis';
import type { KernelShare, Total } from '../analysis/work-totals';
import { countEvents } from '../recording/timeline';
import { BOUND_NAMES, formatByteCount } from '../words/report/phrases';
import { formatAmount, formatPreciseDuration, formatPrecisePercent } from '../words/report/quantities';
import type { Result } from './report';
import { type Cell, type RowDefinition, makeStrongCell, UNKNOWN } from './table';

export const COPY_KINDS = [
  { key: 'uploads', label: 'Uploads', detail: 'host to GPU' },
  { key: 'readbacks', label: 'Read-backs', detail: 'GPU to host' },
  { key: 'otherCopies', label: 'Other copies', detail: 'within or between GPUs' },
  { key: 'fills', label: 'Memory fills' },
] as const;

export const CPU_PARTS = [
  { key: 'launchMs', label: 'CPU launching', phrase: 'launching' },
  {
    key: 'waitMs',
    label: 'CPU waiting',
    phrase: 'waiting for the GPU',
    detail: 'for the GPU, inside the call',
  },
  { key: 'otherMs', label: 'CPU, other work', phrase: 'on other work' },
] as const;

export const PRECISIONS = [
  { key: 'halfTflops', label: 'fp16, bf16' },
  { key: 'tf32Tflops', label: 'TF32' },
  { key: 'fp32Tflops', label: 'fp32' },
  { key: 'fp64Tflops', label: 'fp64' },
] as const;

export const formatTflops = (rate: number) => `${formatNumber(rate)}\u00a0TFLOP/s`;
export const formatBandwidth = (rate: number) => `${formatNumber(rate)}\u00a0GB/s`;

export function formatRates({ tflops, gbPerSecond, bound }: Partial<Rates>): string {
  const cause = bound && `its limit is ${BOUND_NAMES[bound]}`;
  return [mapDefined(tflops, formatTflops), mapDefined(gbPerSecond, formatBandwidth), cause]
    .filter(Boolean)
    .join(' · ');
}

type EitherFact = RowDefinition<Result['analysis']>;

export const BREAKDOWN_FACTS: EitherFact[] = [
  ['GPU busy', ({ breakdown: it }) => it && makeStrongCell(formatPreciseDuration(it.busyMs))],
  [
    'GPU idle',
    ({ breakdown: it }) =>
      it && `${formatPreciseDuration(it.idleMs)} (${formatPrecisePercent(it.idleShare)})`,
  ],
  ...CPU_PARTS.map(({ key, label }): EitherFact => [
    label,
    (it) => mapDefined(it.breakdown?.cpu?.[key], formatPreciseDuration),
  ]),
  ['As a CUDA graph', (it) => mapDefined(it.breakdown?.graphMs, (ms) => `about ${formatDuration(ms)}`)],
];

function totalCell(total: Total): string | Cell {
  if (total.count === 0) return { text: 'none', tone: 'faint' };
  const size = mapDefined(total.bytes, (count) => `, ${formatByteCount(count)}`) ?? '';
  return `${formatAmount(total.count)} in ${formatPreciseDuration(total.sumMs)}${size}`;
}

export const COPY_FACTS = COPY_KINDS.map(({ key, label }): EitherFact => [
  label,
  ({ work }) => work && totalCell(work[key]),
]);

export const TRACE_FACTS: RowDefinition<TraceAnalysis>[] = [
  ['GPU', ({ device, gpuCount }) => (device.name ?? 'unknown') + (gpuCount > 1 ? ` (${gpuCount} GPUs)` : '')],
  ['Kernels', ({ work }) => formatAmount(work.kernels.count)],
  ['Kernel time', ({ work }) => makeStrongCell(formatPreciseDuration(work.kernels.sumMs))],
  ...COPY_FACTS,
  ['GPU span', ({ spanMs }) => formatPreciseDuration(spanMs)],
  ['  busy', ({ busyMs }) => formatPreciseDuration(busyMs)],
  ['  idle share', ({ idleShare }) => makeStrongCell(formatPrecisePercent(idleShare))],
  [
    'Launch to start, median',
    ({ launchDelayMs }) => mapDefined(launchDelayMs?.median, formatPreciseDuration) ?? UNKNOWN,
  ],
  ['  p95', ({ launchDelayMs }) => mapDefined(launchDelayMs?.p95, formatPreciseDuration) ?? UNKNOWN],
  ['  max', ({ launchDelayMs }) => mapDefined(launchDelayMs?.max, formatPreciseDuration) ?? UNKNOWN],
  [
    '  kernels left out',
    ({ kernelsWithoutLaunch: count }) => count > 0 && `${formatAmount(count)} with no launch call`,
  ],
  ['Deepest queue', ({ deepestQueue }) => mapDefined(deepestQueue, formatAmount) ?? UNKNOWN],
];

export const STEPS_FACT: RowDefinition<TraceAnalysis> = [
  'Steps',
  ({ step, findings }) =>
    formatAmount(step.count) +
    (findings.some((it) => it.code === 'cold-start' && !it.isAllCold) ? ', after the set-up' : ''),
];

/** A heading that says which part of a trace its figures are of. A measurement's are all of one call. */
export const addTraceScope = (title: string, { kind }: Result, part: 'one step' | 'the whole trace') =>
  kind === 'trace' ? `${title}, in ${part}` : title;

/** The costliest kernels, and then all the others as one, with no name. */
export function listKernelRows({ analysis: { work } }: Result): KernelShare[] {
  if (!work) return [];
  const top = work.topKernels.map((it) => ({ ...it, name: it.name.replace(/^void /, '') }));
  const count = work.kernels.count - countEvents(top);
  const sumMs = Math.max(0, work.kernels.sumMs - sum(top, (it) => it.sumMs));
  const others = { label: 'others', name: '', count, sumMs, share: sumMs / work.kernels.sumMs || 0 };
  return count > 0 ? [...top, others] : top;
}
