// The rows that come from a profiler, which a run and a trace have in common: the split of the time, the
// copies and the costliest kernels. The tables and the page's bars both take their labels from here.
import { sum } from 'd3-array';
import type { KernelShare, Total } from '../analysis/work-totals';
import { mapDefined } from '../common/map-defined';
import { formatDuration } from '../common/units';
import { countEvents } from '../recording/timeline';
import {
  formatAmount,
  formatByteCount,
  formatPreciseDuration,
  formatPrecisePercent,
} from '../words/report/quantities';
import type { Result } from './result';
import { type CellValue, makeStrongCell, type RowDefinition } from './table';

type WorkRow = RowDefinition<Result['analysis']>;

export const COPY_KINDS = [
  { key: 'uploads', label: 'Uploads', detail: 'CPU to GPU' },
  { key: 'readbacks', label: 'Read-backs', detail: 'GPU to CPU' },
  { key: 'otherCopies', label: 'Other copies', detail: 'within or between GPUs' },
  { key: 'fills', label: 'Memory fills' },
] as const;

export const CPU_PARTS = [
  { key: 'launchMs', label: 'CPU launching' },
  { key: 'waitMs', label: 'CPU waiting', detail: 'for the GPU, in syncs' },
  { key: 'otherMs', label: 'CPU, other work' },
] as const;

export const BREAKDOWN_ROWS: WorkRow[] = [
  ['GPU busy', ({ breakdown }) => breakdown && makeStrongCell(formatPreciseDuration(breakdown.busyMs))],
  [
    'GPU idle',
    ({ breakdown }) =>
      breakdown &&
      `${formatPreciseDuration(breakdown.idleMs)} (${formatPrecisePercent(breakdown.idleShare)})`,
  ],
  ...CPU_PARTS.map(({ key, label }): WorkRow => [
    label,
    ({ breakdown }) => mapDefined(breakdown?.cpu?.[key], formatPreciseDuration),
  ]),
  [
    'As a CUDA graph',
    ({ breakdown }) => mapDefined(breakdown?.graphMs, (ms) => `about ${formatDuration(ms)}`),
  ],
];

/** Writes "3 in 1.2 ms, 537 MB". */
function formatCopies({ count, sumMs, bytes }: Total): CellValue {
  if (count === 0) return { text: 'none', tone: 'faint' };
  const text = `${formatAmount(count)} in ${formatPreciseDuration(sumMs)}`;
  return bytes === undefined ? text : `${text}, ${formatByteCount(bytes)}`;
}

export const COPY_ROWS = COPY_KINDS.map(({ key, label }): WorkRow => [
  label,
  ({ work }) => work && formatCopies(work[key]),
]);

/** Lists the costliest kernels, and then all the others as one row with an empty name. */
export function listKernelRows({ analysis: { work } }: Result): KernelShare[] {
  if (!work) return [];
  const costliest = work.topKernels.map((kernel) => ({ ...kernel, name: kernel.name.replace(/^void /, '') }));
  const count = work.kernels.count - countEvents(costliest);
  if (count <= 0) return costliest;
  const sumMs = Math.max(0, work.kernels.sumMs - sum(costliest, (kernel) => kernel.sumMs));
  return [...costliest, { label: 'others', name: '', count, sumMs, share: sumMs / work.kernels.sumMs || 0 }];
}
