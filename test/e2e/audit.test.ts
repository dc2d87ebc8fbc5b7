import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Storyboard } from '../../src/storyboard/storyboard';
import { analyzeRun } from '../../src/analysis/run-analysis';
import { isAlwaysBusy } from '../../src/analysis/breakdown';
import { chooseRun } from '../../src/recording/read';
import { LOCALES } from '../../src/words';
import { CASES, EXAMPLE_CHANNEL, FILMS, PAIRS, propsOf } from '../support/cases';
import { look, lookAtAll, restsOf, type Sight } from './audit/look';
import {
  barFaults,
  marginFaults,
  medianFaults,
  raceFaults,
  readingFaults,
  rowFaults,
  shareFaults,
  textFaults,
  timesIn,
} from './audit/rules';
import { boardFrom, capture, drawFrames, openStage } from './support';

const stage = openStage();
const wordsOf = (sight: Sight) => sight.texts.map((it) => it.text.replace(/\u00a0/g, ' ')).join('\n');
const SECONDS = [5, 6, 7.5, 6.5];
const CLOSE_UP = 82;

function clocksOf(name: string) {
  const { run, lesson, breakdown, slowTail, eventIsWork } = analyzeRun(
    chooseRun(CASES[name].timings, name, CASES[name]),
  );
  const [submit, event, wall] = [run.submitMs.median, run.eventMs.median, run.wallMs.median];
  // Where the GPU works for all of the event time, a second time for that work would be one too many.
  const parts = [
    eventIsWork && isAlwaysBusy(breakdown!) ? undefined : breakdown?.busyMs,
    breakdown?.hiddenSync?.waitMs,
    slowTail?.meanMs,
  ];
  return { submit, event, wall, whole: lesson.kind === 'missed-work' ? wall : event, parts };
}

/** AUDIT_FRAMES=FOLDER keeps the audited frames, to look at. */
async function keep(name: string, props: object) {
  const folder = process.env.AUDIT_FRAMES;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  for (const [index, png] of (await drawFrames(boardFrom(props), restsOf(boardFrom(props)))).entries()) {
    writeFileSync(join(folder, `${name.replace(/\W+/g, '-')}.${index}.png`), png);
  }
}

/** A test for each of these cases in one format. */
function auditEach(title: string, names: string[], format: object, audit: typeof auditFilm) {
  describe(title, () => {
    let boards: Storyboard[];
    let sights: Sight[][];
    beforeAll(async () => {
      boards = names.map((name) => boardFrom(propsOf(name, format)));
      sights = await lookAtAll(stage, boards);
    });
    test.each(names)('%s keeps the rules of the picture', async (name) => {
      await keep(`${title} ${name}`, propsOf(name, format));
      const at = names.indexOf(name);
      audit(name, propsOf(name, format), sights[at], boards[at]);
    });
  });
}

function auditExplainer(name: string, props: any, sights: Sight[]) {
  const { locale } = props;
  const [cover, call, timer, events, checklist] = sights;
  const { parts, ...clocks } = clocksOf(name);

  expect([
    ...sights.flatMap((sight) => textFaults(sight, locale)),
    ...[timer, events].flatMap((sight) => barFaults(sight, timer, clocks, locale)),
    ...[call, timer, events, checklist].flatMap((sight, act) => readingFaults(sight, SECONDS[act])),
  ]).toEqual([]);
  const lanesInUse = name === 'left on the CPU' ? 1 : 2;
  expect(Math.min(timer.bars.length, events.bars.length)).toBeGreaterThanOrEqual(lanesInUse);
  expect(checklist.bars.length).toBeGreaterThanOrEqual(lanesInUse);
  expect(Object.keys(events.markers)).toEqual(['start', 'end']);
  expect(cover.logos).toHaveLength(props.logo ? 2 : 0);

  // Off the axis, no time is shown but the analysis's own.
  const measured = [...Object.values(clocks), ...parts].map((ms) => Number(ms?.toPrecision(3)));
  const shown = [cover, call, timer, events].flatMap(({ texts }) =>
    texts.filter((it) => it.part !== 'axis').flatMap((it) => timesIn(it.text, locale)),
  );
  expect(shown.length).toBeGreaterThan(3);
  expect(shown.filter(({ ms }) => !measured.some((it) => Math.abs(it - ms) <= it * 1e-9))).toEqual([]);
  if (!name.startsWith('long names')) expect(sights.map(wordsOf).join()).not.toContain('…');
}

/** The rules of scale, by the kind of act that they hold for. */
const SCALE_RULES = {
  after: raceFaults,
  samples: medianFaults,
  ranking: rowFaults,
  trials: rowFaults,
  cure: rowFaults,
  change: rowFaults,
  operators: shareFaults,
};

function auditFilm(name: string, { locale }: any, sights: Sight[], { acts, schedule }: Storyboard) {
  const ofActs = acts.flatMap(({ kind }, act) => {
    const [sight, { from, to }] = [sights[act + 1], schedule.acts[act]];
    const hasScale = !(name === 'contradictory clocks' && kind === 'after');
    return [
      ...readingFaults(sight, (to - from) / 12),
      ...((hasScale && SCALE_RULES[kind]?.(sight, locale)) || []),
    ];
  });
  expect([...sights.flatMap((sight) => textFaults(sight, locale)), ...ofActs]).toEqual([]);
  // A masked string in the user's code is no shortened text.
  expect(sights.map(wordsOf).join().replaceAll('"…"', '')).not.toContain('…');
}

for (const locale of LOCALES) {
  auditEach(`in ${locale}`, Object.keys(CASES), { locale }, auditExplainer);
  auditEach(`other films in ${locale}`, Object.keys({ ...PAIRS, ...FILMS }), { locale }, auditFilm);
}

const FORMATS = {
  vertical: { shape: 'vertical' },
  wide: { shape: 'wide', locale: 'en' },
  'the example channel': EXAMPLE_CHANNEL,
};
// Between them, these have every kind of picture, card and footer.
const VARIED = [
  'a plain call',
  'a scaled training step',
  'a side stream',
  'many launches',
  'long names, driver, every caveat',
];

const VARIED_FILMS = [
  'a CUDA graph',
  'old files',
  'every kind of trial',
  'a tutorial step',
  'a starved loader',
  'a loop that waits',
  'tiny products',
  'far from the limit',
  'a chain of passes',
  'eager attention',
  'a tuned BERT',
  'an odd size',
  'a sweep',
];

for (const [title, format] of Object.entries(FORMATS)) {
  auditEach(title, VARIED, format, auditExplainer);
  auditEach(`other films, ${title}`, VARIED_FILMS, format, auditFilm);
}

describe('the comparison', () => {
  test('is found out where a trial is off its scale', async () => {
    const plant = `document.querySelectorAll('[data-row-bar]')[1].setAttribute('width', 300)`;
    const [sight] = await look(stage, propsOf('every kind of trial', { acts: ['trials'] }), [72], plant);
    expect(rowFaults(sight, 'ru')).toEqual([expect.stringMatching(/^scale/)]);
  });

  test('and so is a share of the profile', async () => {
    const plant = `document.querySelectorAll('[data-row-bar]')[1].setAttribute('width', 300)`;
    const [sight] = await look(stage, propsOf('eager attention', { acts: ['operators'] }), [84], plant);
    expect(shareFaults(sight)).toEqual([expect.stringMatching(/^scale/)]);
  });

  test.each([
    [
      149,
      raceFaults,
      `document.querySelector('[data-side="1"] [data-measures^=gpu]').setAttribute('width', 600)`,
    ],
    [227, medianFaults, `document.querySelector('[data-median]').setAttribute('d', 'M900 200v50')`],
  ])('is found out where frame %d is off its scale', async (frame, faultsOf, plant) => {
    const [sight] = await look(
      stage,
      propsOf('a CUDA graph', { acts: ['before', 'after', 'samples', 'changes'] }),
      [frame],
      plant,
    );
    expect(faultsOf(sight, 'ru')).toEqual([expect.stringMatching(/^scale/)]);
  });
});

test('the close-up keeps the rules too, and gives its time as the verdict will', async () => {
  const [closeUp] = await look(stage, propsOf('linear'), [CLOSE_UP]);
  // The timer has just stopped, so the GPU's work has come exactly as far.
  const clocks = { ...clocksOf('linear'), whole: clocksOf('linear').submit };
  expect([...textFaults(closeUp, 'ru'), ...barFaults(closeUp, closeUp, clocks, 'ru')]).toEqual([]);
  expect(wordsOf(closeUp)).toMatch(/ещё не посчитано[^]*0,0647 мс/);
});

test.each(LOCALES)('in %s, the moments between the rests keep the rules too', async (locale) => {
  // These are the running stopwatches, the event that waits behind the work, and the picture of both clocks.
  const sights = await look(stage, propsOf('a plain call', { locale }), [104, 180, 250]);
  // A line of code that has not run yet is dimmed on purpose.
  expect(
    sights.flatMap((sight) => textFaults(sight, locale)).filter((it) => !/^contrast: (t|ms)\w*[. ]/.test(it)),
  ).toEqual([]);
});

test('in motion, text keeps its margin and is never cut, the zoom keeps its ticks, and the lines light in order', async () => {
  const frames = Array.from({ length: 104 }, (_, index) => 14 + 2 * index);
  const sights = await look(stage, propsOf('a sync inside'), frames);
  expect(sights.flatMap(marginFaults)).toEqual([]);
  const playing = sights.filter((_, index) =>
    [
      [20, 58],
      [68, 130],
      [140, 220],
    ].some(([from, to]) => from <= frames[index] && frames[index] <= to),
  );
  expect(
    playing.flatMap((sight) => textFaults(sight, 'ru')).filter((it) => /^(box|hidden|overlap)/.test(it)),
  ).toEqual([]);
  const lit = sights.map((it) => it.lit).filter((line, index, all) => line && line !== all[index - 1]);
  expect(lit.join(' ')).toBe(
    'call startTimer call stopTimer createStart createEnd recordStart call recordEnd wait read',
  );

  const zoom = await look(stage, propsOf('linear'), [84, 87, 90, 93, 96, 99]);
  expect(
    Math.min(...zoom.map(({ texts }) => texts.filter((it) => it.part === 'axis').length)),
  ).toBeGreaterThan(1);
});

test('two measurements give different captions and bars', async () => {
  const [linear] = await look(stage, propsOf('linear'), [131]);
  const [resnet] = await look(stage, propsOf('resnet50-b256'), [131]);
  expect(wordsOf(linear)).toContain('Время занижено в 672 раза\n0,0647 мс вместо 43,5 мс');
  expect(wordsOf(resnet)).toContain('Время занижено в 8,8 раза\n4,62 мс вместо 40,8 мс');
  const callWidth = ({ bars }: Sight) =>
    bars.filter((it) => it.measures.startsWith('cpu')).map((it) => it.right - it.left)[0];
  expect(callWidth(resnet)).toBeGreaterThan(10 * callWidth(linear));
});

test('right and wrong differ by shape, and names stay text', async () => {
  const [timer, events, checklist] = await look(stage, propsOf('markup'), [131, 221, 294]);
  expect([timer.marks, events.marks, checklist.marks.slice(0, 2)]).toEqual([
    ['wrong'],
    ['right'],
    ['wrong', 'right'],
  ]);
  expect(wordsOf(events)).toContain(`<b>"A" & 'B'</b> · <b>"A" & 'B'</b>`);
});

describe('the audit', () => {
  const PLANTS = [
    ['size', `verdict.setAttribute('font-size', 39)`],
    ['margin', `verdict.setAttribute('x', 20)`],
    ['contrast', `verdict.setAttribute('fill', '#555')`],
    ['box', `verdict.setAttribute('y', 640)`],
    ['overlap', `verdict.setAttribute('y', 890)`],
    [
      'hidden',
      `video.insertAdjacentHTML('beforeend', '<rect x="100" y="890" width="900" height="70" fill="#222"/>')`,
    ],
    ['font', `verdict.setAttribute('font-family', 'serif')`],
    ['nonsense', `verdict.textContent = 'NaN'`],
    ['digits', `verdict.textContent = '43,47\u00a0мс'`],
    ['scale', `video.querySelector('[data-measures^=cpu]').setAttribute('width', 40)`],
    ['reading', `verdict.textContent += '.'.repeat(40)`],
  ];
  const NAMES = `const video = document.querySelector('svg'), verdict = [...video.querySelectorAll('text')].find((it) => it.textContent.includes('вместо'))`;
  let sights: Sight[];
  beforeAll(async () => {
    const plants = PLANTS.map(([, plant]) => `${NAMES}; ${plant}`);
    sights = await look(stage, propsOf('linear'), Array(PLANTS.length + 1).fill(131), ...plants);
  });
  const rulesBrokenIn = (sight: Sight) =>
    [
      ...textFaults(sight, 'ru'),
      ...barFaults(sight, sight, clocksOf('linear'), 'ru'),
      ...readingFaults(sight, 6),
    ].map((it) => it.split(':')[0]);

  test.each(PLANTS.map(([rule], at) => [rule, at] as const))('finds a planted fault of %s', (rule, at) => {
    expect(rulesBrokenIn(sights[at])).toContain(rule);
  });

  test('finds none once they are gone', () => expect(rulesBrokenIn(sights.at(-1)!)).toEqual([]));
});

test('a frame is the same at any concurrency, whichever frames came before it', async () => {
  const frames = Array.from({ length: 30 }, (_, index) => 5 + 8 * index);
  async function at(concurrency: number) {
    const pictures: string[] = [];
    const keep = (png: Buffer, frame: number) =>
      void (pictures[frames.indexOf(frame)] = png.toString('base64'));
    await capture(stage, boardFrom(propsOf('a queue')), frames, keep, concurrency);
    return pictures;
  }
  const [alone, shared] = [await at(1), await at(2)];
  expect(frames.filter((_, index) => alone[index] !== shared[index])).toEqual([]);
  expect(new Set(alone).size).toBeGreaterThan(20);
});
