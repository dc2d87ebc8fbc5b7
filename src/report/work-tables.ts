// The figures that come from a profiler: of a measurement's one profiled call, or of a trace.
import { sum } from 'd3-array';
import { ifKnown } from '../common/if-known';
import { formatDuration, formatNumber } from '../common/units';
import type { Rates } from '../measurement/analysis/limits';
import type { TraceAnalysis } from '../measurement/analysis/trace-analysis';
import type { KernelShare, Total } from '../measurement/analysis/work-totals';
import { eventsIn } from '../measurement/timeline';
import { BOUNDS, bytes } from '../words/report/phrases';
import { amount, duration, percent } from './quantities';
import type { Result } from './report';
import { type Cell, type Fact, strong, UNKNOWN } from './table';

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

export const tflopsText = (rate: number) => `${formatNumber(rate)}\u00a0TFLOP/s`;
export const bandwidthText = (rate: number) => `${formatNumber(rate)}\u00a0GB/s`;

export function ratesText({ tflops, gbPerSecond, bound }: Partial<Rates>): string {
  const cause = bound && `its limit is ${BOUNDS[bound]}`;
  return [ifKnown(tflops, tflopsText), ifKnown(gbPerSecond, bandwidthText), cause]
    .filter(Boolean)
    .join(' · ');
}

type EitherFact = Fact<Result['analysis']>;

export const BREAKDOWN_FACTS: EitherFact[] = [
  ['GPU busy', ({ breakdown: it }) => it && strong(duration(it.busyMs))],
  ['GPU idle', ({ breakdown: it }) => it && `${duration(it.idleMs)} (${percent(it.idleShare)})`],
  ...CPU_PARTS.map(({ key, label }): EitherFact => [
    label,
    (it) => ifKnown(it.breakdown?.cpu?.[key], duration),
  ]),
  ['As a CUDA graph', (it) => ifKnown(it.breakdown?.graphMs, (ms) => `about ${formatDuration(ms)}`)],
];

function totalCell(total: Total): string | Cell {
  if (total.count === 0) return { text: 'none', tone: 'faint' };
  const size = ifKnown(total.bytes, (count) => `, ${bytes(count)}`) ?? '';
  return `${amount(total.count)} in ${duration(total.sumMs)}${size}`;
}

export const COPY_FACTS = COPY_KINDS.map(({ key, label }): EitherFact => [
  label,
  ({ work }) => work && totalCell(work[key]),
]);

export const TRACE_FACTS: Fact<TraceAnalysis>[] = [
  ['GPU', ({ device, gpuCount }) => (device.name ?? 'unknown') + (gpuCount > 1 ? ` (${gpuCount} GPUs)` : '')],
  ['Kernels', ({ work }) => amount(work.kernels.count)],
  ['Kernel time', ({ work }) => strong(duration(work.kernels.sumMs))],
  ...COPY_FACTS,
  ['GPU span', ({ spanMs }) => duration(spanMs)],
  ['  busy', ({ busyMs }) => duration(busyMs)],
  ['  idle share', ({ idleShare }) => strong(percent(idleShare))],
  ['Launch to start, median', ({ launchDelayMs }) => ifKnown(launchDelayMs?.median, duration) ?? UNKNOWN],
  ['  p95', ({ launchDelayMs }) => ifKnown(launchDelayMs?.p95, duration) ?? UNKNOWN],
  ['  max', ({ launchDelayMs }) => ifKnown(launchDelayMs?.max, duration) ?? UNKNOWN],
  [
    '  kernels left out',
    ({ kernelsWithoutLaunch: count }) => count > 0 && `${amount(count)} with no launch call`,
  ],
  ['Deepest queue', ({ deepestQueue }) => ifKnown(deepestQueue, amount) ?? UNKNOWN],
];

export const STEPS_FACT: Fact<TraceAnalysis> = [
  'Steps',
  ({ step, findings }) =>
    amount(step.count) +
    (findings.some((it) => it.code === 'cold-start' && !it.isAllCold) ? ', after the set-up' : ''),
];

/** A heading that says which part of a trace its figures are of. A measurement's are all of one call. */
export const scoped = (title: string, { kind }: Result, part: 'one step' | 'the whole trace') =>
  kind === 'trace' ? `${title}, in ${part}` : title;

/** The costliest kernels, and then all the others as one, with no name. */
export function kernelRows({ analysis: { work } }: Result): KernelShare[] {
  if (!work) return [];
  const top = work.topKernels.map((it) => ({ ...it, name: it.name.replace(/^void /, '') }));
  const count = work.kernels.count - eventsIn(top);
  const sumMs = Math.max(0, work.kernels.sumMs - sum(top, (it) => it.sumMs));
  const others = { label: 'others', name: '', count, sumMs, share: sumMs / work.kernels.sumMs || 0 };
  return count > 0 ? [...top, others] : top;
}
