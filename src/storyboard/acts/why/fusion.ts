// The scene for needless memory traffic. On the left, each kernel makes a trip to the GPU's memory: it reads
// its data and writes it back. On the right, the cure has fused a chain of kernels into one, or has dropped
// the kernels that only copy. Its texts are under `why.trips` in the words.
import { range } from 'd3-array';
import { formatNumber } from '../../../common/units';
import type { ColorName } from '../../../parts/colors';
import { type CueRange, type Mark, stagger } from '../../../parts/drawing';
import {
  type Box,
  boxWidth,
  inset,
  lerp,
  middleX,
  sliceLeft,
  sliceRows,
  splitIntoGrid,
  squareAround,
} from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import type { Align } from '../../../parts/typography/typesetter';
import type { CauseStory } from '../../../story/cause';
import type { ProfileStory } from '../../../story/profile';
import type { Words } from '../../../words';
import { formatCounted } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { Illustration } from '../../scenes/illustration';

const CUES = {
  trips: [0.6, 2.8],
  slide: [2.8, 3.6],
  join: [3.6, 3.8],
  curedTrips: [3.8, 4.5],
  verdict: [4.4, 4.8],
} as const;

const CAUSES = ['elementwise', 'optimizer', 'casts', 'layout'] as const;
/** A kernel's block is too narrow for most operators' names, so it shows a sign where there is one. */
const OPERATOR_SIGNS: Partial<Record<string, string>> = {
  mul: '×',
  add: '+',
  sub: '−',
  div: '÷',
  pow: 'x²',
  sqrt: '√',
  rsqrt: '√',
  tanh: 'th',
  sigmoid: 'σ',
  sum: 'Σ',
  mean: 'Σ',
  addcmul: '+×',
  addcdiv: '+÷',
  copy: '.to',
};
const GAP = 8;
const FIGURE_STYLE = { ...STYLE.headline, size: 88 };

interface Kernel {
  name: string;
  color: ColorName;
}

/** The sum under one side of the picture, such as "9 kernels" over "1.2 GB". */
interface Total {
  caption: string;
  figure: string;
}

const WASTEFUL_COLOR = 'gpu';
const NEEDED_COLOR = 'accent';
const isNeeded = (kernel: Kernel) => kernel.color === NEEDED_COLOR;

/** `operators` are the recorded steps of an elementwise chain. The other causes have a schematic row of kernels. */
function listKernels(cause: (typeof CAUSES)[number], operators: string[], words: Words): Kernel[] {
  const { labels } = words.why.trips;
  const wasteful = (name: string): Kernel => ({ name, color: WASTEFUL_COLOR });
  const needed = (name: string): Kernel => ({ name, color: NEEDED_COLOR });
  if (cause === 'layout') return [wasteful(labels.toNhwc), needed(labels.convolution), wasteful(labels.back)];
  if (cause === 'casts') return range(2).flatMap(() => [wasteful(labels.copy), needed(labels.compute)]);
  return operators.map((operator) => wasteful(OPERATOR_SIGNS[operator] ?? (operator || 'f')));
}

function traceArrow(x: number, fromY: number, toY: number): string {
  const barbY = Math.sign(fromY - toY) * 14;
  return `M${x} ${fromY}V${toY}l-9 ${barbY}L${x} ${toY}l9 ${barbY}`;
}

/** Draws a named block. A name that does not fit becomes "f", for any function. */
function drawBlock(
  name: string,
  box: Box,
  color: ColorName,
  { typesetter }: LayoutKit,
  enters?: CueRange,
): Mark[] {
  const room = inset(box, Math.min(14, boxWidth(box) / 16));
  const label = typesetter.firstFitting([name, 'f'], STYLE.figure, room, 'middle');
  return [{ box, color, enters }, ...(label ? [{ label, color, isOnFill: true, enters }] : [])];
}

/** A square of data comes down from memory to the kernel and goes back up. It leaves two arrows as its trail. */
function drawTrip(memory: Box, kernel: Box, color: ColorName, [cue, from = 0, to = 1]: CueRange): Mark[] {
  const during = (start: number, end: number): CueRange => [cue, lerp(from, to, start), lerp(from, to, end)];
  const drawLeg = (x: number, fromY: number, toY: number, start: number): Mark[] => [
    { d: traceArrow(x, fromY, toY), color, width: 5, enters: during(start + 0.1, start + 0.5) },
    {
      box: squareAround(x, fromY, 20),
      moves: [[during(start, start + 0.45), squareAround(x, toY, 20)]],
      color: 'queue',
      radius: 6,
      enters: during(start, start + 0.05),
      leaves: during(start + 0.45, start + 0.5),
    },
  ];
  const x = middleX(kernel);
  const top = memory.bottom + 10;
  const bottom = kernel.top - 10;
  return [...drawLeg(x - 15, top, bottom, 0), ...drawLeg(x + 15, bottom, top, 0.5)];
}

/** Draws kernels in a row. They make their trips one after another during the cue. */
function drawKernels(
  kernels: Kernel[],
  memory: Box,
  row: Box,
  cue: string,
  kit: LayoutKit,
  enters?: CueRange,
): Mark[] {
  const cells = splitIntoGrid(row, kernels.length, 1, GAP);
  const tripDuration = Math.min(1, 2.5 / (kernels.length + 1));
  return kernels.flatMap(({ name, color }, index) => {
    const cell = cells[index] ?? row;
    return [
      ...drawBlock(name, cell, color, kit, enters),
      ...drawTrip(memory, cell, color, stagger(cue, index, kernels.length, tripDuration)),
    ];
  });
}

/** What survives the cure slides across: the needed kernels to their new places, or a whole chain into one block. */
function drawSlidingKernels(kernels: Kernel[], isChain: boolean, fromRow: Box, toRow: Box): Mark[] {
  const cells = splitIntoGrid(fromRow, kernels.length, 1, GAP);
  const sources = isChain ? cells : cells.filter((_, index) => kernels[index]?.color === NEEDED_COLOR);
  const targets = splitIntoGrid(toRow, sources.length, 1, isChain ? 0 : GAP);
  return sources.map((box, index) => ({
    box,
    color: 'event',
    moves: [[stagger('slide', sources.length - 1 - index, sources.length, 0.7), targets[index] ?? box]],
    enters: ['slide', 0, 0.05],
    leaves: ['join', 0.8],
  }));
}

function drawTotals(before: Total, after: Total, { layout, typesetter }: LayoutKit): Mark[] {
  const { stage } = layout;
  const drawTotal = (
    { caption, figure }: Total,
    column: Box,
    align: Align,
    color: ColorName,
    enters: CueRange,
  ): Mark[] => [
    {
      label: typesetter.line(caption, STYLE.label, sliceRows(column, 0.73, 0.82), align),
      color: 'text',
      enters,
    },
    { label: typesetter.line(figure, FIGURE_STYLE, sliceRows(column, 0.82, 0.98), align), color, enters },
  ];
  return [
    ...drawTotal(before, sliceLeft(stage, 0.58), 'start', 'gpu', ['trips', 0.75]),
    ...drawTotal(after, { ...stage, left: sliceLeft(stage, 0.6).right }, 'end', 'event', [
      'curedTrips',
      0.75,
    ]),
  ];
}

function formatTraffic(bytes: number, words: Words): string {
  const { labels } = words.why.trips;
  return bytes < 1e9
    ? fillValue(labels.megabytes, formatNumber(bytes / 1e6, words.notation))
    : fillValue(labels.gigabytes, formatNumber(bytes / 1e9, words.notation));
}

export function illustrateFusion(
  { finding, profile, cured }: CauseStory,
  kit: LayoutKit,
): Illustration | undefined {
  const cause = CAUSES.find((name) => name === finding.cause);
  if (finding.code !== 'slow-op' || !cause) return undefined;
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.trips;
  const { passes, leastFusedBytes } = finding.trips;

  const kernels = listKernels(cause, passes, words);
  const isChain = !kernels.some(isNeeded);
  const curedNames = isChain ? [labels.fused] : kernels.filter(isNeeded).map(({ name }) => name);
  const curedKernels = curedNames.map((name): Kernel => ({ name, color: 'event' }));

  // A pair shows each side's measured kernels and time. A single recording shows its traffic, and the least possible.
  const describeMeasured = ({ figures, breakdown }: ProfileStory): Total => ({
    caption: fillValue(labels.inAll, figures.kernels ?? ''),
    figure: profile.formatTime(breakdown.busyMs),
  });
  const causeLabels = words.why.trips[cause].labels;
  const kernelCount = formatCounted(finding.kernels, 'kernels', words);
  const totals = cured?.figures.kernels
    ? drawTotals(describeMeasured(profile), describeMeasured(cured), kit)
    : drawTotals(
        {
          caption: fillValue(causeLabels.fault, kernelCount),
          figure: finding.bytes ? formatTraffic(finding.bytes, words) : profile.formatTime(finding.savedMs),
        },
        {
          caption: causeLabels.cure,
          figure:
            leastFusedBytes && isChain
              ? fillValue(labels.atLeast, formatTraffic(leastFusedBytes, words))
              : causeLabels.result,
        },
        kit,
      );

  const { stage } = layout;
  const legendRow = sliceRows(stage, 0, 0.07);
  const memory = sliceRows(stage, 0.08, 0.22);
  const kernelRow = sliceRows(stage, 0.55, 0.71);
  const curedLeft = sliceLeft(stage, 0.73).right;
  const faultRow = sliceLeft(kernelRow, 0.67);
  const curedRow = { ...kernelRow, left: curedLeft };
  const divider = `M${sliceLeft(stage, 0.7).right} ${memory.bottom + 16}V${kernelRow.bottom}`;
  const coverMemory = sliceRows(layout.cover.bars, 0, 0.24);
  return {
    cues: CUES,
    marks: [
      { label: typesetter.line(labels.legend, STYLE.plainLabel, sliceLeft(legendRow, 0.7)), color: 'faint' },
      {
        label: typesetter.line(labels.diagram, STYLE.note, { ...legendRow, left: curedLeft }, 'end'),
        color: 'faint',
      },
      ...drawBlock(labels.memory, memory, 'queue', kit),
      // These are drawn first, so that they slide out from behind the kernels and hide no name.
      ...drawSlidingKernels(kernels, isChain, faultRow, curedRow),
      ...drawKernels(kernels, memory, faultRow, 'trips', kit),
      { d: divider, color: 'faint', isDashed: true, enters: ['join'] },
      ...drawKernels(curedKernels, memory, curedRow, 'curedTrips', kit, ['join', 0, 0.8]),
      ...totals,
    ],
    coverMarks: [
      ...drawBlock(labels.memory, coverMemory, 'queue', kit),
      ...drawKernels(kernels, coverMemory, sliceRows(layout.cover.bars, 0.72, 1), 'trips', kit),
    ],
    pickTexts: (texts) => texts.why.trips[cause],
    say: kit.sayWith(profile.figures),
  };
}
