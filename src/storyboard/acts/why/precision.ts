// Bits and tensor cores: a number is cut shorter, and the card's rate grows.
import { max, range, sum } from 'd3-array';
import { formatNumber } from '../../../common/units';
import { findShownMechanism } from '../../../analysis/mechanisms';
import type { FasterFormats, NumberFormat } from '../../../analysis/number-formats';
import type { Mark, CueRange } from '../../../parts/drawing';
import {
  type Box,
  splitIntoGrid,
  boxHeight,
  inset,
  sliceLeft,
  lerp,
  sliceRows,
  boxWidth,
} from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import { getLabelBox } from '../../../parts/typography/typesetter';
import { formatFactor } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { ProfileStory } from '../../../story/profile';
import type { IllustrateCause } from './scene';

/** The bits of the sign, the exponent and the mantissa. */
const FIELDS = { fp64: [1, 11, 52], fp32: [1, 8, 23], TF32: [1, 8, 10], bf16: [1, 8, 7], fp16: [1, 5, 10] };
const FIELD_COLORS = ['faint', 'accent', 'cpu'] as const;
const NAME_SHARE = 0.17;

interface Step {
  format: NumberFormat;
  /** The length of its bar, in any unit. */
  speed: number;
  rate: string;
  remark: string;
}

const bitsOf = (format: NumberFormat) =>
  FIELDS[format].flatMap((count, field) => range(count).map((place) => ({ field, id: `${field} ${place}` })));
const pastNames = (box: Box) => ({ ...box, left: sliceLeft(box, NAME_SHARE).right });

/** Two steps with the measured speeds of a pair, if the cured side shows which format it used. */
function measuredSteps(used: NumberFormat, sides: ProfileStory[], { words }: LayoutKit) {
  const [was = [], now = []] = sides.map(({ operators }) =>
    operators.filter((it) => used === 'fp64' || /^(matmul|convolution)$/.test(it.name)),
  );
  const isTf32 = sides[1]?.arithmetic[0]?.precision === 'tf32Tflops';
  const byType = { 'c10::BFloat16': 'bf16', 'c10::Half': 'fp16', float: isTf32 ? 'TF32' : 'fp32' } as const;
  const [slow, fast] = sides.map((it) => it.run);
  // Kernels' names show the format even in a file that has no types.
  const format =
    (['bf16', 'fp16', 'TF32'] as const).find(
      (it) => slow && fast && findShownMechanism(it.toLowerCase(), slow, fast),
    ) ?? Object.entries(byType).find(([type]) => type === now[0]?.types?.[0])?.[1];
  const [wasMs, nowMs] = [sum(was, (it) => it.sumMs), sum(now, (it) => it.sumMs)];
  const factor = formatFactor(wasMs, nowMs, words);
  if (!format || format === used || !factor) return undefined;
  return [
    { format: used, speed: 1 / wasMs, rate: '' },
    { format, speed: 1 / nowMs, rate: fillValue(words.why.bits.labels.faster, factor) },
  ];
}

/** The rate stands in the bar or just after it, and the remark at the end of whichever has room. */
function bar(
  { rate, remark }: Step,
  track: Box,
  share: number,
  color: Mark['color'],
  enters: CueRange,
  kit: LayoutKit,
) {
  const fill = sliceLeft(track, share);
  const rooms = [inset(fill, 18, 0), inset({ ...track, left: fill.right }, 18, 0)];
  return [rate, remark].filter(Boolean).flatMap((text, index): Mark[] => {
    const style = index === 0 && !(rate && remark) ? STYLE.figure : STYLE.label;
    const room = rooms.reduce((a, b) => (boxWidth(b) > boxWidth(a) && (index > 0 || share < 0.4) ? b : a));
    const label = kit.typesetter.firstFitting([text], style, room, index === 0 ? 'start' : 'end');
    if (label) room.left = getLabelBox(label).right + 24;
    return label ? [{ label, color, isOnIt: room === rooms[0], enters }] : [];
  });
}

/** Each step copies the number above it, drops the bits that it lacks, and stretches the bar. */
function ladder(steps: Step[], area: Box, kit: LayoutKit): Mark[] {
  const rows = splitIntoGrid(area, 1, steps.length, 34);
  const longest = sum(FIELDS[steps[0]?.format ?? 'fp32']);
  const cellsOf = (row: Box) =>
    splitIntoGrid(pastNames(sliceRows(row, 0, 0.4)), longest, 1, longest > 32 ? 3 : 5);
  const shareOf = ({ speed }: Step) => Math.max(0.01, speed / (max(steps, (it) => it.speed) ?? 1));
  return rows.flatMap((row, index) => {
    const [step, above] = [steps[index], steps[index - 1]];
    if (!step) return [];
    const during = (from: number, to: number): CueRange => [`step${index}`, from, to];
    const enters = above && during(0, 0.15);
    const [cells, cellsAbove, bits] = [cellsOf(row), cellsOf(rows[index - 1] ?? row), bitsOf(step.format)];
    const moving = bitsOf((above ?? step).format).map(({ field, id }, at): Mark => {
      const [cell = row, kept] = [cells[at], cells[bits.findIndex((it) => it.id === id)]];
      const moves: [CueRange, Box][] = [
        [during(0, 0.3), cell],
        [during(0.35, 0.6), kept ?? sliceRows(cell, 1, 1.4)],
      ];
      const color = FIELD_COLORS[field] ?? 'cpu';
      return {
        box: cellsAbove[at] ?? row,
        moves,
        color,
        radius: 4,
        enters,
        leaves: kept ? undefined : during(0.4, 0.6),
      };
    });
    const [track, color] = [
      pastNames(sliceRows(row, 0.48, 1)),
      step.speed > (steps[0]?.speed ?? 0) ? 'event' : 'gpu',
    ] as const;
    const name = sliceLeft(row, NAME_SHARE - 0.015);
    const length = kit.words.why.bits.labels[step.format];
    const grown = sliceLeft(track, shareOf(step));
    return [
      { label: kit.typesetter.line(step.format, STYLE.headline, sliceRows(name, 0, 0.4)), color, enters },
      {
        label: kit.typesetter.line(length, STYLE.smallLabel, sliceRows(name, 0.42, 0.72)),
        color: 'faint',
        enters: during(0.4, 0.6),
      },
      ...cells.slice(bits.length).map((box): Mark => ({ box, color: 'panel', radius: 4, enters })),
      { box: track, color: 'panel', enters },
      {
        box: sliceLeft(track, above ? shareOf(above) : 0),
        moves: [[during(0.55, 0.9), grown]],
        color,
        enters: during(0.5, 0.6),
      },
      ...moving,
      ...bar(step, track, shareOf(step), color, during(0.85, 1), kit),
    ] satisfies Mark[];
  });
}

function peakSteps({ bound, steps }: FasterFormats, { words }: LayoutKit) {
  const unit = words.why.bits.labels[bound === 'memory' ? 'numbersASecond' : 'tflops'];
  if (!steps.every((it) => it.peak)) return undefined;
  return steps.map(({ format, peak = 0 }) => ({
    format,
    speed: peak,
    rate: fillValue(unit, formatNumber(peak, words.notation, peak < 100 ? 2 : 3)),
  }));
}

export const illustratePrecision: IllustrateCause = ({ finding, profile, cured }, kit) => {
  if (finding.code !== 'slow-op' || !finding.formats) return undefined;
  const { formats } = finding;
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.bits;
  const used = finding.cause === 'fp64' ? 'fp64' : 'fp32';
  const isMemory = formats.bound === 'memory';
  const [measured, peaks] = [cured && measuredSteps(used, [profile, cured], kit), peakSteps(formats, kit)];
  const sketch = formats.steps.map(({ format }, at) => ({
    format,
    speed: isMemory ? 1 + at : 0.2 + at,
    rate: '',
  }));
  const steps = (measured ?? peaks ?? sketch).map((step, at): Step => {
    const cores = at > 0 ? labels.tensorCores : labels.plainCores;
    const size = sum(FIELDS[step.format]) / 8;
    const ofFp64 = step.rate ? '' : fillValue(size > 4 ? labels.manyBytes : labels.fewBytes, String(size));
    return { ...step, remark: used === 'fp32' ? cores : isMemory ? ofFp64 : '' };
  });

  const { stage } = layout;
  const line = boxHeight(stage) * 0.075;
  const legend = pastNames({ ...stage, bottom: stage.top + line });
  const exponent = sliceLeft(legend, (1 + (FIELDS[used][1] ?? 0)) / sum(FIELDS[used]));
  const ofPeaks = isMemory ? labels.memoryLimit : labels.computeLimit;
  const ofMeasured = used === 'fp32' ? labels.productsMeasured : labels.workMeasured;
  const note = measured ? ofMeasured : peaks ? ofPeaks : labels.sketch;
  const noted = (shown: Step[], box: Box): Mark[] => {
    const below = pastNames({ ...box, top: box.bottom - line - 4, bottom: box.bottom - 4 });
    const label = typesetter.line(note, STYLE.plainLabel, below);
    return [...ladder(shown, { ...box, bottom: below.top - 8 }, kit), { label, color: 'faint' }];
  };
  // A comparison's cover shows no format that the faster side is not known to use.
  const ends = cured && !measured ? steps.slice(0, 1) : [...steps.slice(0, 1), ...steps.slice(-1)];
  // The cover gives the whole call's speed-up, so the products' own is left off it.
  const onCover = measured ? ends.map((it) => ({ ...it, rate: '' })) : ends;
  const startOf = (step: number) => lerp(0.6, 4.5, step / steps.length);
  return {
    cues: {
      ...Object.fromEntries(steps.map((_, at) => [`step${at}`, [startOf(at), startOf(at + 1)]])),
      verdict: [4.4, 4.8],
    },
    marks: [
      { label: typesetter.line(labels.range, STYLE.plainLabel, exponent), color: 'accent' },
      {
        label: typesetter.line(labels.precision, STYLE.plainLabel, { ...legend, left: exponent.right + 4 }),
        color: 'cpu',
      },
      ...noted(steps, { ...stage, top: legend.bottom }),
    ],
    coverMarks: measured || peaks ? ladder(onCover, layout.cover.bars, kit) : noted(ends, layout.cover.bars),
    coverShows: measured && 'both',
    pickTexts: (it) => it.why.bits[used === 'fp32' ? used : isMemory ? 'fp64Memory' : 'fp64Compute'],
    say: kit.sayWith(profile.figures),
  };
};
