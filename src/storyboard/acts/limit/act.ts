// The act "limit" draws the card's roofline, and shows how far below it the call's main operation runs.
import { range } from 'd3-array';
import { isHealthy } from '../../../analysis/outlook';
import type { RatedOperation, RooflineFact } from '../../../analysis/roofline-fact';
import { mapDefined } from '../../../common/map-defined';
import { toScreenText } from '../../../common/screen-text';
import { formatNumber } from '../../../common/units';
import type { Mark } from '../../../parts/drawing';
import type { Box } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { Align } from '../../../parts/typography/typesetter';
import type { Story } from '../../../story/story';
import { formatFactor, formatNonzeroPercent } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import { defineAct } from '../../act';
import { type Illustration, IllustrationView, layOutIllustration } from '../../scenes/illustration';
import { createNotePlacer } from './notes';
import { layOutRoofline, type RooflineChart } from './roofline';

const CUES = {
  slope: [0.6, 1.3],
  flat: [1.3, 1.8],
  drop: [2.1, 3],
  sink: [3.2, 4.1],
  verdict: [4.1, 4.45],
} as const;
/** An operation near its limit has hardly any way to sink, so the verdict comes sooner. */
const CUES_NEAR_LIMIT = { ...CUES, sink: [3, 3.4], verdict: [3.4, 3.75] } as const;

const MAX_DOTS = 6;
const Y_AXIS_WIDTH = 84;
const NOTE_HEIGHT = 42;
const PRECISION_NAMES = {
  halfTflops: 'fp16/bf16',
  tf32Tflops: 'TF32',
  fp32Tflops: 'fp32',
  fp64Tflops: 'fp64',
};

/** The diagnosis's roofline, cut down to what the picture has room for. */
interface ShownRoofline extends RooflineFact {
  /** If `top` is far from its limit, this operation shows that the card can do better. */
  efficient?: RatedOperation;
  /** How many times slower than its limit `top` runs, in words. It is absent if `top` is near its limit. */
  slowdown?: string;
}

/** A convolution is named by its rank, such as Conv3d. Two of its input's sizes are the batch and the channels. */
function nameOperation({ name, rows: [{ shapes }] }: RatedOperation): string {
  const rank = (shapes?.[0]?.length ?? 0) - 2;
  return name === 'convolution' && rank > 0 ? `Conv${rank}d` : toScreenText(name);
}

function drawAxes(roofline: RooflineFact, chart: RooflineChart, area: Box, kit: LayoutKit): Mark[] {
  const { typesetter, words } = kit;
  const { stage } = kit.layout;
  const { peakTflops, halfPeakTflops } = roofline;
  const { placeRate, lowestTflops } = chart;
  function drawText(text: string, left: number, right: number, y: number, align: Align): Mark {
    const box = { left, right, top: y - NOTE_HEIGHT / 2, bottom: y + NOTE_HEIGHT / 2 };
    return { label: typesetter.line(text, STYLE.note, box, align), color: 'faint' };
  }

  // The y axis marks the peaks, and each power of ten that keeps clear of them.
  const powersOfTen = range(Math.ceil(Math.log10(lowestTflops)), Math.log10(peakTflops))
    .map((exponent) => 10 ** exponent)
    .filter((rate) => rate >= 0.1 && placeRate(rate) - placeRate(peakTflops) > NOTE_HEIGHT);
  const rates = [peakTflops, ...(halfPeakTflops ? [halfPeakTflops] : []), ...powersOfTen];
  const belowChartY = stage.bottom - NOTE_HEIGHT / 2 + 4;
  return [
    drawText('TFLOP/s', stage.left, stage.right, area.top + NOTE_HEIGHT / 2, 'start'),
    ...rates.map((rate) => {
      const y = Math.min(placeRate(rate), area.bottom - 14);
      return drawText(formatNumber(rate, words.notation), stage.left, area.left - 14, y, 'end');
    }),
    drawText(words.labels.logScales, area.left, stage.right, belowChartY, 'start'),
    drawText(words.limit.labels.intensity, area.left, stage.right, belowChartY, 'end'),
  ];
}

/**
 * `healthyAt` is the whole call's share of the card's limit. The post of a healthy call gives it, so it is shown too.
 */
function drawStage(roofline: ShownRoofline, healthyAt: number | undefined, kit: LayoutKit): Mark[] {
  const { top, others, efficient, slowdown } = roofline;
  const { stage, typeScale } = kit.layout;
  const { labels } = kit.words.limit;
  const area = {
    ...stage,
    left: stage.left + Y_AXIS_WIDTH,
    top: stage.top - 16,
    bottom: stage.bottom - NOTE_HEIGHT - 4,
  };
  const chart = layOutRoofline(roofline, [top, ...others], area, 92 * typeScale);
  const { anchors } = chart;
  const marks = [...drawAxes(roofline, chart, area, kit), ...chart.marks];

  // Each note takes the nearest free place, so the most important ones are added first.
  const placeNote = createNotePlacer(area, chart.obstacles, kit);
  const timeShare = fillValue(labels.ofTime, formatNonzeroPercent(top.share));
  marks.push(...placeNote(anchors.findDot(top), [nameOperation(top), timeShare], 44, 'gpu', ['verdict']));
  if (efficient) {
    const limitShare = fillValue(labels.ofLimit, formatNonzeroPercent(efficient.ofLimit));
    marks.push(
      ...placeNote(anchors.findDot(efficient), [nameOperation(efficient), limitShare], 34, 'accent', [
        'verdict',
      ]),
    );
  }
  if (slowdown) marks.push(...placeNote(anchors.gap, [slowdown, labels.slower], 48, 'timer', ['verdict']));

  const precision = top.precision === 'halfTflops' ? '' : `, ${PRECISION_NAMES[top.precision]}`;
  const bandwidth = fillValue(
    labels.bandwidth,
    formatNumber(roofline.gbPerSecond / 1000, kit.words.notation),
  );
  marks.push(...placeNote(anchors.flat, [fillValue(labels.compute, precision)], 34, 'event', ['flat']));
  marks.push(...placeNote(anchors.slope, [labels.memory, bandwidth], 34, 'event', ['slope', 0.4]));
  if (healthyAt) {
    const wholeCall = fillValue(labels.wholeCall, formatNonzeroPercent(healthyAt));
    marks.push(...placeNote([area.right, area.bottom - 90], [wholeCall], 36, 'text', ['verdict']));
  }
  if (roofline.halfPeakTflops)
    marks.push(...placeNote(anchors.halfPeak, [PRECISION_NAMES.halfTflops], 34, 'faint', ['sink', 0.5]));
  return marks;
}

/** The cover has no axes, and names only the main operation and the part of the roofline that limits it. */
function drawCover(roofline: ShownRoofline, kit: LayoutKit): Mark[] {
  const { top, efficient, slowdown } = roofline;
  const { labels } = kit.words.limit;
  const area = kit.layout.cover.bars;
  const { marks, anchors, obstacles } = layOutRoofline(
    roofline,
    efficient ? [top, efficient] : [top],
    area,
    76,
  );
  const placeNote = createNotePlacer(area, obstacles, kit);
  return [
    ...marks,
    ...placeNote(anchors.findDot(top), [nameOperation(top)], 56, 'gpu', ['verdict']),
    ...(slowdown ? placeNote(anchors.gap, [slowdown, labels.slower], 56, 'timer', ['verdict']) : []),
    ...(top.bound === 'memory'
      ? placeNote(anchors.slope, [labels.memory], 44, 'event', ['verdict'])
      : placeNote(anchors.flat, [labels.card], 44, 'event', ['verdict'])),
  ];
}

/** Chooses the captions' key in `words.limit`. `callOfLimit` is the whole call's share of the card's limit. */
function chooseCaptionKey({ top, efficient, halfPeakTflops }: ShownRoofline, callOfLimit = 0) {
  if (top.isNear) return halfPeakTflops ? 'lowRoof' : (top.bound ?? 'compute');
  if (efficient) return 'beside';
  const doesCallReadHigher =
    callOfLimit > top.ofLimit && formatNonzeroPercent(callOfLimit) !== formatNonzeroPercent(top.ofLimit);
  return !top.isFar && doesCallReadHigher ? 'partly' : 'below';
}

function illustrateLimit({ profile }: Story, kit: LayoutKit): Illustration | undefined {
  if (!profile?.diagnosis.roofline) return undefined;
  const { roofline, healthyAt, cures } = profile.diagnosis;
  const { top, peakTflops, halfPeakTflops } = roofline;
  const others = roofline.others.slice(0, MAX_DOTS - 1);
  const efficient = top.isFar ? others.find((operation) => operation.isNear) : undefined;
  const slowdown = top.isNear ? undefined : formatFactor(1, top.ofLimit, kit.words);
  const shown = { ...roofline, others, efficient, slowdown };
  const callOfLimit = profile.limit?.ofLimit;
  return {
    cues: top.isNear ? CUES_NEAR_LIMIT : CUES,
    marks: drawStage(shown, healthyAt, kit),
    coverMarks: drawCover(shown, kit),
    pickTexts: ({ limit: texts }) => ({
      title: texts.titles[top.isNear ? 'near' : top.isFar ? 'far' : 'between'],
      ...texts[chooseCaptionKey(shown, callOfLimit)],
      // The cover and the post of a healthy call give the whole call's share, so the verdict does too.
      ...(isHealthy(profile.diagnosis) && texts.healthy),
      ...(cures[0]?.code === 'patches-as-product' && { detail: texts.onePatch }),
    }),
    say: kit.sayWith({
      ...profile.figures,
      top: nameOperation(top),
      share: formatNonzeroPercent(top.share),
      limit: formatNonzeroPercent(top.ofLimit),
      change: halfPeakTflops ? formatFactor(halfPeakTflops, peakTflops, kit.words) : slowdown,
      reached: mapDefined(healthyAt, formatNonzeroPercent),
      second: efficient && nameOperation(efficient),
      secondShare: mapDefined(efficient?.ofLimit ?? callOfLimit, formatNonzeroPercent),
    }),
  };
}

export const limit = defineAct({
  needs:
    "the card's limits and some counted arithmetic, which the PyTorch probe records on a GPU that nothing else uses",
  measuredAs: 'timeline',
  select: illustrateLimit,
  layOut: (illustration, _kit, previous) => layOutIllustration('The limit', illustration, previous),
  View: IllustrationView,
});
