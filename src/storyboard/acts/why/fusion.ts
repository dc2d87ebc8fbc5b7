// Trips to memory: each kernel fetches its data and takes it back. The cure fuses the trips, or drops them.
import { formatNumber } from '../../../common/units';
import { stagger, type Mark, type CueRange } from '../../../parts/drawing';
import {
  type Box,
  splitIntoGrid,
  inset,
  sliceLeft,
  middleX,
  sliceRows,
  squareAround,
  boxWidth,
} from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import { formatWholeNumber } from '../../../words/figures';
import { fillValue } from '../../../words/placeholders';
import type { IllustrateCause } from './scene';

const CAUSES = ['elementwise', 'optimizer', 'casts', 'layout'] as const;
const SIGNS: Partial<Record<string, string>> = {
  ...{ mul: '×', add: '+', sub: '−', div: '÷', pow: 'x²', sqrt: '√', rsqrt: '√', tanh: 'th' },
  ...{ sigmoid: 'σ', sum: 'Σ', mean: 'Σ', addcmul: '+×', addcdiv: '+÷', copy: '.to' },
};
const GAP = 8;
const FIGURE = { ...STYLE.headline, size: 88 };

interface Kernel {
  name: string;
  /** A wasteful kernel has the GPU's colour. */
  color?: Mark['color'];
}

const arrow = (x: number, from: number, to: number) => {
  const back = to + Math.sign(from - to) * 14;
  return `M${x} ${from}V${to}l-9 ${back - to}L${x} ${to}l9 ${back - to}`;
};

function block(
  text: string,
  box: Box,
  color: Mark['color'],
  { typesetter }: LayoutKit,
  enters?: CueRange,
): Mark[] {
  const label = typesetter.firstFitting(
    [text, 'f'],
    STYLE.figure,
    inset(box, Math.min(14, boxWidth(box) / 16)),
    'middle',
  );
  return [{ box, color, enters }, ...(label ? [{ label, color, isOnIt: true, enters }] : [])];
}

/** Data comes down from memory and goes back up, and leaves two arrows as its trail. */
function trip(memory: Box, box: Box, color: Mark['color'], [cue, from = 0, to = 1]: CueRange): Mark[] {
  const during = (start: number, end: number): CueRange => [
    cue,
    from + (to - from) * start,
    from + (to - from) * end,
  ];
  const leg = (x: number, start: number, end: number, at: number): Mark[] => [
    { d: arrow(x, start, end), color, width: 5, enters: during(at + 0.1, at + 0.5) },
    {
      box: squareAround(x, start, 20),
      moves: [[during(at, at + 0.45), squareAround(x, end, 20)]],
      color: 'queue',
      radius: 6,
      enters: during(at, at + 0.05),
      leaves: during(at + 0.45, at + 0.5),
    },
  ];
  const [x, top, bottom] = [middleX(box), memory.bottom + 10, box.top - 10];
  return [...leg(x - 15, top, bottom, 0), ...leg(x + 15, bottom, top, 0.5)];
}

/** Kernels in a row, each of which makes its trip in turn. */
function row(
  kernels: Kernel[],
  memory: Box,
  box: Box,
  cue: string,
  kit: LayoutKit,
  enters?: CueRange,
): Mark[] {
  const cells = splitIntoGrid(box, kernels.length, 1, GAP);
  const share = Math.min(1, 2.5 / (kernels.length + 1));
  return kernels.flatMap((it, index) => [
    ...block(it.name, cells[index] ?? box, it.color ?? 'gpu', kit, enters),
    ...trip(memory, cells[index] ?? box, it.color ?? 'gpu', stagger(cue, index, kernels.length, share)),
  ]);
}

export const illustrateFusion: IllustrateCause = ({ finding, profile, cured }, kit) => {
  const cause = CAUSES.find((it) => it === finding.cause);
  if (finding.code !== 'slow-op' || !cause) return undefined;
  const { layout, typesetter, words } = kit;
  const { labels } = words.why.trips;
  const { passes, leastFusedBytes } = finding.trips;

  const chain: Kernel[] = passes.map((it) => ({ name: SIGNS[it] ?? (it || 'f') }));
  const copyAndUse: Kernel[] = [{ name: labels.copy }, { name: labels.compute, color: 'accent' }];
  const around: Kernel[] = [
    { name: labels.toNhwc },
    { name: labels.convolution, color: 'accent' },
    { name: labels.back },
  ];
  const before = {
    elementwise: chain,
    optimizer: chain,
    casts: [...copyAndUse, ...copyAndUse],
    layout: around,
  }[cause];
  const kept = before.filter((it) => it.color);
  const after = (kept[0] ? kept : [{ name: labels.fused }]).map(({ name }): Kernel => ({
    name,
    color: 'event',
  }));

  const { stage } = layout;
  const [memory, kernels] = [sliceRows(stage, 0.08, 0.22), sliceRows(stage, 0.55, 0.71)];
  const left = (box: Box) => sliceLeft(box, 0.67);
  const right = (box: Box) => ({ ...box, left: sliceLeft(box, 0.73).right });
  // What survives the cure slides across: the needed kernels to their new places, or all of a chain into one.
  const sources = splitIntoGrid(left(kernels), before.length, 1, GAP).filter(
    (_, at) => !kept[0] || before[at]?.color,
  );
  const places = splitIntoGrid(right(kernels), sources.length, 1, kept[0] ? GAP : 0);
  const sliding = sources.map((box, index): Mark => {
    const move = stagger('slide', sources.length - 1 - index, sources.length, 0.7);
    return {
      box,
      color: 'event',
      moves: [[move, places[index] ?? box]],
      enters: ['slide', 0, 0.05],
      leaves: ['join', 0.8],
    };
  });

  const size = (bytes: number) =>
    bytes < 1e9
      ? fillValue(labels.megabytes, formatNumber(bytes / 1e6, words.notation))
      : fillValue(labels.gigabytes, formatNumber(bytes / 1e9, words.notation));
  const counted = words.counts.kernels(formatWholeNumber(finding.kernels, words), finding.kernels);
  const own = words.why.trips[cause].labels;
  const [was, now] = cured?.figures.kernels
    ? [profile, cured].map((it) => [
        fillValue(labels.inAll, it.figures.kernels ?? ''),
        profile.show(it.breakdown.busyMs),
      ])
    : [
        [fillValue(own.fault, counted), finding.bytes ? size(finding.bytes) : profile.show(finding.savedMs)],
        [
          own.cure,
          leastFusedBytes && !kept[0] ? fillValue(labels.atLeast, size(leastFusedBytes)) : own.result,
        ],
      ];
  const total = ([caption = '', figure = '']: string[] = [], isCured: boolean): Mark[] => {
    const whole = (box: Box) =>
      isCured ? { ...box, left: sliceLeft(box, 0.6).right } : sliceLeft(box, 0.58);
    const align = isCured ? 'end' : 'start';
    const enters: CueRange = [isCured ? 'once' : 'trips', 0.75];
    return [
      {
        label: typesetter.line(caption, STYLE.label, whole(sliceRows(stage, 0.73, 0.82)), align),
        color: 'text',
        enters,
      },
      {
        label: typesetter.line(figure, FIGURE, whole(sliceRows(stage, 0.82, 0.98)), align),
        color: isCured ? 'event' : 'gpu',
        enters,
      },
    ];
  };

  const { bars } = layout.cover;
  const [legend, coverMemory] = [sliceRows(stage, 0, 0.07), sliceRows(bars, 0, 0.24)];
  return {
    cues: { trips: [0.6, 2.8], slide: [2.8, 3.6], join: [3.6, 3.8], once: [3.8, 4.5], verdict: [4.4, 4.8] },
    marks: [
      { label: typesetter.line(labels.legend, STYLE.plainLabel, sliceLeft(legend, 0.7)), color: 'faint' },
      { label: typesetter.line(labels.diagram, STYLE.note, right(legend), 'end'), color: 'faint' },
      ...block(labels.memory, memory, 'queue', kit),
      ...row(before, memory, left(kernels), 'trips', kit),
      {
        d: `M${sliceLeft(stage, 0.7).right} ${memory.bottom + 16}V${kernels.bottom}`,
        color: 'faint',
        isDashed: true,
        enters: ['join'],
      },
      ...sliding,
      ...row(after, memory, right(kernels), 'once', kit, ['join', 0, 0.8]),
      ...total(was, false),
      ...total(now, true),
    ],
    coverMarks: [
      ...block(labels.memory, coverMemory, 'queue', kit),
      ...row(before, coverMemory, sliceRows(bars, 0.72, 1), 'trips', kit),
    ],
    pickTexts: (it) => it.why.trips[cause],
    say: kit.sayWith(profile.figures),
  };
};
