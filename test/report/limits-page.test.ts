import { expect, it } from 'vitest';
import { readRoofline } from '../../src/analysis/roofline-reading';
import { formatPage } from '../../src/report/html/page';
import { buildFigureTables } from '../../src/report/figure-tables';
import { LOW_RATE_EXCUSES } from '../../src/words/report/page';
import { fixture } from '../recording/documents';
import { ADD, besideBusyProcess, gpuBound, patches, PEAKS, product } from '../recording/made-up';
import { HOSTILE_NAME, reportOf } from './results';

const pageOf = (document) => formatPage(reportOf(document));
const textOf = (document) =>
  pageOf(document)
    .replace(/<[^>]+>/g, ' ')
    .replaceAll('&#39;', "'")
    .replace(/\s+/g, ' ');
/** 54 GFLOP and 54 MB in bf16: 1000 FLOP a byte, and 100 TFLOP/s in 0.54 ms. */
const square = (ms = 0.54, type = 'c10::BFloat16') => product('gemm', type, [3000, 3000, 3000], ms);
const measured = (work: object[], more = {}) => gpuBound(work, { peaks: PEAKS, ...more });

it('places a dot and the roof', () => {
  const page = pageOf(measured([square()]));
  // The axes run from 100 to 10,000 and from 10 to 1000. The roof starts at (100, 400) and bends at (200, 800).
  expect(page).toContain('<circle cx="50.00%" cy="50.00%" r="12.0"/>');
  expect(page).toMatch(/points="0.0,199.0 150.5,48.5"[^]*points="150.5,48.5 1000.0,48.5"/);
});

it.each([
  ['c10::BFloat16', ['fp16, bf16: 800 TFLOP/s']],
  ['float', ['fp16, bf16: 800 TFLOP/s, not used', 'TF32: 400 TFLOP/s, not used', 'fp32: 50 TFLOP/s']],
])('draws the roof of costly work in %s, and those of shorter formats', (type, roofs) => {
  const work = [square(2, type), product('gemm', 'double', [8, 8, 8], 0.002)];
  const text = textOf(measured(work, { peaks: { ...PEAKS, fp64Tflops: 60 } }));
  expect(text.match(/(?<=Limit in ).+?\/s(, not used)?/g)).toEqual(roofs);
});

it.each([
  ['fresh/tiny_matmuls', 'far', /^Dot 1, matmul, reaches [34]\.\d% .* memory/],
  ['fresh/builtin_sum', 'starved', /waits for the CPU/],
  ['everyday/sorted_vocabulary', 'elsewhere', /no dot/],
  ['everyday/linear_fp32', 'needs-half', /^Dot 1, matmul, reaches 100% .* lower precision/],
  ['everyday/healthy_decode', 'near', /^Dot 1, matmul, reaches 9\d.* fewer bytes/],
  ['everyday/square_blur', 'between', /^Dot 1, convolution, reaches 1\d/],
])('reads the roofline of %s as %s, above the chart', (name, kind, sentence) => {
  expect(readRoofline(reportOf(fixture(name))[0].analysis)?.kind).toBe(kind);
  expect(/Roofline<\/figcaption>\s*<p class="lead">(.*?)</.exec(pageOf(fixture(name)))![1]).toMatch(sentence);
});

it('says how much of the work the roofline leaves out', () => {
  const tiny = product('gemm', 'c10::Half', [8, 8, 8], 0.04);
  expect(textOf(measured([square(6), tiny, { ...ADD, ms: 3.96 }]))).toMatch(
    /dots hold 60% .* Smaller operations take 0.4%\. .* not counted.* takes 39.6%/,
  );
});

it('points out only the work that is far from the limit', () => {
  const document = measured([patches(5), product('gemm', 'c10::Half', [10_000, 10_000, 8000], 3)]);
  expect(textOf(document)).toMatch(
    /convolution 62.5% of the GPU's work far from the limit 23.2 TFLOP\/s, 2.9% of its limit · bf16 [^·]+· mostly in embed matmul 37.5% of the GPU's work 533 TFLOP/,
  );
  expect(pageOf(document).match(/class="mark far"/g)).toHaveLength(1);
});

it('raises no alarm over far work that takes little of the call, and says why', () => {
  const text = textOf(
    measured([patches(5), product('gemm', 'c10::Half', [20_000, 20_000, 40_000], 45)], { ms: 50 }),
  );
  expect(text).toContain("convolution 10% of the GPU's work 23.2 TFLOP/s, 2.9% of its limit");
  expect(text.match(/[\d.]+% of its limit \(low.*?\)/g)).toEqual([
    `2.9% of its limit (${LOW_RATE_EXCUSES.cheap})`,
  ]);
  expect(text).not.toContain('far from the limit');
});

it('gives work with no arithmetic a bar, and calls work with no formula unknown', () => {
  const add = { ...ADD, ms: 9, shapes: [[1.5e9], [1.5e9]], types: ['float', 'float'] };
  const document = measured([add, { symbol: 'mine', ms: 1 }]);
  expect(textOf(document)).toContain(
    "add 90% of the GPU's work · 2000 GB/s · bound by memory 50% mine 10% of the GPU's work unknown",
  );
  expect(pageOf(document)).toMatch(/>50%<\/strong>\s*<div class="track"><i style="width:50.00%/);
  expect(textOf(document)).not.toContain('Roofline');
});

it.each([
  ['without peaks', gpuBound([square()])],
  ['of a shared GPU', besideBusyProcess(measured([square()]))],
])('shows rates and no limit for a run %s', (_, document) => {
  expect(textOf(document)).toMatch(
    /100 TFLOP\/s · 100 GB\/s 540 µs Of that, 540 µs is [^]*Rates of the costliest/,
  );
  expect(textOf(document)).not.toMatch(/Limit in|of its limit|Share of the card's limit/);
});

it('shows the layers, with their names as text', () => {
  const layers = [
    { name: 'blocks.*', count: 6, sumUs: 6000 },
    { name: HOSTILE_NAME, count: 1, sumUs: 4000 },
  ];
  const document = measured([{ ...square(10), layer: HOSTILE_NAME }], { layers });
  expect(textOf(document)).toMatch(/Costliest layers blocks\. \* 60% · 6 of them 6 ms .*alert.* 40% 4 ms/);
  expect(pageOf(document)).toContain('blocks.<wbr>*');
  expect(pageOf(document)).not.toContain('<script');
});

it("tells a parent's own time from its whole, and brings the layers up to 100%", () => {
  const inner = [...'abcdef'].map((name, rank) => ({
    name: `blocks.*.${name}`,
    count: 2,
    sumUs: 1400 - rank * 100,
  }));
  const layers = [{ name: 'blocks.*', count: 2, sumUs: 1800 }, ...inner, { name: '', count: 1, sumUs: 1300 }];
  const text = textOf(measured([square(10)], { layers }));
  expect(text).toMatch(/blocks\. \* itself 18% · 2 of them 1.8 ms [^%]* 87%\./);
  expect(text).toContain('e 10% · 2 of them 1 ms 1 other layer 9% 900 µs Outside any layer 13% 1.3 ms');
});

it('has a bar for the operators beyond the costliest', () => {
  const work = [...'abcdefg'].map((name, rank) => ({
    symbol: name,
    operator: `my::${name}`,
    ms: rank < 5 ? 1.8 : 0.5,
  }));
  expect(textOf(measured(work))).toMatch(/Costliest operators .* 2 others 10% 1 ms Share of/);
});

it("lists the card's peaks and its free memory, and doubts the peaks of a shared GPU", () => {
  const rowsOf = (document) =>
    buildFigureTables(reportOf(document))
      .runTables.filter(({ title }) => /peaks|GPU memory/.test(title))
      .flatMap(({ rows }) =>
        rows.map(({ label, cells }) => `${label}: ${cells[0].text}`.replace(/\s/g, ' ')),
      );
  const document = measured([square()], { memory: { callMiB: 2, freeMiB: 900 } });
  expect(rowsOf(document)).toEqual([
    'fp16, bf16: 800 TFLOP/s',
    'TF32: 400 TFLOP/s',
    'fp32: 50 TFLOP/s',
    'Memory: 4000 GB/s',
    'Taken by one run: 2 MiB',
    'Free at the peak: 900 MiB',
  ]);
  expect(rowsOf(besideBusyProcess(document))).toContain('Trusted: no: the GPU was shared');
});
