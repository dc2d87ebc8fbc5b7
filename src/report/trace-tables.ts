import type { TraceAnalysis } from '../measurement/analysis/trace-analysis';
import type { Total } from '../measurement/analysis/work-totals';
import { amount, bytes, duration, percent } from './quantities';
import { tagOf, type TraceResult } from './report';
import { type Cell, type Fact, factTable, ifKnown, type Table, UNKNOWN } from './table';

function totalCell(total: Total): string | Cell {
  if (total.count === 0) return { text: 'none', tone: 'faint' };
  const size = ifKnown(total.bytes, (count) => `, ${bytes(count)}`) ?? '';
  return `${amount(total.count)} in ${duration(total.sumMs)}${size}`;
}

function delayFact(label: string, statistic: 'median' | 'p95' | 'max'): Fact<TraceAnalysis> {
  return [label, ({ launchDelayMs }) => ifKnown(launchDelayMs?.[statistic], duration) ?? UNKNOWN];
}

const FACTS: Fact<TraceAnalysis>[] = [
  ['GPU', ({ device, gpuCount }) => (device.name ?? 'unknown') + (gpuCount > 1 ? ` (${gpuCount} GPUs)` : '')],
  ['Kernels', ({ kernels }) => amount(kernels.count)],
  ['Kernel time', ({ kernels }) => ({ text: duration(kernels.sumMs), tone: 'strong' })],
  ['Uploads', ({ uploads }) => totalCell(uploads)],
  ['Read-backs', ({ readbacks }) => totalCell(readbacks)],
  ['Other copies', ({ otherCopies }) => totalCell(otherCopies)],
  ['Memory fills', ({ fills }) => totalCell(fills)],
  ['GPU span', ({ spanMs }) => duration(spanMs)],
  ['  busy', ({ busyMs }) => duration(busyMs)],
  ['  idle share', ({ idleShare }) => ({ text: percent(idleShare), tone: 'strong' })],
  delayFact('Launch to start, median', 'median'),
  delayFact('  p95', 'p95'),
  delayFact('  max', 'max'),
  ['Deepest queue', ({ deepestQueue }) => ifKnown(deepestQueue, amount) ?? UNKNOWN],
];

export function traceTables(results: TraceResult[], numbered: boolean): Table[] {
  const analyses = results.map((it) => it.analysis);
  return factTable('Trace, under a profiler', FACTS, analyses, numbered ? results.map(tagOf) : []);
}

/** A C++ kernel's name runs to thousands of characters. */
export function kernelName(name: string, length: number): string {
  const bare = name.replace(/^void /, '') || 'unnamed';
  return bare.length > length ? `${bare.slice(0, length - 1)}…` : bare;
}
