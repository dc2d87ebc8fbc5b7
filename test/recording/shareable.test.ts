import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { inlineFiles } from '../../src/props/inline-files';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { removePaths } from '../../src/recording/kernel-names';
import { maskCodeLine } from '../../src/recording/sharing/code-lines';
import { chooseRun, readRecordings } from '../../src/recording/read';
import { maskDocument, maskRecordings } from '../../src/recording/sharing/mask-recordings';
import { formatPropsFile } from '../../src/render/props-file';
import { parseProps } from '../../src/props/parse-props';
import { judgeTrials, type UntimedTrial } from '../../src/analysis/trials';
import { describeUntimedReason } from '../../src/words/report/trial-failures';
import { DEFAULT_PROPS } from '../support/cases';
import { temporaryFolders } from '../support/folders';
import { MASKED_LINES, PATHS, SECRET } from '../support/secrets';
import { fixture, fixturesIn, measurement, summaryEntry, traceEvent } from './documents';
import { kernel, label as labelled, operator, traceOf } from './made-up-trace';

const newFolder = temporaryFolders();
const released = (name: string) => fixture(`released/6311218/${name}`);
const PATH = PATHS[1]!;

describe("an older probe's line", () => {
  test.each(MASKED_LINES)('%s is masked as the probe would, and only once', (line, masked) => {
    expect([maskCodeLine(line), maskCodeLine(masked)]).toEqual([masked, masked]);
  });

  test('keeps its shape wherever it was cut off', () => {
    for (const [line] of MASKED_LINES)
      for (let length = 1; length < line.length; length++)
        expect(maskCodeLine(`${'a.'.repeat(60)}${line.slice(0, length)}`) ?? '').not.toContain('hunt');
    expect(maskCodeLine(`load("${SECRET.repeat(30)}`.slice(0, 120))).toBe('load("…"');
  });

  test.each([
    `${SECRET}""", x.item())`,
    `token=${SECRET}, """ + f(x) + """`,
    `token=${SECRET} ", x)`,
    `${SECRET}", "b", "c")`,
    `the password is ${SECRET} {x.item()}`,
    `/home/${SECRET}/{x.item()}`,
    `s3://${SECRET}/{x.item()}`,
    `f(f"{load("/${SECRET}/")}")`,
  ])('%s may begin inside a string, and is dropped', (line) => {
    expect(maskCodeLine(line)).toBeUndefined();
  });
});

test.each(PATHS)('a symbol loses the path %s', (path) => {
  expect(removePaths(`run<(lambda at ${path}:5:1), float>(int)`)).toBe('run<(lambda at ), float>(int)');
});

/** A secret in an unknown field of every object, and in every text that is no name and no fixed word. */
function planted(value: any, key = '', ownerKey = ''): any {
  if (Array.isArray(value)) return value.map((item) => planted(item, key, ownerKey));
  if (typeof value === 'string') {
    if (key === 'text') return `${value}; f("${SECRET}")  # ${SECRET}`;
    if (key === 'file') return `${PATH}/${value}`;
    const isName = key === 'name' && ['workload', 'device', 'trials'].includes(ownerKey);
    const isFixed = /^(source|measuredAt|kind|waitKind|phase|side|check|checked|cache|cures|lines)$/.test(
      key,
    );
    return isName || isFixed ? value : `${value} ${PATH}`;
  }
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([name, item]) => [name, planted(item, name, key)]);
  return { ...Object.fromEntries(entries), [SECRET]: { deep: [SECRET] }, remark: `to/${SECRET}` };
}

const failedTrial = (failed: string) => ({ cures: ['compile'], name: 'torch.compile', failed });
const tuned = planted(released('tuned'));
tuned.trials.push(failedTrial(`OSError: no ${PATHS[4]}`), {
  ...failedTrial(SECRET),
  again: { failed: SECRET },
});
const step = planted(fixture('models/tutorial_step'));
const summary = {
  env: { HF_TOKEN: SECRET },
  results: [10, 20].map((ms) => {
    const secrets = {
      'env.HF_TOKEN': `${SECRET}${ms}`,
      a: `/${SECRET}/${ms}`,
      b: `${ms}${SECRET.repeat(3)}`,
    };
    return summaryEntry(ms, { ...secrets, env: { SECRET }, same: SECRET, type: `fp${ms}` });
  }),
};
const traceWith = (label: string, category = 'user_annotation') => ({
  host_name: SECRET,
  traceEvents: [
    traceEvent('user_annotation', 'ProfilerStep#1', 0, 10_000),
    traceEvent('cuda_runtime', 'cudaLaunchKernel', 10, 5, { correlation: 1 }),
    traceEvent('kernel', `/${SECRET}/${SECRET} a.cu`, 20, 30, { correlation: 1 }),
    traceEvent(category, label, 100, 9000),
    traceEvent('cpu_op', `read ${PATH}`, 9190, 50),
    traceEvent('cuda_runtime', 'cudaLaunchKernel', 9200, 5, { correlation: 2 }),
    traceEvent('kernel', `run<(lambda at ${PATH})>`, 9210, 30, { correlation: 2 }),
  ],
});

const convolution = (setting = '') =>
  operator(
    'aten::convolution',
    { 'Input Dims': [[8]], 'Input type': ['float'], 'Concrete Inputs': [setting] },
    kernel('k', 50),
  );
const layered = fixture('models/tutorial_step');
layered.timeline.layers = PATHS.map((name) => ({ name: `net.${name}`, count: 1, sumUs: 9000 }));
Object.assign(layered.timeline.operators[0], { layer: `s3://my.${SECRET}.example/a`, args: [SECRET] });

const CASES: Record<string, Record<string, unknown>> = {
  'a profile': { timings: step, film: 'profile' },
  'a tuned pair': { timings: tuned, versus: planted(released('tuned.versus')) },
  'a series': { series: [1, 32, 256].map((size) => planted(released(`sweep.${size}`))) },
  'one entry of a list': { timings: [step, { results: [tuned], SECRET }], entry: 1 },
  'one entry of a summary': { timings: summary, entry: 2 },
  'a ranking of a summary': { series: [summary] },
  'a trace': { timings: traceWith(`load ${PATH}`) },
  'a trace with its label as an operator': { timings: traceWith(`token=${SECRET}`, 'cpu_op') },
  "a profile's layers": { timings: layered, film: 'profile' },
  "a trace's layers": {
    timings: traceOf(...[...PATHS, `/a.${SECRET}.b`].map((it) => labelled(it, convolution(SECRET)))),
  },
  'a saved step': { timings: planted(released('trace.props').timings) },
};

async function sharedOf(given: object, files: Record<string, unknown> = {}) {
  const open = async (name: string) => ({ name, bytes: Buffer.from(JSON.stringify(files[name])) });
  const { props } = await inlineFiles(parseProps({ ...DEFAULT_PROPS, timings: {}, ...given }), open);
  return { saved: formatPropsFile(props), board: buildStoryboard(props) };
}

test.each(Object.entries(CASES))('no secret of %s reaches its film, post or props', async (_, given) => {
  const shared = await sharedOf(given);
  expect(JSON.stringify(shared)).not.toContain(SECRET);
  expect(await sharedOf(JSON.parse(shared.saved))).toEqual(shared);
});

test('a file, and a measurement that serves as the props, lose the same', async () => {
  const inline = await sharedOf({ timings: step, film: 'profile' });
  expect(await sharedOf({ timings: 'a.json', film: 'profile' }, { 'a.json': step })).toEqual(inline);
  expect(await sharedOf({ ...step, film: 'profile' })).toEqual(inline);
  expect(inline.board.post).toContain('; f("…")');
});

/** The terminal's text and the page. */
async function reported(...documents: unknown[]) {
  const page = join(newFolder(), 'page.html');
  const files = documents.map((document) => {
    const file = join(newFolder(), 'timings.json');
    writeFileSync(file, JSON.stringify(document));
    return file;
  });
  const [log] = (['log', 'error'] as const).map((it) => vi.spyOn(console, it).mockReturnValue());
  await createProgram().parseAsync(['report', ...files, '--html', page], { from: 'user' });
  const terminal = log!.mock.calls.join();
  vi.restoreAllMocks();
  return { terminal, page: readFileSync(page, 'utf8'), files };
}

test.each([
  ['a profile', step],
  ['trials', tuned],
  ['a summary', summary],
  ['a trace', traceWith(`load ${PATH}`)],
])('the terminal shows the secrets of %s, and the page none', async (_, document) => {
  const { terminal, page } = await reported(document);
  expect(terminal).toContain(SECRET);
  expect(page).not.toContain(SECRET);
});

test('a page calls files by their base names, and tells equal ones apart', async () => {
  const { page, files } = await reported(measurement(), measurement());
  expect(page).toMatch(/timings\.json \(1\)[^]*timings\.json \(2\)/);
  for (const file of files) expect(page).not.toContain(file);
});

test.each([
  ['it raised KeyError', { code: 'raised', errorType: 'KeyError' }],
  ['it could not start', { code: 'could-not-start' }],
  ['it changes the type or the shape of the result', { code: 'changes-result-type' }],
  ['each call would overwrite the result of the last', { code: 'overwrites-result' }],
  ['the GPU ran out of memory', { code: 'out-of-memory' }],
  ['its process crashed with status -11', { code: 'crashed', status: -11 }],
  ['it took longer than 2.5 s; raise --trial-time to let it finish', { code: 'timed-out', seconds: 2.5 }],
  ["it left out the CPU's own work, which new input would need", { code: 'drops-cpu-work' }],
  [`OSError: ${PATH}`, { code: 'raised', errorType: 'OSError' }, 'it raised OSError'],
  [`${SECRET}: x`, { code: 'raised' }, 'it raised an error'],
])('the older failure "%s" is read whole, and shared as its code', (failed, failure, shown = failed) => {
  const document = measurement([1], { trials: [{ ...failedTrial(failed), again: { failed } }] });
  expect(chooseRun(document, '').trials).toEqual([
    { ...failedTrial(failed), failure, again: { failed, failure } },
  ]);
  const shared = chooseRun(maskDocument(document), '').trials!;
  expect(shared).toEqual([{ cures: ['compile'], name: 'torch.compile', failure, again: { failure } }]);
  expect(describeUntimedReason(judgeTrials(shared)[0] as UntimedTrial)).toBe(shown);
});

test("a summary's entries keep the plain settings that tell them apart", () => {
  const names = readRecordings(maskDocument(summary), '').map((it: any) => it.workload.name);
  expect(names).toEqual(['1920×1080, type=fp10', '1920×1080, type=fp20']);
});

test.each([
  ['layers.0.self_attn', true],
  ['enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__', true],
  [`hf_${'aB'.repeat(17)}`, false],
  ['Add & Norm', true],
  ['Optimizer.step#AdamW.step', true],
  ['aten::mm', true],
  ['step: Acme', false],
])('the annotation %s stays: %s', async (label, stays) => {
  const { cpuCosts } = JSON.parse((await sharedOf({ timings: traceWith(label) })).saved).timings.traceStep;
  expect(cpuCosts[0].inside).toEqual(stays ? label : expect.stringMatching(/^unnamed_\d+$/));
});

test.each([
  ['layers.0.self_attn', 'layers.*.self_attn'],
  ['## forward ##', '## forward ##'],
  ['data loading 2', 'data loading *'],
  ['*(Conv2d)', '*(Conv2d)'],
  [`${'ab'.repeat(15)}12`, 'unnamed'],
  [`head.${'aB'.repeat(17)}.tail`, 'unnamed'],
  ['Bearer aBcD3fGh', 'unnamed'],
  ['https://api.acme.example', 'unnamed'],
])('the label %s is shared as the layer %s', async (label, layer) => {
  const { saved } = await sharedOf({ timings: traceOf(labelled(label, convolution())) });
  const { layers, operators } = JSON.parse(saved).timings.traceStep.timeline;
  const numbered = expect.stringMatching(/^unnamed_\d+$/);
  expect(operators[0].layer).toEqual(layer === 'unnamed' ? numbered : layer);
  expect(layers[0].name).toBe(operators[0].layer);
});

test('a recording loses nothing but the text of its lines, and its samples are not copied', () => {
  const withoutText = (data: unknown) => JSON.stringify(data, (key, it) => (key === 'text' ? undefined : it));
  for (const { name } of ['models', 'field', 'calls', 'sweep'].flatMap((it) => fixturesIn(it))) {
    const document = fixture(name);
    const [shared, whole] = [maskDocument(document), readRecordings(document, name)];
    expect(withoutText(readRecordings(shared, name)), name).toBe(withoutText(whole));
    expect(maskRecordings(whole, document), name).toEqual(readRecordings(shared, name));
    expect(shared.samples.eventMs).toBe(document.samples.eventMs);
  }
});

test('an unknown field nested 20,000 deep is dropped like any other', async () => {
  const deep = JSON.parse('['.repeat(20_000) + ']'.repeat(20_000));
  expect(await sharedOf({ timings: measurement([1], { deep }) })).toEqual(
    await sharedOf({ timings: measurement([1]) }),
  );
});
