// A quantity has one value, wherever it is shown. Each figure is held against the JSON of the same report.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ExpectedError } from '../src/common/errors';
import { decodeDocument, readRecordings } from '../src/recording/read';
import { formatJson } from '../src/report/json';
import { buildReport } from '../src/report/report';
import { FIGURE, isRounded, type Places, readFilm, readReport } from './support/figures';
import { OF_A_PAIR, OF_A_RANKING, OF_A_SWEEP, OF_ONE_CALL, type Quantity } from './support/quantities';

/** These hold props, words, reports and a file that is broken on purpose. */
const NO_RECORDING =
  /(props|words|report|interface|flags|card|channel|studio|telegram-blue|duplicate-key)\.json$/;

const FILES = ['test/fixtures', 'examples', 'public']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => /\.json(\.gz)?$/.test(file) && !NO_RECORDING.test(file));
const PAIRS = [
  ...FILES.filter((file) => file.endsWith('.versus.json'))
    .map((versus) => [versus.replace('.versus', ''), versus])
    .filter(([first]) => FILES.includes(first)),
  ['examples/attention.by_hand.json', 'examples/attention.cudnn.json'],
  ['examples/attention.by_hand.json', 'examples/attention.flash.json'],
  ['test/fixtures/calls/resnet50-b1.json', 'test/fixtures/calls/resnet50-graph.json'],
];

async function open(...files: string[]) {
  const documents = await Promise.all(files.map((file) => decodeDocument(readFileSync(file), file)));
  const results = buildReport(
    files.map((file, at) => ({ file, recordings: readRecordings(documents[at], file) })),
  );
  return { documents, results, json: JSON.parse(formatJson(results)).results };
}

/** Nothing where the recording lacks what the film or its acts need. */
function readFilmIfAny(film: string, props: object): Places {
  try {
    return readFilm(film, props);
  } catch (error) {
    if (error instanceof ExpectedError && error.message.includes('" needs ')) return {};
    throw error;
  }
}

const phrasesSeen = new Set<string>();

function findDisagreements(quantities: Record<string, Quantity>, json: unknown, places: Places): string[] {
  return Object.entries(quantities).flatMap(([quantity, { value, phrases, slack }]) =>
    phrases.flatMap((phrase) => {
      const pattern = new RegExp(
        phrase.replace('#', FIGURE).replace('@', '(?<name>[a-zA-Z][\\w -]*?)'),
        'gm',
      );
      return Object.entries(places).flatMap(([place, text]) =>
        [...text.matchAll(pattern)].flatMap(({ 0: said, groups }) => {
          phrasesSeen.add(phrase);
          const expected = value(json, groups!.name);
          const agrees =
            expected !== undefined && isRounded(groups!.figure, expected, slack?.(expected, json));
          return agrees ? [] : `${quantity} is ${expected}, but the ${place} says "${said}"`;
        }),
      );
    }),
  );
}

/** This table of a trace sums up its steps, and all else is of one step. */
const ALL_STEPS = /All steps, summed.*(\s+(Steps|GPU|CPU)\b.*)+/g;

test.each(FILES)('%s has one value for each quantity', async (file) => {
  const {
    documents: [timings],
    results,
    json,
  } = await open(file);
  const disagreements = results.flatMap((result, at) => {
    const props = { timings, ...(result.entry && { entry: result.entry }) };
    const { terminal, page } = readReport([result]);
    const sums = { 'table of all steps': `${terminal}\n${page}`.match(ALL_STEPS)?.join('\n') ?? '' };
    const places = {
      terminal: terminal.replace(ALL_STEPS, ''),
      page: page.replace(ALL_STEPS, ''),
      ...readFilmIfAny('explainer', props),
      // A film's default leaves these acts out of many stories, but an author may ask for them.
      ...readFilmIfAny('profile', { ...props, acts: ['call', 'operators', 'limit'] }),
      ...readFilmIfAny('profile', props),
    };
    return [
      ...findDisagreements(OF_ONE_CALL, json[at], places),
      ...findDisagreements(OF_ONE_CALL, { ...json[at], step: undefined }, sums),
    ];
  });
  expect(disagreements).toEqual([]);
});

/** What a text says of the two outputs. */
const OUTPUT_VERDICTS = {
  same: /outputs are equal|rounding explains|outputs agree|same to the last bit|Same output|The output differs by/i,
  unverified: /not verified|could not be compared|not bit-exact/i,
  differs: /(?<!The )output differs|output is off|faster wrong answer|have different sizes/,
};

function listOutputVerdicts(text: string): string[] {
  return Object.keys(OUTPUT_VERDICTS).filter((verdict) => OUTPUT_VERDICTS[verdict].test(text));
}

function judgeOutput({ work, likeness }: any): string {
  return work === 'output-differs' ? 'differs' : likeness.output === 'same' ? 'same' : 'unverified';
}

test.each(PAIRS)('%s against %s has one speed-up, and one verdict on its output', async (...files) => {
  const {
    documents: [timings, versus],
    results,
    json,
  } = await open(...files);
  const places = { ...readReport(results), ...readFilm('comparison', { timings, versus }) };
  expect(findDisagreements(OF_A_PAIR, json, places)).toEqual([]);
  // A trial that lost has an output of its own, so the lines on the trials are left out.
  const ofPair = Object.entries(places).filter(
    ([place]) => !json[0].trials || /change|after|footer/.test(place),
  );
  const verdicts = ofPair.flatMap(([, text]) => listOutputVerdicts(text));
  expect(verdicts.filter((verdict) => verdict !== judgeOutput(json[1].comparison))).toEqual([]);
});

test.each([
  [['by_hand', 'cudnn', 'flash'], 'unverified'],
  [['by_hand', 'cudnn', 'flash', 'flash.versus'], 'same'],
])('among the attentions %j, the output of FlashAttention-2 is %s everywhere', async (names, verdict) => {
  const {
    documents: series,
    results,
    json,
  } = await open(...names.map((name) => `examples/attention.${name}.json`));
  const { terminal, page } = readReport(results);
  // The act "change" tells of the winner's output, which is another one.
  const places = { ...readFilm('series', { timings: series[0], series }), 'series, act change': '' };
  const film = Object.values(places).join('\n');
  const ofFlash = `${terminal}\n${page}`.match(
    /^.*FlashAttention-2(, at .*| against .*(\n+ ?(Change|Why|Note) .*)+| .*×.*)/gm,
  )!;
  expect(judgeOutput(json[2].comparison)).toBe(verdict);
  expect(listOutputVerdicts([...ofFlash, film].join('\n'))).toEqual([verdict]);
  expect(findDisagreements(OF_A_RANKING, json, { terminal, page, film })).toEqual([]);
});

test('a sweep has one time and one throughput for each size', async () => {
  const {
    documents: series,
    results,
    json,
  } = await open(...FILES.filter((file) => file.includes('/sweep/')));
  const places = { ...readReport(results), ...readFilm('series', { timings: series[0], series }) };
  expect(findDisagreements(OF_A_SWEEP, json, places)).toEqual([]);
});

test('every phrase was found, so none has been reworded out of this check', () => {
  const all = [OF_ONE_CALL, OF_A_PAIR, OF_A_RANKING, OF_A_SWEEP]
    .flatMap(Object.values)
    .flatMap(({ phrases }) => phrases);
  expect(all.filter((phrase) => !phrasesSeen.has(phrase))).toEqual([]);
});
