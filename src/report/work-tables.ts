import { sum } from 'd3-array';
import type { Breakdown } from '../measurement/analysis/breakdown';
import type { Share, Total, WorkTotals } from '../measurement/analysis/work-totals';
import { amount, bytes, duration, percent, WORK_NAMES } from './quantities';
import type { Result } from './report';
import { type Cell, type Fact } from './table';
import { ifKnown } from '../common/if-known';
import { eventsIn } from '../measurement/timeline';
import { roundToDigits } from '../common/units';

// What a measurement's timeline and a trace both give.

export const BREAKDOWN_FACTS: Fact<Breakdown | undefined>[] = [
  ['GPU busy', (it) => it && { text: duration(it.busyMs), tone: 'strong' }],
  ['GPU idle', (it) => it && `${duration(it.idleMs)} (${percent(it.idleShare)})`],
  ['CPU launching', (it) => ifKnown(it?.cpu?.launchMs, duration)],
  ['CPU waiting', (it) => ifKnown(it?.cpu?.waitMs, duration)],
  ['CPU, other work', (it) => ifKnown(it?.cpu?.otherMs, duration)],
  ['As a CUDA graph', (it) => ifKnown(it?.graphMs, (ms) => `about ${duration(roundToDigits(ms, 2))}`)],
];

function totalCell(total: Total): string | Cell {
  if (total.count === 0) return { text: 'none', tone: 'faint' };
  const size = ifKnown(total.bytes, (count) => `, ${bytes(count)}`) ?? '';
  return `${amount(total.count)} in ${duration(total.sumMs)}${size}`;
}

export const COPY_FACTS: Fact<WorkTotals | undefined>[] = [
  [WORK_NAMES.upload, (it) => it && totalCell(it.uploads)],
  [WORK_NAMES.readback, (it) => it && totalCell(it.readbacks)],
  [WORK_NAMES.copy, (it) => it && totalCell(it.otherCopies)],
  [WORK_NAMES.fill, (it) => it && totalCell(it.fills)],
];

export const workOf = (result: Result) => (result.kind === 'run' ? result.analysis.work : result.analysis);

/** The costliest kernels, and then all the others as one. */
export function kernelRows(result: Result): (Share & { symbol: string })[] {
  const work = workOf(result);
  if (!work) return [];
  const top = work.topKernels.map(({ name, ...share }) => ({ ...share, symbol: name.replace(/^void /, '') }));
  const count = work.kernels.count - eventsIn(top);
  const sumMs = Math.max(0, work.kernels.sumMs - sum(top, (it) => it.sumMs));
  return count > 0
    ? [...top, { label: 'others', symbol: '', count, sumMs, share: sumMs / work.kernels.sumMs || 0 }]
    : top;
}
