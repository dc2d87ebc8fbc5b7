import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program';
import { readGivenProps } from '../../src/cli/command-props';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { readRecordings } from '../../src/recording/read';
import { formatJson } from '../../src/report/json';
import { buildReport } from '../../src/report/report';
import { parseProps, parseSomeProps } from '../../src/props/parse-props';
import { PROP_NAMES } from '../../src/props/props';
import { readDocument } from '../../src/system/read-file';
import { fixturePath, recorded } from '../recording/documents';

// fixtures/released holds what commit e16131c printed and wrote, and its folder 6db7b04 what that commit did.
// Of the reports, only the fields that the manual lists are kept. The Python probe's part is in probe/.
const released = (name: string) => JSON.parse(readFileSync(fixturePath(`released/${name}.json`), 'utf8'));

const offered = released('6db7b04/interface');

test.each(Object.keys(offered.flags))('%s takes its released flags', (name) => {
  const { options } = createProgram().commands.find((it) => it.name() === name)!;
  const flags = options.map((it) => `${it.long}${it.required ? ' VALUE' : ''}`);
  expect(flags).toEqual(expect.arrayContaining([...(released('flags')[name] ?? []), ...offered.flags[name]]));
});

test.each(['post.props', '6db7b04/pair.props'])('the released %s gives the same props', async (name) => {
  const props = await readGivenProps({ props: fixturePath(`released/${name}.json`), concurrency: 1 });
  expect(props).toMatchObject(released(name));
});

test('a released pair and its props file make the same film', () => {
  const props = released('6db7b04/pair.props');
  const files = { timings: released('6db7b04/pair'), versus: released('6db7b04/pair.versus') };
  const [saved, fromFiles] = [props, { ...props, ...files }].map((it) => buildStoryboard(parseProps(it)));
  const asReleased = buildStoryboard(
    parseProps({ ...props, acts: ['before', 'after', 'samples', 'changes'] }),
  );
  expect(asReleased.schedule.durationInFrames).toBe(300);
  expect(fromFiles.schedule).toEqual(saved.schedule);
  expect(saved.post).toMatch(/4[.,]4/);
  expect(fromFiles.post).toBe(saved.post);
});

test('every released prop and placeholder is taken', () => {
  expect(PROP_NAMES).toEqual(expect.arrayContaining(offered.props));
  const words = { en: { topic: offered.placeholders.map((name) => `{${name}}`).join(' ') } };
  expect(parseSomeProps({ words })).toEqual({ words });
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

/** Findings may be added, they and the verdict may be reworded, and sums may be added up in another order. */
function asExpectation(value: any, key?: string): any {
  if (key === 'findings')
    return expect.arrayContaining(
      value.map(({ code }) => expect.objectContaining({ code, message: expect.any(String) })),
    );
  if (key === 'verdict' && Array.isArray(value))
    return expect.arrayContaining([{ label: value[0].label, text: expect.any(String) }]);
  if (typeof value === 'number') return expect.closeTo(value, 6);
  if (Array.isArray(value)) return value.map((it) => asExpectation(it));
  if (typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, asExpectation(it, name)]));
}

test.each(['report', '6db7b04/report'])(
  '--json keeps every documented field and value of the released %s',
  async (name) => {
    const before = released(name);
    // This cause was a guess for a file with no timeline. CHANGELOG.md says that it is no longer given.
    for (const { file, lesson } of before.results)
      if (file === 'recorded/resnet50-b1.json') delete lesson.cause;
    // The other work of this call was what an allowance for each launch left over. CHANGELOG.md says that too.
    for (const { file, breakdown } of before.results)
      if (file === 'traces/sync-midway.json.gz')
        breakdown.cpu = {
          ...breakdown.cpu,
          launchMs: breakdown.cpu.launchMs + breakdown.cpu.otherMs,
          otherMs: 0,
        };
    const inputs = before.results.map(async ({ file }) => ({
      file,
      recordings: readRecordings(await readDocument(fixturePath(file)), file),
    }));
    expect(JSON.parse(formatJson(buildReport(await Promise.all(inputs))))).toMatchObject(
      asExpectation(before),
    );
  },
);
