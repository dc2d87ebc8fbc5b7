import { range } from 'd3-array';
import { mapDefined } from '../../../common/map-defined';
import { formatNumber } from '../../../common/units';
import { toScreenText } from '../../../common/screen-text';
import { findFinding } from '../../../analysis/findings';
import type { Mark } from '../../../parts/drawing';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import { formatFactor, formatNonzeroPercent } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import { defineAct } from '../../act';
import { layOutIllustration, IllustrationView, type Illustration } from '../../scenes/illustration';
import type { ProfileStory } from '../../../story/profile';
import type { Story } from '../../../story/story';
import { type JudgedOperation, type Roof, layOutRoofline } from './roofline';

const CUES = {
  slope: [0.6, 1.3],
  flat: [1.3, 1.8],
  drop: [2.1, 3],
  sink: [3.2, 4.1],
  verdict: [4.1, 4.45],
} as const;
const BRIEF_SINKING = { sink: [3, 3.4], verdict: [3.4, 3.75] } as const;

const MOST_DOTS = 6;
const [AXIS_WIDTH, NOTE_HEIGHT] = [84, 42];
const TYPES = { halfTflops: 'fp16/bf16', tf32Tflops: 'TF32', fp32Tflops: 'fp32', fp64Tflops: 'fp64' };

function nameOf({ name, rows: [{ shapes }] }: JudgedOperation): string {
  const sides = (shapes?.[0]?.length ?? 0) - 2;
  return name === 'convolution' && sides > 0 ? `Conv${sides}d` : toScreenText(name);
}

/** The operation that is far from its limit, or else the costliest, with the others of its precision. */
function factsOf({ arithmetic, diagnosis, peaks = {} }: ProfileStory) {
  const judged = arithmetic.filter((it): it is JudgedOperation => Boolean(it.ofLimit) && it.share >= 0.005);
  const far = findFinding(diagnosis.waste, 'far-from-limit');
  const named = judged.find((it) => it.isFar && it.rows[0].shapes === far?.work.shapes);
  // The finding sums up all the far work of one sort, and the cover and the post quote its figures.
  const top =
    named && far
      ? { ...named, share: far.share, ofLimit: far.ofLimit }
      : (judged.find((it) => it.isFar) ?? judged[0]);
  const [tflops, { gbPerSecond, halfTflops = 0 }] = [top?.precision && peaks[top.precision], peaks];
  if (!top?.precision || !tflops || !gbPerSecond) return undefined;
  const others = judged
    .filter((it) => it.rows !== top.rows && it.precision === top.precision)
    .slice(0, MOST_DOTS - 1);
  // A second roof is drawn only where it stands clear of the first.
  const hasHigher = top.isNear && top.bound === 'compute' && halfTflops > 1.5 * tflops;
  const roof: Roof = { tflops, tbPerSecond: gbPerSecond / 1000, higher: hasHigher ? halfTflops : undefined };
  const beside = top.isFar ? others.find((it) => it.isNear) : undefined;
  // The post of a healthy call gives this share, so the picture shows it beside that of its one operation.
  const wholeCall = diagnosis.healthyAt;
  return { top, others, beside, roof, wholeCall, type: TYPES[top.precision] };
}

type Facts = NonNullable<ReturnType<typeof factsOf>>;

function stageOf(
  { top, others, beside, roof, wholeCall, type }: Facts,
  gap: string | undefined,
  kit: LayoutKit,
): Mark[] {
  const { layout, typesetter, words } = kit;
  const { stage, typeScale } = layout;
  const { labels } = words.limit;
  const area = {
    ...stage,
    left: stage.left + AXIS_WIDTH,
    top: stage.top - 16,
    bottom: stage.bottom - NOTE_HEIGHT - 4,
  };
  const operations = [top, ...others];
  const { marks, spots, noteBy, y, lowest } = layOutRoofline(roof, operations, area, 92 * typeScale, kit);
  const number = (value: number) => formatNumber(value, words.notation);
  const note = (text: string, left: number, right: number, middle: number, align: 'start' | 'end'): Mark => {
    const box = { left, right, top: middle - NOTE_HEIGHT / 2, bottom: middle + NOTE_HEIGHT / 2 };
    return { color: 'faint', label: typesetter.line(text, STYLE.note, box, align) };
  };
  const peaks = [roof.tflops, roof.higher ?? []].flat();
  const tens = range(Math.ceil(Math.log10(lowest)), Math.log10(roof.tflops)).map((it) => 10 ** it);
  const ticks = [...peaks, ...tens.filter((it) => it >= 0.1 && y(it) - y(roof.tflops) > NOTE_HEIGHT)];
  const below = stage.bottom - NOTE_HEIGHT / 2 + 4;
  function dotNote(it: JudgedOperation, second: string, size: number): Mark[] {
    const spot = spots.dots[operations.indexOf(it)] ?? spots.gap;
    return noteBy(spot, [nameOf(it), second], size, it === top ? 'gpu' : 'accent', ['verdict']);
  }
  const compute = fillValue(labels.compute, type !== TYPES.halfTflops ? `, ${type}` : '');
  const bandwidth = fillValue(labels.bandwidth, number(roof.tbPerSecond));
  return [
    note('TFLOP/s', stage.left, stage.right, area.top + NOTE_HEIGHT / 2, 'start'),
    ...ticks.map((it) =>
      note(number(it), stage.left, area.left - 14, Math.min(y(it), area.bottom - 14), 'end'),
    ),
    note(words.labels.logScales, area.left, stage.right, below, 'start'),
    note(labels.intensity, area.left, stage.right, below, 'end'),
    ...marks,
    ...dotNote(top, fillValue(labels.ofTime, formatNonzeroPercent(top.share)), 44),
    ...(beside ? dotNote(beside, fillValue(labels.ofLimit, formatNonzeroPercent(beside.ofLimit)), 34) : []),
    ...(gap ? noteBy(spots.gap, [gap, labels.slower], 48, 'timer', ['verdict']) : []),
    ...noteBy(spots.flat, [compute], 34, 'event', ['flat']),
    ...noteBy(spots.slope, [labels.memory, bandwidth], 34, 'event', ['slope', 0.4]),
    ...(wholeCall
      ? noteBy(
          [area.right, area.bottom - 90],
          [fillValue(labels.wholeCall, formatNonzeroPercent(wholeCall))],
          36,
          'text',
          ['verdict'],
        )
      : []),
    ...(roof.higher ? noteBy(spots.higher, [TYPES.halfTflops], 34, 'faint', ['sink', 0.5]) : []),
  ];
}

function coverOf({ top, beside, roof }: Facts, gap: string | undefined, kit: LayoutKit): Mark[] {
  const { marks, spots, noteBy } = layOutRoofline(
    roof,
    [top, beside ?? []].flat(),
    kit.layout.cover.bars,
    76,
    kit,
  );
  const { labels } = kit.words.limit;
  const isOnSlope = top.bound === 'memory';
  return [
    ...marks,
    ...noteBy(spots.dots[0] ?? spots.gap, [nameOf(top)], 56, 'gpu', ['verdict']),
    ...(gap ? noteBy(spots.gap, [gap, labels.slower], 56, 'timer', ['verdict']) : []),
    ...noteBy(spots[isOnSlope ? 'slope' : 'flat'], [isOnSlope ? labels.memory : labels.card], 44, 'event', [
      'verdict',
    ]),
  ];
}

function caseOf({ top, beside, roof }: Facts, whole = 0) {
  if (top.isNear) return roof.higher ? 'lowRoof' : (top.bound ?? 'compute');
  if (beside) return 'beside';
  return !top.isFar &&
    whole > top.ofLimit &&
    formatNonzeroPercent(whole) !== formatNonzeroPercent(top.ofLimit)
    ? 'partly'
    : 'below';
}

function limitLessonOf({ profile }: Story, kit: LayoutKit): Illustration | undefined {
  const facts = profile && factsOf(profile);
  if (!facts) return undefined;
  const { top, beside, roof } = facts;
  const gap = top.isNear ? undefined : formatFactor(1, top.ofLimit, kit.words);
  const whole = profile.limit?.ofLimit;
  const key = caseOf(facts, whole);
  return {
    cues: top.isNear ? { ...CUES, ...BRIEF_SINKING } : CUES,
    marks: stageOf(facts, gap, kit),
    coverMarks: coverOf(facts, gap, kit),
    pickTexts: (it) => ({
      title: it.limit.titles[top.isNear ? 'near' : top.isFar ? 'far' : 'between'],
      ...it.limit[key],
      ...(profile.diagnosis.cures[0]?.code === 'patches-as-product' && { detail: it.limit.onePatch }),
    }),
    say: kit.sayWith({
      ...profile.figures,
      top: nameOf(top),
      share: formatNonzeroPercent(top.share),
      limit: formatNonzeroPercent(top.ofLimit),
      change: roof.higher ? formatFactor(roof.higher, roof.tflops, kit.words) : gap,
      second: beside && nameOf(beside),
      secondShare: mapDefined(beside?.ofLimit ?? whole, formatNonzeroPercent),
    }),
  };
}

/** The card's roof, and how far under it the costliest arithmetic runs. */
export const limit = defineAct({
  needs:
    "the card's limits and some counted arithmetic, which the torch probe records on a GPU that nothing else uses",
  measuredAs: 'timeline',
  select: limitLessonOf,
  layOut: layOutIllustration('The limit'),
  View: IllustrationView,
});
