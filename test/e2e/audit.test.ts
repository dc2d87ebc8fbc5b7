import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chooseRun } from '../../src/measurement/formats/read';
import { captureStills } from '../../src/render/capture';
import { LOCALES } from '../../src/storyboard/words';
import { CASES, DEFAULT_PROPS } from '../support/cases';
import { look, type Sight } from './audit/look';
import { barFaults, marginFaults, readingFaults, textFaults, timesIn } from './audit/rules';
import { openStage } from './support';

const stage = openStage();
const propsOf = (name: string, locale = 'ru') => ({ ...DEFAULT_PROPS, ...CASES[name], locale });
const wordsOf = (sight: Sight) => sight.texts.map((it) => it.text.replace(/\u00a0/g, ' ')).join('\n');
const LAST_FRAMES = [83, 167, 251, 299];
const CLOSE_UP = 113;
const MISSED = ['side-stream', 'a little missed work'];

function endsOf(name: string) {
  const run = chooseRun(CASES[name].timings, name, CASES[name]);
  const [submit, event, wall] = [run.submitMs.median, run.eventMs.median, run.wallMs.median];
  const whole = MISSED.includes(name) ? wall : event;
  return { submit, event, whole, wait: wall, missed: wall, kernels: run.kernels?.sumMs ?? NaN };
}

/** AUDIT_FRAMES=FOLDER keeps the audited frames, to look at. */
function keep(name: string, sights: Sight[]) {
  const folder = process.env.AUDIT_FRAMES;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  sights.forEach((it, index) =>
    writeFileSync(join(folder, `${name.replace(/\W+/g, '-')}.${index + 1}.png`), it.png),
  );
}

describe.each(LOCALES)('in %s', (locale) => {
  test.each(Object.keys(CASES))('%s keeps the rules of the picture', async (name) => {
    const acts = await look(stage, propsOf(name, locale), LAST_FRAMES);
    const [cover] = await look(stage, { ...propsOf(name, locale), cover: true }, [0]);
    keep(`${locale} ${name}`, [...acts, cover]);
    const [launch, naive, events, checklist] = acts;
    const ends = endsOf(name);

    expect([
      ...[...acts, cover].flatMap((sight) => textFaults(sight, locale)),
      ...[naive, events].flatMap((sight) => barFaults(sight, ends, locale)),
      ...[launch, naive, events].flatMap((sight) => readingFaults(sight, 7)),
      ...readingFaults(checklist, 4, ['title']),
    ]).toEqual([]);
    expect(naive.bars.length).toBeGreaterThanOrEqual(2);
    expect(events.bars.length).toBeGreaterThanOrEqual(2);

    // Off the axis, acts 2 and 3 show no time that was not measured.
    const measured = Object.values(ends).map((ms) => Number(ms.toPrecision(3)));
    const shown = [naive, events].flatMap(({ texts }) =>
      texts.filter((it) => it.part !== 'axis').flatMap((it) => timesIn(it.text, locale)),
    );
    expect(shown.length).toBeGreaterThan(3);
    expect(shown.filter(({ ms }) => !measured.some((it) => Math.abs(it - ms) <= it * 1e-9))).toEqual([]);
    if (!name.startsWith('long names')) expect([...acts, cover].map(wordsOf).join()).not.toContain('…');
  });
});

test('the thumbnail and the close-up keep the rules too', async () => {
  const [thumbnail, closeUp] = await look(stage, propsOf('linear'), [0, CLOSE_UP]);
  expect([
    ...textFaults(thumbnail, 'ru'),
    ...textFaults(closeUp, 'ru'),
    ...barFaults(closeUp, endsOf('linear'), 'ru'),
  ]).toEqual([]);
  expect(wordsOf(thumbnail)).toMatch(/CPU\nGPU[^]*Как замерить время на GPU/);
  expect(wordsOf(closeUp)).toContain('64,7 мкс');
});

test('in motion, text keeps its margin, the zoom its ticks, and the lines light in order', async () => {
  const frames = Array.from({ length: 61 }, (_, index) => 84 + 3 * index);
  const sights = await look(stage, propsOf('linear'), frames);
  expect(sights.flatMap(marginFaults)).toEqual([]);
  const zoom = sights.filter((_, index) => frames[index] >= CLOSE_UP && frames[index] < 168);
  expect(
    Math.min(...zoom.map(({ texts }) => texts.filter((it) => it.part === 'axis').length)),
  ).toBeGreaterThan(1);
  const lit = sights.map((it) => it.lit).filter((line, index, all) => line && line !== all[index - 1]);
  expect(lit.join(' ')).toBe(
    'startTimer call stopTimer createStart createEnd drain recordStart call recordEnd wait read wait',
  );
});

test('two measurements give different captions and bars', async () => {
  const [linear] = await look(stage, propsOf('linear'), [167]);
  const [resnet] = await look(stage, propsOf('resnet50-b256'), [167]);
  expect(wordsOf(linear)).toContain('0,0647 мс вместо 43,5 мс');
  expect(wordsOf(resnet)).toContain('4,62 мс вместо 40,8 мс');
  expect(wordsOf(linear)).toContain('Занижено в 672 раза');
  expect(wordsOf(resnet)).toContain('Занижено в 8,8 раза');
  const launchWidth = ({ bars }: Sight) =>
    bars.filter((it) => it.measures === 'submit').map((it) => it.right - it.left)[0];
  expect(launchWidth(resnet)).toBeGreaterThan(10 * launchWidth(linear));
});

test('right and wrong differ by shape, dots are real samples, and names stay text', async () => {
  const [naive, events, checklist] = await look(stage, propsOf('markup'), LAST_FRAMES.slice(1));
  expect([naive.marks, events.marks, checklist.dots]).toEqual([['wrong'], ['right'], 21]);
  expect(wordsOf(events)).toContain(`<b>"A" & 'B'</b> · <b>"A" & 'B'</b>`);
  const [summary] = await look(stage, propsOf('summary'), [299]);
  expect(summary.dots).toBe(0);
  expect(wordsOf(summary)).toMatch(/42,6 мс\n46,5 мс/);
});

test.each([
  ['size', `verdict.setAttribute('font-size', 39)`],
  ['margin', `verdict.setAttribute('x', 20)`],
  ['contrast', `verdict.setAttribute('fill', '#666')`],
  ['box', `verdict.setAttribute('y', 835)`],
  ['overlap', `verdict.setAttribute('y', 920)`],
  [
    'hidden',
    `video.insertAdjacentHTML('beforeend', '<rect x="100" y="830" width="900" height="60" fill="#222"/>')`,
  ],
  ['font', `verdict.setAttribute('font-family', 'serif')`],
  ['nonsense', `verdict.textContent = 'NaN'`],
  ['digits', `verdict.textContent = '43,47\u00a0мс'`],
  ['scale', `video.querySelector('[data-measures=submit]').setAttribute('width', 40)`],
  ['reading', `verdict.textContent += '.'.repeat(20)`],
])('the audit finds a planted fault of %s', async (rule, plant) => {
  const names = `const video = document.querySelector('svg'), verdict = [...video.querySelectorAll('text')].find((it) => it.textContent.includes('вместо'))`;
  const [sight] = await look(stage, propsOf('linear'), [167], `{ ${names}; ${plant} }`);
  const faults = [
    ...textFaults(sight, 'ru'),
    ...barFaults(sight, endsOf('linear'), 'ru'),
    ...readingFaults(sight, 7),
  ];
  expect(faults.map((it) => it.split(':')[0])).toContain(rule);
});

test('a frame is the same at any concurrency, whichever frames came before it', async () => {
  const { session, serveUrl, composition } = stage;
  async function capture(frames: number[], concurrency: number) {
    const pictures = new Map<number, string>();
    const stills = frames.map((from) => ({ from, to: from + 1 }));
    await captureStills({ session, serveUrl, composition, stills, concurrency }, (png, frame) => {
      pictures.set(frame, png.toString('base64'));
    });
    return pictures;
  }
  const frames = Array.from({ length: 30 }, (_, index) => 5 + 9 * index);
  const [alone, shared] = [await capture(frames, 1), await capture(frames, 2)];
  expect(frames.filter((frame) => alone.get(frame) !== shared.get(frame))).toEqual([]);
  expect(new Set(alone.values()).size).toBeGreaterThan(20);
});
