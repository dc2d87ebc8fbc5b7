// The report and the films put one diagnosis into words, so they cannot disagree.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CURES } from '../../src/analysis/cures';
import { checkSlower } from '../../src/report/slower-check';
import { listRunResults } from '../../src/report/report';
import { formatReport } from '../../src/report/terminal';
import { listCaptionTexts } from '../../src/parts/captions';
import { loadWords } from '../../src/words';
import { fixture, fixturesIn } from '../recording/documents';
import { reportOf } from '../report/results';
import { CURE_TERMS, NEEDING } from '../support/cures';
import { boardOf, spaced, warningsOf } from './board';

const { comparison: comparisonWords } = loadWords('en');
const BROKEN = /(^|\s)\?|undefined|NaN ?(ms|%|×)|\{\w+\}| [,.:;](\s|$)|\b(remove|in|at|of) (in|at|of)\b/;

const filmOf = (props: object) => boardOf('linear', { locale: 'en', ...props });
const said = ({ cover, acts, post }: any) =>
  spaced(
    [
      cover.hook,
      ...acts.flatMap((it) => listCaptionTexts(it.captions)),
      post.replace(/```[^]*?```/g, ''),
    ].join('\n'),
  );
const reported = (...documents: unknown[]) =>
  spaced(formatReport(reportOf(...documents), 10_000)).replace(/\s+/g, ' ');

const names = ['calls', 'measurements', 'recorded', 'models', 'field'].flatMap((it) =>
  fixturesIn(it).map(({ name }) => name),
);
const OPTIONAL = ['timeline', 'kernels', 'syncs', 'cpuLines', 'execution', 'autograd', 'output', 'telemetry'];
const factor = fc.constantFrom(1, 1, 1, 0.3, 0.8, 0.97, 1.03, 1.3, 4);

/** A real recording with its clocks stretched, some fields left out, and sometimes a doubt added. */
function perturbed(name: string, { whole, cpu, without, conditions }: any) {
  const { samples, ...document } = fixture(name);
  const scaled = (times?: number[], by = whole) => times?.map((ms) => ms * by);
  const wallMs = scaled(samples.wallMs)!;
  const submitMs = scaled(samples.submitMs, whole * cpu)!.map((ms, run) => Math.min(ms, wallMs[run]));
  for (const field of without) delete document[field];
  return {
    ...document,
    conditions: { ...document.conditions, ...conditions },
    samples: { submitMs, eventMs: scaled(samples.eventMs), wallMs, gpuMs: scaled(samples.gpuMs) },
  };
}
const change = fc.record({
  whole: factor,
  cpu: factor,
  without: fc.subarray(OPTIONAL, { maxLength: 2 }),
  conditions: fc.constantFrom({}, {}, {}, {}, { otherProcesses: 1 }, { profiled: true }),
});

function expectOneCure(timings: unknown) {
  const { diagnosis, breakdown, operators } = listRunResults(reportOf(timings))[0].analysis;
  const [cure] = diagnosis.cures;
  const hasProfile = breakdown && (cure || operators.length > 0);
  const films = [filmOf({ timings }), ...(hasProfile ? [filmOf({ timings, film: 'profile' })] : [])];
  const report = reported(timings);
  expect([report, ...films.map(said)].filter((it) => BROKEN.test(it)).map((it) => BROKEN.exec(it))).toEqual(
    [],
  );
  expect(films.flatMap(warningsOf).filter((it) => it.includes('has no {'))).toEqual([]);
  const idleShares = [...[report, ...films.map(said)].join().matchAll(/idle (?:for )?(\d+)%/g)].map(
    (it) => it[1],
  );
  expect(new Set(idleShares).size).toBeLessThanOrEqual(1);
  if (diagnosis.waste.some(({ code }) => code === 'gpu-idle'))
    expect(report).toMatch(/idle for (over )?\d+%/);
  if (!cure) return expect(films[1]?.acts.at(-1).name).not.toBe('The cure');
  const [term] = CURE_TERMS[cure.code];
  expect(/ Try (.*?) (Then|Tune|Measurement) /.exec(report)?.[1]).toMatch(term);
  // The explainer is about timing, and leaves a cure for slow kernels to the profile.
  for (const film of films.slice(CURES[cure.code].speedsKernels ? 1 : 0)) expect(said(film)).toMatch(term);
}

/** What a text claims of a pair, by its own words. */
function claimIn(text: string) {
  const claims = { faster: /\bfaster\b(?!\?)/i, slower: /\bslower\b/i };
  return Object.keys(claims).find((claim) => claims[claim].test(text)) ?? 'neither';
}

function expectOneVerdict(timings: unknown, versus: unknown) {
  const { comparison } = listRunResults(reportOf(timings, versus))[1];
  const film = filmOf({ timings, versus });
  const verdict = ['faster', 'slower'].includes(comparison!.outcome) ? comparison!.outcome : 'neither';
  const race = film.acts.find((it) => it.kind === 'after').captions;
  expect([claimIn(film.cover.hook), claimIn(race.headline)]).toEqual([verdict, verdict]);
  const report = reported(timings, versus);
  expect(race.headline === comparisonWords.outcomes.unlike.headline).toBe(comparison!.outcome === 'unlike');
  if (comparison!.outcome === 'unlike') expect(report).toMatch(/unlike work|another size/i);
  expect([report, said(film)].filter((it) => BROKEN.test(it)).map((it) => BROKEN.exec(it))).toEqual([]);
}

test('over perturbed recordings, the report, the films and the posts give one cure', () => {
  const anyRecording = fc.tuple(fc.constantFrom(...names), change);
  fc.assert(
    fc.property(anyRecording, ([name, how]) => void expectOneCure(perturbed(name, how))),
    { seed: 17, numRuns: 80 },
  );
});

test('over perturbed pairs, they give one verdict', () => {
  const paired = fixturesIn('pairs').flatMap(({ name }) =>
    name.endsWith('.versus') ? [] : [[name, `${name}.versus`]],
  );
  const two = fc.oneof(
    fc.constantFrom(...paired),
    fc.constantFrom(...names).map((it) => [it, it]),
    fc.tuple(fc.constantFrom(...names), fc.constantFrom(...names)),
  );
  fc.assert(
    fc.property(two, change, ([one, other], how) => expectOneVerdict(fixture(one), perturbed(other, how))),
    { seed: 17, numRuns: 50 },
  );
});

test.each(Object.keys(NEEDING))('%s reaches them all, and fits the explainer in both languages', (code) => {
  expectOneCure(NEEDING[code]);
  for (const [at, locale] of (['en', 'ru'] as const).entries())
    expect(loadWords(locale).cures[code].post).toMatch(CURE_TERMS[code].at(-at));
  for (const locale of ['ru', 'en'])
    expect(warningsOf(filmOf({ timings: NEEDING[code], locale }))).toEqual([]);
});

describe('where they once differed', () => {
  test.each([
    ['calls/resnet50-b1', 'calls/resnet50-graph'],
    ['calls/resnet50-b1', 'measurements/resnet50-eager-2'],
    ['pairs/same-code', 'cases/same-code-3pct.versus'],
  ])('%s against %s gets one verdict', (one, other) => expectOneVerdict(fixture(one), fixture(other)));

  test.each(['calls/decoding', 'models/llama_generate', 'cases/timeline-no-kernels'])(
    '%s gets one cure',
    (name) => {
      expectOneCure(fixture(name));
    },
  );

  test('a warm-up that was too short gets no tick', () => {
    const [card] = filmOf({ timings: fixture('calls/resnet50-b1') }).acts[3].scene.cards;
    expect(card.badge.tone).toBe('caution');
  });

  test.each([
    ['pairs/same-code', 'cases/same-code-3pct.versus'],
    ['cases/pair8', 'cases/pair8.versus'],
    ['calls/linear', 'cases/mostly-3x-slower'],
  ])('%s against %s is neither a tie nor a gain', (one, other) => {
    expect(listRunResults(reportOf(fixture(one), fixture(other)))[1].comparison!.verdict).toBe(
      'noise-unknown',
    );
  });

  test('the check warns where it cannot tell', () => {
    const check = checkSlower(reportOf(fixture('calls/linear'), fixture('cases/mostly-3x-slower')), 5);
    expect(check).toMatchObject({ fails: false, messages: [expect.stringMatching(/cannot tell/i)] });
  });

  test("a slowdown's interval is turned over, and a short call's time is the GPU's own", () => {
    expect(reported(fixture('pairs/tf32'), fixture('pairs/tf32.versus'))).toMatch(
      /7\.8\d?× slower.*7\.\d+.{1,4}[78]\.\d+×/,
    );
    expect(reported(fixture('calls/tiny'))).toMatch(/Call [\d.]+ µs on the GPU alone/);
  });
});
