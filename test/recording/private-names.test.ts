import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { readGivenProps, loadCommandProps } from '../../src/cli/command-props';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { maskSymbol, findReasonToHide } from '../../src/recording/sharing/plain-names';
import { maskDocument } from '../../src/recording/sharing/mask-recordings';
import { maskFileName, maskInputName } from '../../src/recording/sharing/file-names';
import { WAIT_KINDS } from '../../src/recording/timeline';
import { formatPropsFile } from '../../src/render/props-file';
import { put, temporaryFolders } from '../support/folders';
import {
  FILE_NAMES,
  KEYS,
  MASKED_SYMBOLS,
  PLAIN_NAMES,
  PRIVATE_DOTTED_NAMES,
  PRIVATE_NAMES,
} from '../support/secrets';
import { fixture, summaryEntry } from './documents';
import { kernel, label, operator, traceOf } from './made-up-trace';

const newFolder = temporaryFolders();

/** All that `render` and `report --html` make to be shared, and what each of them tells the user. */
async function share(document: unknown, fileName = 'timings.json') {
  const folder = newFolder();
  const options = { timings: put(folder, fileName, JSON.stringify(document)), film: 'profile' as const };
  const { props, names } = await loadCommandProps({}, await readGivenProps(options));
  const { notices, ...board } = buildStoryboard(props, names);

  const page = join(folder, 'page.html');
  vi.spyOn(console, 'log').mockReturnValue();
  const errors = vi.spyOn(console, 'error').mockReturnValue();
  await createProgram().parseAsync(['report', options.timings, '--html', page], { from: 'user' });
  const told = [notices.join('\n'), errors.mock.calls.join('\n')];
  vi.restoreAllMocks();
  const saved = formatPropsFile(props);
  return { saved, everything: [saved, JSON.stringify(board), readFileSync(page, 'utf8')].join('\n'), told };
}

const traceWithLabel = (name: string) =>
  traceOf(
    label(name, operator('aten::mm', {}, kernel('gemm', 500))),
    label('head', operator('aten::add', {}, kernel('add', 400))),
  );

/** The telling pieces of the planted names, in any case, since a kernel's plain name is in lower case. */
const PLANTED = new RegExp(
  [
    ...KEYS.map((key) => key.slice(0, 8)),
    'ivan|petrov|иван|acme|patients|пациенты|rig7|hunter|fe80|123e4567|pQ9',
  ]
    .concat(String.raw`916\D*123|4111\D?1111|10\D20\D3|node-17|\.internal|\.parquet|model\.bin|zx9 qw3`)
    .join('|'),
  'i',
);

test.each([...PRIVATE_NAMES, ...PRIVATE_DOTTED_NAMES])(
  'the label %s is hidden, with the reason',
  async (name) => {
    expect(name).toMatch(PLANTED);
    const { everything, saved, told } = await share(traceWithLabel(name));
    expect(everything).not.toMatch(PLANTED);
    expect(saved).toContain('"layer":"unnamed_1"');
    for (const text of told) expect(text).toMatch(/is shared as unnamed_1, because it (may hold|has signs)/);
    const asOperator = await share(traceOf(operator(name, {}, kernel('gemm', 500))));
    expect(asOperator.everything).not.toMatch(PLANTED);
  },
);

test.each([
  ...PLAIN_NAMES.map((name) => [name, name.replace(/_\d+$/, '_*')]),
  ['model.layers.3.mlp', 'model.layers.*.mlp'],
  ['vision_tower.patch_embed.proj', 'vision_tower.patch_embed.proj'],
  ['MyTrainer.warm', 'MyTrainer.warm'],
  ['модель.слой1', 'модель.слой1'],
  ['request_1699999999123', 'request_*'],
])('the label %s stays, as the layer %s', async (name, layer) => {
  const { saved, told } = await share(traceWithLabel(name));
  expect(saved).toContain(`"layer":"${layer}"`);
  expect(told.join()).not.toContain('unnamed');
});

test('labels that differ only in their number are one layer', async () => {
  const labels = ['слой1', 'слой2'].map((name) => label(name, kernel(name, 500)));
  expect((await share(traceOf(...labels))).saved).toContain('"name":"слой*","count":2');
});

test("nested labels and a model's own modules stay, whatever their words", async () => {
  const nested = traceOf(label('warp', label('blend', operator('aten::mm', {}, kernel('gemm', 500)))));
  expect((await share(nested)).saved).toContain('"layer":"warp.blend"');
  const measured = fixture('models/tutorial_step');
  measured.timeline.layers = ['warp.blend', 'decoders.de', 'слой1'].map((name) => ({
    name,
    count: 1,
    sumUs: 9,
  }));
  expect(maskDocument(measured).timeline.layers).toEqual(measured.timeline.layers);
});

test.each(MASKED_SYMBOLS)('the symbol %s is shared as %s', async (symbol, masked) => {
  expect([maskSymbol(symbol), maskSymbol(masked)]).toEqual([masked, masked]);
  expect((await share(traceOf(kernel(symbol, 500)))).everything).not.toMatch(PLANTED);
});

test('a measurement loses a key inside a mangled symbol', async () => {
  const document = fixture('models/tutorial_step');
  document.timeline.totals[0].symbol = `_ZN3lib${KEYS[0]!.length}${KEYS[0]}Ev`;
  expect((await share(document)).everything).not.toMatch(PLANTED);
});

test.each(FILE_NAMES)('the source file %s is shared as %s', (name, masked) => {
  expect(maskFileName(name)).toBe(masked);
});

test('an older measurement loses a key and a long number in any of its texts', async () => {
  const fixedWords = /^(source|measuredAt|kind|phase|check|cache|leftOut|under)$/;
  const document = JSON.parse(JSON.stringify(fixture('models/tutorial_step')), (key, value) =>
    typeof value === 'string' && !fixedWords.test(key) && !WAIT_KINDS.includes(value as any)
      ? `${value}+${KEYS[0]}+79161234567`
      : value,
  );
  document.workload.name = 'ivan.petrov.py:make';
  expect((await share(document)).everything).not.toMatch(PLANTED);
});

test('an older props file loses the hosts and files among its layers', () => {
  const { timings } = fixture('released/6311218/trace.props');
  const names = ['gpu7.acme.com.head', 'patients.csv', `head.${KEYS[0]}`];
  timings.traceStep.timeline.layers = names.map((name) => ({ name, count: 1, sumUs: 9 }));
  timings.traceStep.cpuCosts = [{ share: 0.5, inside: 'ivan.petrov' }];
  expect(JSON.stringify(maskDocument(timings))).not.toMatch(PLANTED);
});

test("a summary's entries are not named after an address or a long number", () => {
  const results = [1, 2].map((at) => summaryEntry(at, { at: `10.20.3.${at}`, phone: 79161234560 + at }));
  expect(JSON.stringify(maskDocument({ results }))).not.toMatch(PLANTED);
});

test('a page does not name the host that a trace is called after', async () => {
  const { everything } = await share(traceWithLabel('stem'), 'rig7_4242.1699999999123.pt.trace.json');
  expect(everything).not.toMatch(PLANTED);
  for (const name of ['attention.flash.versus.json', 'прогон 2.json.gz'])
    expect(maskInputName(name)).toBe(name);
});

test.each(['[a-z]', '[A-Z]', '[A-Za-z]', '[A-Z0-9]', '[a-z0-9]', '[A-Za-z0-9]'])(
  'at least 97% of random keys of 20 signs from %s are hidden',
  (signs) => {
    const keys = fc.sample(fc.stringMatching(new RegExp(`^${signs}{20}$`)), {
      numRuns: 2000,
      seed: 1,
      unbiased: true,
    });
    expect(keys.filter(findReasonToHide).length / keys.length).toBeGreaterThan(0.97);
  },
);
