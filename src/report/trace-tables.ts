import { ifKnown } from '../common/if-known';
import type { TraceAnalysis } from '../measurement/analysis/trace-analysis';
import { amount, duration, percent } from './quantities';
import { tagOf, type TraceResult } from './report';
import { type Fact, factTable, type Table, UNKNOWN } from './table';
import { BREAKDOWN_FACTS, COPY_FACTS } from './work-tables';

function delayFact(label: string, statistic: 'median' | 'p95' | 'max'): Fact<TraceAnalysis> {
  return [label, ({ launchDelayMs }) => ifKnown(launchDelayMs?.[statistic], duration) ?? UNKNOWN];
}

const FACTS: Fact<TraceAnalysis>[] = [
  ['GPU', ({ device, gpuCount }) => (device.name ?? 'unknown') + (gpuCount > 1 ? ` (${gpuCount} GPUs)` : '')],
  ['Kernels', ({ kernels }) => amount(kernels.count)],
  ['Kernel time', ({ kernels }) => ({ text: duration(kernels.sumMs), tone: 'strong' })],
  ...COPY_FACTS,
  ['GPU span', ({ spanMs }) => duration(spanMs)],
  ['  busy', ({ busyMs }) => duration(busyMs)],
  ['  idle share', ({ idleShare }) => ({ text: percent(idleShare), tone: 'strong' })],
  delayFact('Launch to start, median', 'median'),
  delayFact('  p95', 'p95'),
  delayFact('  max', 'max'),
  [
    '  kernels left out',
    ({ kernelsWithoutLaunch: count }) => (count > 0 ? `${amount(count)} with no launch call` : undefined),
  ],
  ['Deepest queue', ({ deepestQueue }) => ifKnown(deepestQueue, amount) ?? UNKNOWN],
];

export function traceTables(results: TraceResult[], numbered: boolean): Table[] {
  const analyses = results.map((it) => it.analysis);
  const columns = numbered ? results.map(tagOf) : [];
  return [
    ...factTable('Trace, under a profiler', FACTS, analyses, columns),
    ...factTable(
      "From the CPU's start",
      BREAKDOWN_FACTS,
      analyses.map((it) => it.breakdown),
      columns,
    ),
  ];
}
