// The scene for work in fp32 or fp64. Each row shows the bits of a number format over a bar for its speed.
// From row to row the number loses bits, and the bar grows. Its texts are under `why.bits` in the words.
import { range, sum } from 'd3-array';
import { findFormatChange } from '../../../analysis/format-change';
import type { FasterFormats, NumberFormat } from '../../../analysis/number-formats';
import { formatNumber } from '../../../common/units';
import type { ColorName } from '../../../parts/colors';
import type { CueRange, Mark } from '../../../parts/drawing';
import {
  type Box,
  boxHeight,
  boxWidth,
  inset,
  lerp,
  sliceLeft,
  sliceRows,
  splitIntoGrid,
} from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import { getLabelBox } from '../../../parts/typography/typesetter';
import type { CauseStory } from '../../../story/cause';
import type { ProfileStory } from '../../../story/profile';
import type { Words } from '../../../words';
import { formatFactor } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { Illustration } from '../../scenes/illustration';
import type { Cue } from '../../schedule';

/** How many bits a format gives to the sign, the exponent and the mantissa. */
const FIELD_BITS = {
  fp64: [1, 11, 52],
  fp32: [1, 8, 23],
  TF32: [1, 8, 10],
  bf16: [1, 8, 7],
  fp16: [1, 5, 10],
} as const;
const FIELD_COLORS = ['faint', 'accent', 'cpu'] as const;
/** The formats' names take this share of the width. */
const NAME_SHARE = 0.17;

interface FormatSpeed {
  format: NumberFormat;
  /** The length of its bar, in any unit. */
  speed: number;
  /** The speed in words, such as "67 TFLOP/s". It is empty where the speed is only a sketch. */
  rate: string;
}

interface FormatRow extends FormatSpeed {
  /** A second text for the bar, such as "tensor cores". It may be empty. */
  remark: string;
}

const countBits = (format: NumberFormat) => sum(FIELD_BITS[format]);
const skipNameColumn = (box: Box) => ({ ...box, left: sliceLeft(box, NAME_SHARE).right });

/** A bit has the same `id` in every format that has it, so that it can move from one row to the next. */
function listBits(format: NumberFormat) {
  return FIELD_BITS[format].flatMap((count, field) =>
    range(count).map((place) => ({ id: `${field} ${place}`, color: FIELD_COLORS[field] ?? 'cpu' })),
  );
}

/** The speeds that a pair has measured, if its cured side shows which format it used. */
function listMeasuredSpeeds(used: 'fp32' | 'fp64', slow: ProfileStory, cured: ProfileStory, words: Words) {
  const change = findFormatChange(used, slow, cured);
  const factor = change && formatFactor(change.msBefore, change.msAfter, words);
  if (!factor) return undefined;
  return [
    { format: used, speed: 1 / change.msBefore, rate: '' },
    {
      format: change.format,
      speed: 1 / change.msAfter,
      rate: fillValue(words.why.bits.labels.faster, factor),
    },
  ];
}

/** The card's peak speed in each format, if all of them are known. */
function listPeakSpeeds({ bound, steps }: FasterFormats, words: Words): FormatSpeed[] | undefined {
  const unit = words.why.bits.labels[bound === 'memory' ? 'numbersASecond' : 'tflops'];
  if (!steps.every((step) => step.peak)) return undefined;
  return steps.map(({ format, peak = 0 }) => ({
    format,
    speed: peak,
    rate: fillValue(unit, formatNumber(peak, words.notation, peak < 100 ? 2 : 3)),
  }));
}

/** With no speeds to show, the bars are a sketch and carry no figures. */
function listSketchedSpeeds({ bound, steps }: FasterFormats): FormatSpeed[] {
  return steps.map(({ format }, index) => ({
    format,
    speed: (bound === 'memory' ? 1 : 0.2) + index,
    rate: '',
  }));
}

/**
 * The first text stands at the start of the bar, or after a short bar. The second takes the wider room left.
 */
function drawBarTexts(
  row: FormatRow,
  track: Box,
  share: number,
  color: ColorName,
  enters: CueRange,
  kit: LayoutKit,
) {
  const texts = [row.rate, row.remark].filter(Boolean);
  const style = texts.length === 1 ? STYLE.figure : STYLE.label;
  const bar = sliceLeft(track, share);
  const onBar = inset(bar, 18, 0);
  const afterBar = inset({ ...track, left: bar.right }, 18, 0);
  return texts.flatMap((text, index): Mark[] => {
    const canLeaveBar = index > 0 || share < 0.4;
    const room = canLeaveBar && boxWidth(afterBar) > boxWidth(onBar) ? afterBar : onBar;
    const label = kit.typesetter.firstFitting([text], style, room, index === 0 ? 'start' : 'end');
    if (!label) return [];
    room.left = getLabelBox(label).right + 24;
    return [{ label, color, isOnFill: room === onBar, enters }];
  });
}

/** Each row copies the number above it, drops the bits that its format lacks, and stretches the bar. */
function drawFormatRows(rows: FormatRow[], area: Box, kit: LayoutKit): Mark[] {
  const [slowest] = rows;
  if (!slowest) return [];
  const boxes = splitIntoGrid(area, 1, rows.length, 34);
  const maxBits = countBits(slowest.format);
  const layOutBitCells = (box: Box) =>
    splitIntoGrid(skipNameColumn(sliceRows(box, 0, 0.4)), maxBits, 1, maxBits > 32 ? 3 : 5);
  const topSpeed = Math.max(...rows.map(({ speed }) => speed));
  const computeBarShare = ({ speed }: FormatRow) => Math.max(0.01, speed / topSpeed);

  return rows.flatMap((row, index): Mark[] => {
    const box = boxes[index] ?? area;
    const rowAbove = rows[index - 1];
    const during = (from: number, to: number): CueRange => [`row${index}`, from, to];
    const enters = rowAbove && during(0, 0.15);

    const bits = listBits(row.format);
    const cells = layOutBitCells(box);
    const cellsAbove = layOutBitCells(boxes[index - 1] ?? box);
    const movingBits = listBits((rowAbove ?? row).format).map(({ id, color }, place): Mark => {
      const copiedCell = cells[place] ?? box;
      const finalCell = cells[bits.findIndex((bit) => bit.id === id)];
      // A bit that this format lacks falls out of the row and fades.
      const moves: [CueRange, Box][] = [
        [during(0, 0.3), copiedCell],
        [during(0.35, 0.6), finalCell ?? sliceRows(copiedCell, 1, 1.4)],
      ];
      const leaves = finalCell ? undefined : during(0.4, 0.6);
      return { box: cellsAbove[place] ?? box, moves, color, radius: 4, enters, leaves };
    });

    const color = row.speed > slowest.speed ? 'event' : 'gpu';
    const nameColumn = sliceLeft(box, NAME_SHARE - 0.015);
    const name = kit.typesetter.line(row.format, STYLE.headline, sliceRows(nameColumn, 0, 0.4));
    const lengthText = kit.words.why.bits.labels[row.format];
    const length = kit.typesetter.line(lengthText, STYLE.smallLabel, sliceRows(nameColumn, 0.42, 0.72));
    const track = skipNameColumn(sliceRows(box, 0.48, 1));
    const barAtFirst = sliceLeft(track, rowAbove ? computeBarShare(rowAbove) : 0);
    const bar = sliceLeft(track, computeBarShare(row));
    return [
      { label: name, color, enters },
      { label: length, color: 'faint', enters: during(0.4, 0.6) },
      ...cells
        .slice(bits.length)
        .map((emptyCell): Mark => ({ box: emptyCell, color: 'panel', radius: 4, enters })),
      { box: track, color: 'panel', enters },
      { box: barAtFirst, moves: [[during(0.55, 0.9), bar]], color, enters: during(0.5, 0.6) },
      ...movingBits,
      ...drawBarTexts(row, track, computeBarShare(row), color, during(0.85, 1), kit),
    ];
  });
}

/** Over the first row, the legend says that the exponent gives the range, and the mantissa the precision. */
function drawLegend(format: NumberFormat, box: Box, { typesetter, words }: LayoutKit): Mark[] {
  const { labels } = words.why.bits;
  const [signBits, exponentBits] = FIELD_BITS[format];
  const overExponent = sliceLeft(box, (signBits + exponentBits) / countBits(format));
  const overMantissa = { ...box, left: overExponent.right + 4 };
  return [
    { label: typesetter.line(labels.range, STYLE.plainLabel, overExponent), color: 'accent' },
    { label: typesetter.line(labels.precision, STYLE.plainLabel, overMantissa), color: 'cpu' },
  ];
}

export function illustratePrecision(
  { finding, profile, cured }: CauseStory,
  kit: LayoutKit,
): Illustration | undefined {
  if (finding.code !== 'slow-op' || !finding.formats) return undefined;
  const { formats } = finding;
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.bits;
  const used = finding.cause === 'fp64' ? 'fp64' : 'fp32';
  const isMemoryBound = formats.bound === 'memory';

  // From fp32, the gain comes from tensor cores. From fp64, memory-bound work gains by moving fewer bytes.
  function chooseRemark({ format, rate }: FormatSpeed, index: number): string {
    if (used === 'fp32') return index > 0 ? labels.tensorCores : labels.plainCores;
    if (!isMemoryBound || rate) return '';
    const bytes = countBits(format) / 8;
    return fillValue(bytes > 4 ? labels.manyBytes : labels.fewBytes, String(bytes));
  }
  const measured = cured && listMeasuredSpeeds(used, profile, cured, words);
  const peaks = listPeakSpeeds(formats, words);
  const speeds = measured ?? peaks ?? listSketchedSpeeds(formats);
  const rows = speeds.map((speed, index) => ({ ...speed, remark: chooseRemark(speed, index) }));

  // A note under the rows says where their speeds come from.
  function chooseNote(): string {
    if (measured) return used === 'fp32' ? labels.productsMeasured : labels.workMeasured;
    if (peaks) return isMemoryBound ? labels.memoryLimit : labels.computeLimit;
    return labels.sketch;
  }
  const { stage } = layout;
  const lineHeight = boxHeight(stage) * 0.075;
  function drawRowsWithNote(shownRows: FormatRow[], box: Box): Mark[] {
    const noteRow = skipNameColumn({ ...box, top: box.bottom - lineHeight - 4, bottom: box.bottom - 4 });
    const label = typesetter.line(chooseNote(), STYLE.plainLabel, noteRow);
    return [
      ...drawFormatRows(shownRows, { ...box, bottom: noteRow.top - 8 }, kit),
      { label, color: 'faint' },
    ];
  }

  function drawCover(): Mark[] {
    const { bars } = layout.cover;
    // The cover gives the whole call's speed-up, so the products' own is left off it.
    if (measured)
      return drawFormatRows(
        rows.map((row) => ({ ...row, rate: '' })),
        bars,
        kit,
      );
    // A comparison's cover shows no format that the faster side is not known to use.
    const endRows = [...rows.slice(0, 1), ...(cured ? [] : rows.slice(-1))];
    return peaks ? drawFormatRows(endRows, bars, kit) : drawRowsWithNote(endRows, bars);
  }

  const legendRow = skipNameColumn({ ...stage, bottom: stage.top + lineHeight });
  const computeRowStart = (index: number) => lerp(0.6, 4.5, index / rows.length);
  const rowCues = rows.map((_, index): [string, Cue] => [
    `row${index}`,
    [computeRowStart(index), computeRowStart(index + 1)],
  ]);
  return {
    cues: { ...Object.fromEntries(rowCues), verdict: [4.4, 4.8] },
    marks: [
      ...drawLegend(used, legendRow, kit),
      ...drawRowsWithNote(rows, { ...stage, top: legendRow.bottom }),
    ],
    coverMarks: drawCover(),
    coverShows: measured && 'both',
    pickTexts: (texts) =>
      texts.why.bits[used === 'fp32' ? 'fp32' : isMemoryBound ? 'fp64Memory' : 'fp64Compute'],
    say: kit.sayWith(profile.figures),
  };
}
