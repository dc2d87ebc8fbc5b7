import fc from 'fast-check';
import { expect, it } from 'vitest';
import { makeLinearAxis, makeSizeAxis, makeTimeAxisOfAnyRange } from '../../src/report/html/axis';
import { thinOutPoints } from '../../src/report/html/chart';
import { buildSweepCharts } from '../../src/report/html/overview-charts';
import { formatPage } from '../../src/report/html/page';
import { buildRunCharts } from '../../src/report/html/run-charts';
import { listRunResults, findReportSeries } from '../../src/report/report';
import type { Curve } from '../../src/analysis/curve';
import { findSweeps } from '../../src/analysis/sweeps';
import { PAGE_NOTES } from '../../src/words/report/page';
import { example, fixture, measurement, SEEDED, summaryEntry, traceEvent } from '../recording/documents';
import { anyMeasurements, fullMeasurement, HOSTILE_NAME, reportOf } from './results';

const captions = (...documents) => formatPage(reportOf(...documents)).match(/(?<=<figcaption>)[^<]+/g) ?? [];
const chartOf = (document, title) =>
  buildRunCharts(listRunResults(reportOf(document))[0].analysis).find((it) => it.title === title)!;
const sized = (size, ms, gpu = 'A') =>
  fullMeasurement(ms, { name: `Linear ${size}, fp32`, size }, { device: { name: gpu } });
const timeCharts = (...documents) =>
  findReportSeries(listRunResults(reportOf(...documents))).map((it) => buildSweepCharts(it as Curve).at(-1)!);
const curvesIn = (...documents) => timeCharts(...documents).map(({ series }) => series[0].points.join(' '));

it('plots what a file holds, and nothing else', () => {
  const ofSamples = [
    'Events: distribution',
    'Events: in run order',
    'Submit: distribution',
    'Submit: in run order',
  ];
  expect(captions(measurement())).toEqual(ofSamples);
  expect(captions(fullMeasurement())).toEqual([
    ...ofSamples,
    'Clock speeds during the measurement',
    'Power during the measurement',
  ]);
  expect(captions(summaryEntry())).toEqual([]);
  expect(captions(sized(1024, 1), sized(2048, 8)).slice(0, 2)).toEqual([
    'Throughput against size',
    'Time against size',
  ]);
  expect(captions(sized(1024, 1), sized(1024, 2, 'B'))).not.toContain('Time against size');
});

it('draws a sweep in order of size, one for each GPU', () => {
  const runs = [sized(2048, 8), sized(1024, 1), sized(1024, 2, 'B'), sized(2048, 16, 'B')];
  expect(curvesIn(...runs)).toEqual(['1024,1 2048,8', '1024,2 2048,16']);
  expect(formatPage(reportOf(...runs)).match(/(?<=<h2>)Linear N[^<]*/g)).toEqual([
    'Linear N, fp32: 2 sizes, from Linear 1024, fp32, A',
    'Linear N, fp32: 2 sizes, from Linear 1024, fp32, B',
  ]);
});

it.each([
  [(size) => ({ name: `attention seq=${size}`, size }), 'attention seq=N'],
  [(size) => ({ name: `matmul ${size}x${size}`, size }), 'matmul NxN'],
  [
    (size) => ({ name: `ResNet-50, 3 heads, batch ${size}, fp16`, size }),
    'ResNet-50, 3 heads, batch N, fp16',
  ],
])('names a sweep after its runs (%#)', (workloadOf, name) => {
  const [sweep] = findSweeps(
    listRunResults(reportOf(...[2048, 1024].map((size) => fullMeasurement(size, workloadOf(size))))),
    ({ analysis }) => analysis.run,
  );
  expect([sweep.name, sweep.members.map((it) => it.size)]).toEqual([name, [1024, 2048]]);
});

it('takes no names for sizes, and draws a sweep that was measured twice as two lines', () => {
  const unsized = ['run 1', 'run 2'].map((name, at) =>
    fullMeasurement(at + 1, { name, inputFingerprint: name }),
  );
  expect(formatPage(reportOf(...unsized))).toMatch(/^(?![^]*Time against size)[^]*unlike work/);
  expect(curvesIn(sized(1, 1), sized(2, 2), sized(1, 3), sized(2, 4))).toEqual(['1,1 2,2', '1,3 2,4']);
});

it.each([[[10, 50, 150]], [[1, 4, 16]]])(
  'draws a time in step with the sizes %j as a straight line',
  (sizes) => {
    const [{ x, y }] = timeCharts(...sizes.map((size) => sized(size, size)));
    const slope = (a: number, b: number) => (y.scale(b) - y.scale(a)) / (x.scale(b) - x.scale(a));
    expect(slope(sizes[0], sizes[1])).toBeCloseTo(slope(sizes[1], sizes[2]));
  },
);

it('shows the operators, the phases and the line', () => {
  expect(formatPage(reportOf(fixture('models/tutorial_step')))).toMatch(
    /x\.cuda\(\)[^]*time by phase[^]*backward[^]*Costliest operators[^]*aten::copy_/,
  );
});

it('says why runs of several sizes get no plot against size', () => {
  const page = formatPage(
    reportOf(fullMeasurement(1, { name: 'small', size: 1 }), fullMeasurement(2, { name: 'large', size: 2 })),
  );
  expect(page).toContain(PAGE_NOTES.noSweep);
});

const barsOf = (...documents) =>
  Object.fromEntries(
    [...formatPage(reportOf(...documents)).matchAll(/<b>(.*?)<\/b>.*\n<strong.*?>(.*?)</g)].map((it) =>
      it.slice(1),
    ),
  );

it('has a bar for every kind of work, and for the kernels beyond the costliest', () => {
  const kernels = [1, 2, 3, 4, 5, 6, 7].map((it) => traceEvent('kernel', `k${it}`, it * 10, it));
  const others = [
    traceEvent('gpu_memcpy', 'Memcpy DtoD', 100, 50_000),
    traceEvent('gpu_memset', 'Memset', 50_100, 10_000),
  ];
  expect(barsOf([...kernels, ...others])).toMatchObject({
    'Other copies': '50 ms',
    'Memory fills': '10 ms',
    k7: '7 µs',
    others: '3 µs',
  });
});

it('draws the bars on the clock that the ratio was taken from', () => {
  const bars = barsOf(fixture('recorded/shared-gpu-driver'), fixture('recorded/side-stream'));
  expect(Object.values(bars).slice(0, 2)).toEqual(['6.659 ms', '21.44 ms']);
});

it('draws one bar for a variant that was recorded twice', () => {
  const documents = ['by_hand', 'cudnn', 'flash', 'flash.versus'].map((it) => example(`attention.${it}`));
  const page = formatPage(reportOf(...documents));
  const [overview] = /<h2>Time per call[^]*?<\/ul>/.exec(page)!;
  expect(page).toContain('<h1>3 variants');
  expect(overview.match(/(?<=<b>).*?(?=<\/b>)/g)).toEqual(['cuDNN', 'FlashAttention-2', 'softmax(QK)V']);
});

it('keeps the part in which long names differ', () => {
  const start = 'Llama 3 8B Instruct with a static cache and grouped queries, bf16';
  const namesOf = (...names) =>
    reportOf(...names.map((name) => fullMeasurement(1, { name }))).map((it) => it.name);
  expect(namesOf(`${start}, eager`, `${start}, flash`)).toEqual(['Llama …eager', 'Llama …flash']);
  expect(namesOf(`${start}, batch 8`, `${start}, batch 64`)).toEqual(['Llama …batch 8', 'Llama …batch 64']);
  expect(namesOf('BERT-base, batch 64', 'BERT-base, batch 64, autocast bf16 + torch.compile')).toEqual([
    'BERT-base, batch 64',
    'BERT-base, …autocast bf16 + torch.compile',
  ]);
  const symbols = ['Gelu', 'Silu'].map((it) => `at::native::vectorized_kernel<4, at::native::${it}Impl>`);
  const page = formatPage(
    reportOf(symbols.map((symbol, at) => traceEvent('kernel', symbol, at * 10, 5 - at))),
  );
  expect(page.match(/(?<=<summary>at::)[^&]*/g)).toEqual(['…GeluImpl', '…SiluImpl']);
});

it('counts every sample in the histogram, or says that it is off the axis', () => {
  const chart = chartOf(
    measurement([...Array.from({ length: 99 }, (_, index) => 10 + index / 100), 500]),
    'Events: distribution',
  );
  expect(chart.series[0].points.reduce((total, [, count]) => total + count, 0)).toBe(99);
  expect(chart.note).toMatch(/\b1\b.* 500 ms/);
});

it('does not plot an unknown reading as zero', () => {
  expect(
    chartOf(fullMeasurement(), 'Clock speeds during the measurement').series.map((it) => it.points.join(' ')),
  ).toEqual(['0,1980 200,1700']);
});

it('stays small for 100,000 samples, and keeps their spikes', () => {
  const eventMs = Array.from({ length: 100_000 }, (_, run) => (run === 54_321 ? 99 : 10 + (run % 7)));
  expect(formatPage(reportOf(measurement(eventMs))).length).toBeLessThan(100_000);
  expect(thinOutPoints(eventMs.map((ms, run) => [run, ms]))).toContainEqual([54_321, 99]);
});

it('keeps names as text, and loads nothing', () => {
  const run = (size) =>
    fullMeasurement(size, { name: HOSTILE_NAME, size }, { device: { name: HOSTILE_NAME } });
  for (const results of [
    reportOf(run(1)),
    reportOf(run(1), run(2), [traceEvent('kernel', HOSTILE_NAME, 0, 5)]),
  ]) {
    const page = formatPage(results.map((it) => ({ ...it, file: HOSTILE_NAME })));
    expect(page).toContain('&#60;script&#62;alert(1)');
    expect(page).not.toMatch(/<script|src=|href=|url\(|\u202e/);
  }
});

it('labels axes with round, distinct ticks', () => {
  const labels = (axis) => axis.ticks.map((tick) => tick.label).join(' | ');
  expect(labels(makeLinearAxis([42.6, 47.2], ''))).toBe('42 | 44 | 46 | 48');
  expect(labels(makeSizeAxis([1024, 2048, 8192]))).toBe('1024 | 2048 | 4096 | 8192');
  expect(labels(makeSizeAxis([2 ** 16, 2 ** 26]))).toBe('64Ki | 256Ki | 1Mi | 4Mi | 16Mi | 64Mi');
  expect(labels(makeTimeAxisOfAnyRange([0.02, 40], ''))).toBe('10 µs | 100 µs | 1 ms | 10 ms | 100 ms');
});

it('keeps every mark of any measurements inside its plot', { tags: 'slow' }, () => {
  fc.assert(
    fc.property(anyMeasurements, (documents) => {
      const page = formatPage(reportOf(...documents));
      expect(page).not.toMatch(/NaN|Infinity|∞|undefined/);
      const percentages = page.match(/-?\d+\.\d\d(?=%[";])/g)!.map(Number);
      expect(percentages.filter((it) => it < 0 || it > 100)).toEqual([]);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});
