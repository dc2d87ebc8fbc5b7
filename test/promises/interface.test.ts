import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { givenProps } from '../../src/cli/render-options';
import { readRecordings } from '../../src/measurement/formats/read';
import { formatJson } from '../../src/report/json';
import { buildReport } from '../../src/report/report';
import { parseSomeProps } from '../../src/storyboard/props';
import { readDocument } from '../../src/system/read-file';
import { fixturePath, recorded } from '../measurement/documents';

// fixtures/released holds what commit e16131c printed and wrote. The Python probe's part is in probe/.
const released = (name: string) => JSON.parse(readFileSync(fixturePath(`released/${name}.json`), 'utf8'));

test.each(['measure', 'render', 'regenerate', 'report'])('%s takes its released flags', (name) => {
  const { options } = createProgram().commands.find((it) => it.name() === name)!;
  const flags = options.map((it) => `${it.long}${it.required ? ' VALUE' : ''}`);
  expect(flags).toEqual(expect.arrayContaining(released('flags')[name]));
});

test('a released NAME.props.json gives the same props', async () => {
  const props = await givenProps({ props: fixturePath('released/post.props.json'), concurrency: 1 });
  expect(props).toMatchObject(released('post.props'));
});

test('every released prop is taken, and so is a measurement as the props', () => {
  const props = {
    ...{ locale: 'en', timings: 'other.json', channel: '', code: 'f(x)', slowdown: 1.5, holdSeconds: 600 },
    ...{ silentAudio: true, entry: 2, gpuName: 'RTX 4090', cover: true },
  };
  expect(parseSomeProps(props)).toMatchObject(props);
  expect(parseSomeProps({ ...recorded('linear'), locale: 'en' })).toMatchObject({
    locale: 'en',
    timings: recorded('linear'),
  });
});

/** Findings may be added and reworded, and sums may be added up in another order. */
function asExpectation(value: any, key?: string): any {
  if (key === 'findings')
    return expect.arrayContaining(
      value.map(({ code }) => expect.objectContaining({ code, message: expect.any(String) })),
    );
  if (typeof value === 'number') return expect.closeTo(value, 6);
  if (Array.isArray(value)) return value.map((it) => asExpectation(it));
  if (typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, asExpectation(it, name)]));
}

test('report --json keeps every released field and value', async () => {
  const before = released('report');
  const inputs = before.results.map(async ({ file }) => ({
    file,
    recordings: readRecordings(await readDocument(fixturePath(file)), file),
  }));
  expect(JSON.parse(formatJson(buildReport(await Promise.all(inputs))))).toMatchObject(asExpectation(before));
});
