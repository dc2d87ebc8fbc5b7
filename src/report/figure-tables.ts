// Builds the tables of figures that follow the verdicts, with a column for each result. The rows here are
// computed. A row that shows a field just as the file recorded it belongs in recorded-fields.ts.
import { ASPECTS } from '../analysis/likeness';
import { findFinding } from '../analysis/findings';
import type { Analysis } from '../analysis/run-analysis';
import type { TraceAnalysis } from '../analysis/trace-analysis';
import { mapDefined } from '../common/map-defined';
import { formatNumber } from '../common/units';
import type { Clock, Run } from '../recording/run';
import { computeSpread, summarizeKnown } from '../recording/statistics';
import { describeLikeness, describeSpeedup, formatComparisonInterval } from '../words/report/comparison';
import {
  formatAmount,
  formatDurationRange,
  formatPreciseDuration,
  formatPrecisePercent,
} from '../words/report/quantities';
import { UNTRUSTED_PEAKS } from '../words/report/recorded-values';
import {
  CLOCK_KEYS,
  CLOCKS,
  GAUGE_KEYS,
  type GaugeKey,
  GAUGES,
  listRecordedRows,
  RUN_TABLE_TITLES,
  type RunTableTitle,
} from './recorded-fields';
import { listComparedRuns, listRunAnalyses, listRunResults } from './report';
import type { Result, RunResult } from './result';
import {
  buildTable,
  type CellValue,
  makeStrongCell,
  type RowDefinition,
  type Table,
  UNKNOWN_CELL,
} from './table';
import { BREAKDOWN_ROWS, COPY_ROWS } from './work-rows';

export function listRecordedClocks(run: Run) {
  return CLOCK_KEYS.flatMap((key) => {
    const clock = run[key];
    return clock ? { key, clock, ...CLOCKS[key] } : [];
  });
}

const formatMedian = ({ median }: Clock) => makeStrongCell(formatPreciseDuration(median));
const formatSpread = (clock: Clock) => mapDefined(computeSpread(clock), formatPrecisePercent);

/** A single run has a column for each clock. */
const CLOCK_ROWS_OF_ONE_RUN: RowDefinition<Clock>[] = [
  ['median', formatMedian],
  ['min', ({ min }) => formatPreciseDuration(min)],
  ['p95', ({ p95 }) => formatPreciseDuration(p95)],
  ['max', ({ max }) => formatPreciseDuration(max)],
  ['spread', formatSpread],
];

/** Several runs have a column each, so each clock gets a group of rows. */
const CLOCK_ROWS_OF_SEVERAL_RUNS = CLOCK_KEYS.flatMap((key): RowDefinition<Analysis>[] => [
  [`${CLOCKS[key].label}, median`, ({ run }) => mapDefined(run[key], formatMedian)],
  ['  min to max', ({ run }) => mapDefined(run[key], ({ min, max }) => formatDurationRange(min, max))],
  ['  p95', ({ run }) => mapDefined(run[key]?.p95, formatPreciseDuration)],
  ['  spread', ({ run }) => mapDefined(run[key], formatSpread)],
]);

function formatIntervalCell({ comparison, analysis }: RunResult): CellValue {
  if (comparison) return formatComparisonInterval(comparison);
  // The baseline of a pair has no interval of its own, so its cell is blank and not "unknown".
  return analysis.run.pair ? '' : undefined;
}

const COMPARISON_ROWS: RowDefinition<RunResult>[] = [
  ['Speed-up', ({ comparison }) => describeSpeedup(comparison)],
  ['  99% interval', formatIntervalCell],
  ...ASPECTS.map((aspect): RowDefinition<RunResult> => [
    `  ${aspect}`,
    ({ comparison }) => (comparison ? describeLikeness(comparison, aspect) : ''),
  ]),
];

/** Writes a gauge's median and, if the gauge moved, its range: "1840 MHz (1700–1980)". */
function formatGauge(run: Run, key: GaugeKey): CellValue {
  const readings = summarizeKnown(run.telemetry?.[key]);
  if (!readings) return undefined;
  const formatWhole = (value: number) => formatAmount(Math.round(value));
  const median = formatWhole(readings.median) + GAUGES[key].unit;
  const [min, max] = [formatWhole(readings.min), formatWhole(readings.max)];
  return min === max ? median : `${median} (${min}–${max})`;
}

function formatSlowdown({ run, findings }: Analysis): CellValue {
  if (findFinding(findings, 'throttled')) return { text: 'throttled', tone: 'warning' };
  const wasRead = run.telemetry?.slowdownMask?.some((mask) => mask !== null);
  return wasRead ? 'none' : undefined;
}

const formatCallRate = ({ throughput }: Analysis) => mapDefined(throughput?.callsPerSecond, formatNumber);

/** These rows follow the recorded rows of the same table. */
const COMPUTED_ROWS: Partial<Record<RunTableTitle, RowDefinition<Analysis>[]>> = {
  'Where the time goes': BREAKDOWN_ROWS,
  'Under the profiler': COPY_ROWS,
  Throughput: [
    ['TFLOP/s', ({ throughput }) => mapDefined(throughput?.tflops, formatNumber)],
    ['Items/s', ({ throughput }) => mapDefined(throughput?.itemsPerSecond, formatNumber)],
    ['Calls/s', (analysis) => (analysis.run.script ? undefined : formatCallRate(analysis))],
    ['Steps/s', (analysis) => analysis.run.script && formatCallRate(analysis)],
    [
      '  on average',
      ({ slowTail }) => slowTail && { text: formatNumber(1000 / slowTail.meanMs), tone: 'warning' },
    ],
  ],
  // The analysis drops the recorded peaks if it does not trust them.
  "The card's peaks": [['Trusted', ({ run, peaks }) => (run.peaks && !peaks ? UNTRUSTED_PEAKS : undefined)]],
  'Telemetry, median': [
    ...GAUGE_KEYS.map((key): RowDefinition<Analysis> => [
      GAUGES[key].label,
      ({ run }) => formatGauge(run, key),
    ]),
    ['Slowdown', formatSlowdown],
    ['Readings', ({ run }) => mapDefined(run.telemetry?.atMs.length, formatAmount)],
  ],
};

function formatGpus({ device, gpuCount }: TraceAnalysis): string {
  const name = device.name ?? 'unknown';
  return gpuCount > 1 ? `${name} (${gpuCount} GPUs)` : name;
}

const formatDelay = (ms: number | undefined) => mapDefined(ms, formatPreciseDuration) ?? UNKNOWN_CELL;

const WHOLE_TRACE_ROWS: RowDefinition<TraceAnalysis>[] = [
  ['GPU', formatGpus],
  ['Kernels', ({ work }) => formatAmount(work.kernels.count)],
  ['Kernel time', ({ work }) => makeStrongCell(formatPreciseDuration(work.kernels.sumMs))],
  ...COPY_ROWS,
  ['GPU span', ({ spanMs }) => formatPreciseDuration(spanMs)],
  ['  busy', ({ busyMs }) => formatPreciseDuration(busyMs)],
  ['  idle share', ({ idleShare }) => makeStrongCell(formatPrecisePercent(idleShare))],
  ['Launch to start, median', ({ launchDelayMs }) => formatDelay(launchDelayMs?.median)],
  ['  p95', ({ launchDelayMs }) => formatDelay(launchDelayMs?.p95)],
  ['  max', ({ launchDelayMs }) => formatDelay(launchDelayMs?.max)],
  [
    '  kernels left out',
    ({ kernelsWithoutLaunch: count }) => (count > 0 ? `${formatAmount(count)} with no launch` : undefined),
  ],
  ['Deepest queue', ({ deepestQueue }) => mapDefined(deepestQueue, formatAmount) ?? UNKNOWN_CELL],
];

function formatStepCount({ step, findings }: TraceAnalysis): string {
  const followsSetUp = findFinding(findings, 'cold-start')?.isAllCold === false;
  return formatAmount(step.count) + (followsSetUp ? ', after the set-up' : '');
}

const ALL_STEPS_ROWS: RowDefinition<TraceAnalysis>[] = [['Steps', formatStepCount], ...BREAKDOWN_ROWS];

/** The columns need headings only if the report has several results. */
function listHeadings(columns: Result[], allResults: Result[]): string[] {
  return allResults.length > 1 ? columns.map(({ name }) => name) : [];
}

function buildClockTable(analyses: Analysis[], headings: string[]): Table[] {
  if (analyses.length > 1) return buildTable('Clocks', CLOCK_ROWS_OF_SEVERAL_RUNS, analyses, headings);
  const recorded = analyses.flatMap(({ run }) => listRecordedClocks(run));
  const clocks = recorded.map(({ clock }) => clock);
  const labels = recorded.map(({ label }) => label);
  return buildTable('Clocks', CLOCK_ROWS_OF_ONE_RUN, clocks, labels);
}

function buildRunTables(results: Result[]): Table[] {
  const runs = listRunResults(results);
  const analyses = listRunAnalyses(results);
  const headings = listHeadings(runs, results);
  const [measurementTable = [], ...laterTables] = RUN_TABLE_TITLES.map((title) =>
    buildTable(title, [...listRecordedRows(title), ...(COMPUTED_ROWS[title] ?? [])], analyses, headings),
  );
  const hasComparison = listComparedRuns(runs).length > 0;
  return [
    ...measurementTable,
    ...(hasComparison ? buildTable('Against the baseline', COMPARISON_ROWS, runs, headings) : []),
    ...buildClockTable(analyses, headings),
    ...laterTables.flat(),
  ];
}

function buildTraceTables(results: Result[]): Table[] {
  const traces = results.filter((result) => result.kind === 'trace');
  const analyses = traces.map(({ analysis }) => analysis);
  const headings = listHeadings(traces, results);
  return [
    ...buildTable('The whole trace', WHOLE_TRACE_ROWS, analyses, headings),
    ...buildTable('All steps, summed', ALL_STEPS_ROWS, analyses, headings),
  ];
}

export function buildFigureTables(results: Result[]): { runTables: Table[]; traceTables: Table[] } {
  return { runTables: buildRunTables(results), traceTables: buildTraceTables(results) };
}
