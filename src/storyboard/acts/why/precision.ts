// The scene for work in fp32 or fp64. Each row shows the bits of a number format over a bar for the time in it.
// From row to row the number loses bits, and the bar shrinks: in every act, a shorter bar is faster.
// Its texts are under `why.bits` in the words.
import { range, sum } from 'd3-array';
import { findFormatChange } from '../../../analysis/format-change';
import type { FasterFormats, NumberFormat } from '../../../analysis/number-formats';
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
import { getLabelBox, measureMinWidth } from '../../../parts/typography/typesetter';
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

interface FormatTime {
  format: NumberFormat;
  /** The length of its bar, in any unit. */
  time: number;
  /** The time in words, such as "55 ms". It is empty where the bar is only a sketch. */
  shown: string;
  isEstimate?: boolean;
}

interface FormatRow extends FormatTime {
  /** A second text for the bar, such as "tensor cores". It may be empty. */
  remark: string;
}

const countBits = (format: NumberFormat) => sum(FIELD_BITS[format]);
const skipNameColumn = (box: Box) => ({ ...box, left: sliceLeft(box, NAME_SHARE).right });

/** A bit has the same `id` in every format that has it, so that it can be followed from one row to the next. */
function listBits(format: NumberFormat) {
  return FIELD_BITS[format].flatMap((count, field) =>
    range(count).map((place) => ({ id: `${field} ${place}`, color: FIELD_COLORS[field] ?? 'cpu' })),
  );
}

/** The times that a pair has measured, if its cured side shows which format it used. */
function listMeasuredTimes(
  used: 'fp32' | 'fp64',
  slow: ProfileStory,
  cured: ProfileStory,
  words: Words,
): FormatTime[] | undefined {
  const change = findFormatChange(used, slow, cured);
  const factor = change && formatFactor(change.msBefore, change.msAfter, words);
  if (!factor) return undefined;
  return [
    { format: used, time: change.msBefore, shown: slow.formatTime(change.msBefore) },
    { format: change.format, time: change.msAfter, shown: fillValue(words.why.bits.labels.faster, factor) },
  ];
}

/** The measured time, and then the least one in each shorter format, if all of them are known. */
function listLeastTimes(
  { steps }: FasterFormats,
  { formatTime }: ProfileStory,
  words: Words,
): FormatTime[] | undefined {
  if (!steps.every((step) => step.ms)) return undefined;
  return steps.map(({ format, ms = 0 }, index) => ({
    format,
    time: ms,
    shown: index > 0 ? fillValue(words.why.bits.labels.roughly, formatTime(ms)) : formatTime(ms),
    isEstimate: index > 0,
  }));
}

/** With no times to show, the bars are a sketch and carry no figures. */
function listSketchedTimes({ bound, steps }: FasterFormats): FormatTime[] {
  return steps.map(({ format }, index) => ({
    format,
    time: 1 / (1 + index * (bound === 'memory' ? 1 : 3)),
    shown: '',
  }));
}

/** The first text stands on the bar if it fits there. Any other takes the wider room that is left. */
function drawBarTexts(
  row: FormatRow,
  track: Box,
  share: number,
  color: ColorName,
  enters: CueRange,
  kit: LayoutKit,
) {
  const texts = [row.shown, row.remark].filter(Boolean);
  const style = texts.length === 1 ? STYLE.figure : STYLE.label;
  const bar = sliceLeft(track, share);
  const onBar = inset(bar, 18, 0);
  const afterBar = inset({ ...track, left: bar.right }, 18, 0);
  return texts.flatMap((text, index): Mark[] => {
    const staysOnBar = index === 0 && measureMinWidth(text, style) <= boxWidth(onBar);
    const room = !staysOnBar && boxWidth(afterBar) > boxWidth(onBar) ? afterBar : onBar;
    const label = kit.typesetter.firstFitting([text], style, room, index === 0 ? 'start' : 'end');
    if (!label) return [];
    room.left = getLabelBox(label).right + 24;
    return [{ label, color, isOnFill: room === onBar && !row.isEstimate, enters }];
  });
}

/** Each row repeats the one above it, drops the bits that its format lacks, and shortens the bar. Nothing leaves its row. */
function drawFormatRows(rows: FormatRow[], area: Box, kit: LayoutKit): Mark[] {
  const [slowest] = rows;
  if (!slowest) return [];
  const boxes = splitIntoGrid(area, 1, rows.length, 34);
  const maxBits = countBits(slowest.format);
  const layOutBitCells = (box: Box) =>
    splitIntoGrid(skipNameColumn(sliceRows(box, 0, 0.4)), maxBits, 1, maxBits > 32 ? 3 : 5);
  const computeBarShare = ({ time }: FormatRow) => Math.max(0.01, time / slowest.time);

  return rows.flatMap((row, index): Mark[] => {
    const box = boxes[index] ?? area;
    const rowAbove = rows[index - 1];
    const during = (from: number, to: number): CueRange => [`row${index}`, from, to];
    const enters = rowAbove && during(0, 0.15);

    const bits = listBits(row.format);
    const cells = layOutBitCells(box);
    const movingBits = listBits((rowAbove ?? row).format).map(({ id, color }, place): Mark => {
      const cell = cells[place] ?? box;
      const finalCell = cells[bits.findIndex((bit) => bit.id === id)];
      // A bit that this format lacks flattens and fades, and then the others close up.
      const move: [CueRange, Box] = finalCell
        ? [during(0.4, 0.6), finalCell]
        : [during(0.25, 0.45), sliceRows(cell, 0.9, 1)];
      const leaves = finalCell ? undefined : during(0.35, 0.45);
      return { box: cell, moves: [move], color, radius: 4, enters, leaves };
    });

    const color = row.time < slowest.time ? 'event' : 'gpu';
    const nameColumn = sliceLeft(box, NAME_SHARE - 0.015);
    const name = kit.typesetter.line(row.format, STYLE.headline, sliceRows(nameColumn, 0, 0.4));
    const lengthText = kit.words.why.bits.labels[row.format];
    const length = kit.typesetter.line(lengthText, STYLE.smallLabel, sliceRows(nameColumn, 0.42, 0.72));
    const track = skipNameColumn(sliceRows(box, 0.48, 1));
    const barAtFirst = sliceLeft(track, rowAbove ? computeBarShare(rowAbove) : 0);
    const bar = sliceLeft(track, computeBarShare(row));
    return [
      { label: name, color, enters },
      { label: length, color: 'faint', enters: rowAbove && during(0.4, 0.6) },
      ...cells
        .slice(bits.length)
        .map((emptyCell): Mark => ({ box: emptyCell, color: 'panel', radius: 4, enters })),
      { box: track, color: 'panel', enters },
      {
        box: barAtFirst,
        moves: [[during(rowAbove ? 0.5 : 0, 0.85), bar]],
        color,
        isOutline: row.isEstimate,
        enters: during(0, 0.15),
      },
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
  const measured = cured && listMeasuredTimes(used, profile, cured, words);
  const least = listLeastTimes(formats, profile, words);
  const times = measured ?? least ?? listSketchedTimes(formats);

  // From fp32, the gain comes from tensor cores. From fp64, memory-bound work gains by moving fewer bytes.
  function chooseRemark({ format }: FormatTime, index: number): string {
    if (used === 'fp32') return index > 0 ? labels.tensorCores : labels.plainCores;
    if (format === 'TF32' && !measured) return formats.getsTf32Unasked ? labels.afterFloat : labels.ifAllowed;
    if (!isMemoryBound) return '';
    const bytes = countBits(format) / 8;
    return fillValue(bytes > 4 ? labels.manyBytes : labels.fewBytes, String(bytes));
  }
  const rows = times.map((time, index) => ({ ...time, remark: chooseRemark(time, index) }));

  // A note under the rows says where their times come from.
  function chooseNote(): string {
    if (measured) return used === 'fp32' ? labels.productsMeasured : labels.workMeasured;
    if (least) return isMemoryBound ? labels.memoryLimit : labels.computeLimit;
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
    // The cover gives the whole call's speed-up, so the products' own figures are left off it.
    if (measured)
      return drawFormatRows(
        rows.map((row) => ({ ...row, shown: '' })),
        bars,
        kit,
      );
    // A comparison's cover shows no format that the faster side is not known to use.
    const endRows = [...rows.slice(0, 1), ...(cured ? [] : rows.slice(-1))];
    return least ? drawFormatRows(endRows, bars, kit) : drawRowsWithNote(endRows, bars);
  }

  const computeKey =
    formats.getsTf32Unasked && rows.at(-1)?.format === 'TF32' ? 'fp64Convolution' : 'fp64Compute';
  const fp64Key = isMemoryBound ? 'fp64Memory' : computeKey;
  const legendRow = skipNameColumn({ ...stage, bottom: stage.top + lineHeight });
  const computeRowStart = (index: number) =>
    index === 0 ? 0.6 : lerp(1.8, 4.5, (index - 1) / (rows.length - 1));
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
    pickTexts: (texts) => texts.why.bits[used === 'fp32' ? 'fp32' : fp64Key],
    say: kit.sayWith(profile.figures),
  };
}
