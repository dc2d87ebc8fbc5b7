// The top of the page: the answer, the timeline of one call, and the listing of the user's code.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { range, sum } from 'd3-array';
import { describe, expect, it } from 'vitest';
import { formatPage } from '../../src/report/html/page';
import { fixture, fixturePath, measurement, traceEvent } from '../recording/documents';
import { ADD, gpuBound, madeUp } from '../recording/made-up';
import { HOSTILE_NAME, reportOf } from './results';

const pageOf = (document) => formatPage(reportOf(document));
const listMatches = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((it) => it.slice(1));
const stripTags = (html: string) =>
  html
    .replace(/<[^>]+>/g, '')
    .replaceAll('&#60;', '<')
    .trim();

function editLines(name: string, edit: (line: object) => object) {
  const document = structuredClone(fixture(`lines/${name}`));
  document.lineCosts.usual.lines = document.lineCosts.usual.lines.map(edit);
  return document;
}

describe('the answer', () => {
  const listLabels = (html: string) => listMatches(html, /<dt>(.*?)</g).flat();

  it.each([
    ['lines/handwritten_nms', ['Call', 'Line', 'Try']],
    ['lines/collects_garbage', ['Call', 'Trust', 'Line', 'Try']],
    ['everyday/linear_fp32', ['Call', 'Why', 'Try']],
  ])('of %s is %j, and the other lines follow the timeline', (name, labels) => {
    const [above, below] = pageOf(fixture(name)).split('class="lanes"');
    expect(listLabels(above)).toEqual(labels);
    expect(listLabels(below)).toEqual(expect.arrayContaining(['Timer', 'GPU']));
    expect(listLabels(below)).not.toContain('Try');
  });
});

describe('the timeline', () => {
  const readLane = (document, name: string) =>
    new RegExp(`aria-label="${name}">(.*?)</svg>`).exec(pageOf(document))![1];
  const readStrokes = (lane: string) =>
    listMatches(lane, /--fill:(.*?)" d="(.*?)"/g).map((it) => it.join(' '));
  const readLineBars = (document) =>
    listMatches(pageOf(document), /<p class="(\w*)" style="left:.*?width:(.*?)%.*?>(.*?)<\/p>/g).map(
      ([mark, width, label]) => ({ mark, width: Number(width), label: stripTags(label) }),
    );

  it('puts the CPU and the GPU on one axis', () => {
    const call = madeUp({ work: [{ ...ADD, ms: 6 }], pauseMs: 4, waitMs: 5 });
    expect(readStrokes(readLane(call, 'CPU'))).toEqual(['1 M0 1h500', '1 M200 1h50', '1 M250 1h250']);
    expect(readStrokes(readLane(call, 'GPU'))).toEqual(['1 M200 1h300']);
    expect(pageOf(call)).not.toContain('class="line-lane"');
  });

  it('shades a merged row by how busy it is', () => {
    const call = gpuBound([{ ...ADD, ms: 10, count: 100 }]);
    call.timeline.work.busyUs = [4000];
    expect(readStrokes(readLane(call, 'GPU'))).toEqual(['0.4 M0 1h500']);
  });

  it('stays small for 5,000 kernels of a trace', () => {
    const lane = readLane(
      range(5000).map((at) => traceEvent('kernel', 'k', at * 10, 1 + ((at * at) % 9))),
      'GPU',
    );
    expect(readStrokes(lane).length).toBeGreaterThan(0);
    expect(lane.length).toBeLessThan(6000);
  });

  it('joins the rounds of a loop into one bar, with their count', () => {
    expect(readLineBars(fixture('lines/handwritten_nms')).filter(({ width }) => width > 5)).toEqual([
      { mark: '', width: expect.any(Number), label: expect.stringMatching(/^85 raw = model/) },
      { mark: 'cause', width: expect.closeTo(87, -1), label: '63 while len(waiting): × 97' },
    ]);
  });

  it('joins a loop even if one of its lines fills it', () => {
    const marked = readLineBars(fixture('lines/confusion_loop')).filter(({ mark }) => mark);
    expect(marked.map(({ label }) => label)).toEqual(['10 for value in range(bins): × 1444']);
  });

  it("does not show a GPU as idle while it runs a trace's earlier steps", () => {
    const trace = JSON.parse(
      gunzipSync(readFileSync(fixturePath('traces/resnet50-b256.json.gz'))).toString(),
    );
    expect(readStrokes(readLane(trace, 'GPU'))).toContainEqual(expect.stringMatching(/^1 M0 1h22\d$/));
  });

  it('is left out of a file that has only clocks', () => {
    expect(pageOf(measurement())).not.toMatch(/class="(lanes|listing)"/);
  });
});

describe('the listing', () => {
  function readListing(document) {
    const [table] = /<table class="listing"[^]*?<\/table>/.exec(pageOf(document))!;
    const rows = listMatches(table, /<tr(?: class="(\w*)")?><th scope="row"(.*?)>(.*?)<\/th>(.*?)<\/tr>/g);
    return {
      headings: listMatches(table, /scope="col">(.*?)</g).flat(),
      rows: rows.map(([mark, style, label, cells]) => ({
        mark,
        line: parseInt(stripTags(label)),
        lit: parseFloat(style.replace(/^\D+/, '')),
        indents: Number(/--indents:(\d)/.exec(label)?.[1]),
        cells: listMatches(cells, /<td.*?>(.*?)<\/td>/g)
          .flat()
          .map(stripTags),
      })),
    };
  }

  it('has the lines in source order under their loop, and marks the one to change', () => {
    const { headings, rows } = readListing(fixture('lines/handwritten_nms'));
    expect(headings).toEqual(['count', 'CPU', 'GPU, ms', 'kernels', 'syncs', 'copies']);
    expect(
      rows
        .slice(0, -2)
        .map(({ line, indents }) => '>'.repeat(indents) + line)
        .join(' '),
    ).toBe('60 61 63 >64 >66 >67 >68 >69 70 85 86 87');
    expect(rows.filter(({ mark }) => mark)).toMatchObject([
      { line: 69, lit: expect.closeTo(39.9, 1), cells: ['97', '39.9%', '2.03', '969', '97', '97'] },
    ]);
  });

  it("does not indent a line under its caller's loops", () => {
    const { rows } = readListing(fixture('lines/builtin_sum'));
    expect([167, 180].map((line) => rows.find((row) => row.line === line)!.indents)).toEqual([0, 2]);
  });

  it.each(['confusion_loop', 'grid_on_cpu', 'collects_garbage'])(
    'of %s adds up to the whole call',
    (name) => {
      const document = fixture(`lines/${name}`);
      const { headings, rows } = readListing(document);
      const read = (heading: string) =>
        rows.map(({ cells }) => parseFloat(cells[headings.indexOf(heading)]) || 0);
      const { work, breakdown } = reportOf(document)[0].analysis;
      const wholes = { CPU: 100, 'GPU, ms': breakdown!.busyMs, kernels: work!.kernels.count };
      for (const [heading, whole] of Object.entries(wholes)) {
        expect(read(heading).at(-1)! / whole).toBeCloseTo(1, 1);
        expect(sum(read(heading).slice(0, -1)) / read(heading).at(-1)!).toBeCloseTo(1, 2);
      }
    },
  );

  it('has a column for CPU tensors only where they cost something', () => {
    const hasColumn = (name) => readListing(fixture(`lines/${name}`)).headings.includes('CPU tensors, ms');
    expect(['grid_on_cpu', 'workers_restart'].map(hasColumn)).toEqual([true, false]);
  });

  it("lights a healthy call by the GPU's time, and marks nothing", () => {
    const healthy = fixture('lines/healthy_autoencoder');
    expect(readListing(healthy).rows.find(({ line }) => line === 295)!.lit).toBeCloseTo(92, 0);
    expect(pageOf(healthy)).not.toMatch(/class="cause"|<mark>/);
  });

  it('has only the columns that an older file recorded', () => {
    expect(readListing(fixture('fresh/handwritten_nms')).headings).toEqual(['CPU', 'syncs']);
  });

  it('keeps source as text, and does without it', () => {
    const hostile = pageOf(editLines('handwritten_nms', (line) => ({ ...line, text: HOSTILE_NAME })));
    expect(hostile).toContain('<code>&#60;/title&#62;');
    expect(hostile).not.toContain('<script');
    const bare = editLines('handwritten_nms', (line) => ({ ...line, text: undefined }));
    expect(readListing(bare).rows).toHaveLength(14);
    expect(pageOf(bare)).not.toContain('undefined');
  });
});
