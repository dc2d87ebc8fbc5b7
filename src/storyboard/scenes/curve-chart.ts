import { max, min, pairs, ticks } from 'd3-array';
import { type ColorName, HIGHLIGHT_TINT } from '../../parts/colors';
import type { Mark, CueRange } from '../../parts/drawing';
import {
  type Box,
  inset,
  sliceLeft,
  lerp,
  areOverlapping,
  progressBetween,
  squareAround,
  boxWidth,
} from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { STYLE } from '../../parts/typography/faces';
import { getLabelBox, type Label, measureMinWidth } from '../../parts/typography/typesetter';
import type { CurveStory } from '../../story/curve';

interface Dot {
  x: number;
  y: number;
  color: ColorName;
}

/** A stretch of sizes at which one thing sets the pace. */
interface Zone {
  box: Box;
  color: ColorName;
  name: Label[];
}

const DOT_RADIUS = 15;
const [TICKS_HEIGHT, NOTE_HEIGHT, ZONE_NAME_HEIGHT, FIGURE_HEIGHT] = [46, 34, 84, 56];
const SIDE_PADDING = 48;
const ZONE_GAP = 8;
/** Sizes that span more than this ratio would crowd at the left of a linear axis. */
const LOGARITHMIC_RATIO = 10;

/** Returns the function that maps a value to its place on the axis, from 0 to 1. */
function scaleOf(values: number[], isLogarithmic: boolean, fromZero: boolean): (value: number) => number {
  const scaled = isLogarithmic ? Math.log : (value: number) => value;
  const [low, high] = [fromZero ? 0 : scaled(Math.min(...values)), scaled(Math.max(...values))];
  return (value) => (scaled(value) - low) / (high - low);
}

function zonesOf(dots: Dot[], field: Box, { typesetter, words, layout }: LayoutKit): Zone[] {
  const turns = pairs(dots).filter(([a, b]) => a.color !== b.color);
  const edges = [field.left, ...turns.map(([a, b]) => (a.x + b.x) / 2), field.right];
  const names: Partial<Record<ColorName, string>> = {
    cpu: words.labels.cpuBound,
    gpu: words.labels.gpuBound,
  };
  return pairs(edges).map(([left, right], at) => {
    const color = (turns[at - 1]?.[1] ?? dots[0])?.color ?? 'accent';
    const box = {
      ...field,
      left: left + (at > 0 ? ZONE_GAP / 2 : 0),
      right: right - (at < turns.length ? ZONE_GAP / 2 : 0),
    };
    const [room, name = ''] = [
      inset({ ...box, bottom: box.top + ZONE_NAME_HEIGHT * layout.typeScale }, 16, 4),
      names[color],
    ];
    const fits = name.split(' ').every((word) => measureMinWidth(word, STYLE.label) <= boxWidth(room));
    return { box, color, name: fits ? typesetter.paragraph(name, STYLE.smallLabel, room, 'start') : [] };
  });
}

/** Small boxes all along the curve, for labels to keep clear of. */
function trailOf(dots: Dot[]): Box[] {
  const line = pairs(dots).flatMap(([a, b]) => {
    const steps = Math.ceil(Math.hypot(b.x - a.x, b.y - a.y) / 8);
    return Array.from({ length: steps }, (_, step) =>
      squareAround(lerp(a.x, b.x, step / steps), lerp(a.y, b.y, step / steps), 10),
    );
  });
  return [...line, ...dots.map(({ x, y }) => squareAround(x, y, DOT_RADIUS + 6))];
}

/** A dot's figure, at the nearest place that lies within one zone and touches nothing. */
function figureBy(
  { x, y }: Dot,
  text: string,
  zones: Zone[],
  taken: Box[],
  { typesetter, layout }: LayoutKit,
) {
  const height = FIGURE_HEIGHT * layout.typeScale;
  // A narrow zone must hold two figures and the mark of the knee.
  const room = boxWidth(zones.findLast(({ box }) => box.left <= x)?.box ?? layout.stage);
  const label = typesetter.line(text, STYLE.figure, {
    left: 0,
    top: 0,
    right: Math.max(room * 0.64, measureMinWidth(text, STYLE.figure) + 1),
    bottom: height,
  });
  const places = [-1, 1, -1.5, 1.5, 0, -2, 2].flatMap((up) =>
    [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5].map((across): Label => ({
      ...label,
      align: 'middle',
      x: x + (across * (label.width + 56)) / 10,
      y: y + up * (height / 2 + DOT_RADIUS + 6),
    })),
  );
  const isWithin = (box: Box, zone: Box) =>
    box.left >= zone.left && box.right <= zone.right && box.top >= zone.top && box.bottom <= zone.bottom;
  return places
    .sort((a, b) => Math.hypot(a.x - x, 2 * (a.y - y)) - Math.hypot(b.x - x, 2 * (b.y - y)))
    .find(
      (it) =>
        zones.some(({ box }) => isWithin(getLabelBox(it), inset(box, 10, 4))) &&
        !taken.some((box) => areOverlapping(box, getLabelBox(it))),
    );
}

/** Round values for the y axis, which starts at zero unless it is logarithmic. */
function levelsOf(values: number[], isLogarithmic: boolean): number[] {
  const [low = 0, high = 0] = [min(values), max(values)];
  return isLogarithmic
    ? ticks(Math.log10(low), Math.log10(high), 2)
        .filter(Number.isInteger)
        .map((it) => 10 ** it)
    : ticks(0, high, 3);
}

/** The curve is drawn from left to right, over what sets the pace. The cover has the curve alone. */
export function drawCurveChart(
  { curve, points, shape, sizeName, show, say }: CurveStory,
  kit: LayoutKit,
  isCover = false,
): Mark[] {
  const { typesetter, words, layout } = kit;
  const { typeScale } = layout;
  const area = isCover ? layout.cover.bars : layout.stage;
  const [sizes, values] = [points.map(({ point }) => point.size), points.map(({ point }) => point.value)];
  const isWide = (numbers: number[]) => Math.max(...numbers) / Math.min(...numbers) > LOGARITHMIC_RATIO;
  const isLogX = isWide(sizes);
  // If only the x axis were logarithmic, a time that is proportional to the size would look exponential.
  const isLogY = isLogX && curve.of === 'time' && isWide(values);
  const [across, up] = [scaleOf(sizes, isLogX, false), scaleOf(values, isLogY, !isLogY)];

  const levels = isCover ? [] : levelsOf(values, isLogY);
  const field = {
    ...area,
    left: area.left + (max(levels, (it) => measureMinWidth(show(it), STYLE.note) + 20) ?? 0),
    top: area.top - 12,
    bottom: area.bottom - (TICKS_HEIGHT + NOTE_HEIGHT) * typeScale + 12,
  };
  const plot = {
    ...inset(field, SIDE_PADDING * typeScale, 30),
    top: field.top + ((isCover ? 0 : ZONE_NAME_HEIGHT) + FIGURE_HEIGHT + 28) * typeScale,
  };
  const yOf = (value: number) => lerp(plot.bottom, plot.top, up(value));
  const dots = points.map(({ point, color }): Dot => ({
    x: lerp(plot.left, plot.right, across(point.size)),
    y: yOf(point.value),
    color,
  }));
  const title = inset({ ...field, bottom: field.top + FIGURE_HEIGHT * typeScale + 16 }, 20, 8);
  const zones: Zone[] = isCover
    ? [
        {
          box: field,
          color: 'panel',
          name: [
            typesetter.line(
              say((it) => it.series.curve.titles[curve.of]),
              STYLE.label,
              title,
              up(values[0] ?? 0) > 0.5 ? 'end' : 'start',
            ),
          ],
        },
      ]
    : zonesOf(dots, field, kit);

  const penAt = (x: number) => progressBetween(x, field.left, field.right);
  const between = (from: number, to: number): CueRange => ['draw', penAt(from), penAt(to)];
  const placeOf = (it?: typeof curve.turn) => points.findIndex(({ point }) => point === it);
  const turn = placeOf(curve.turn);
  const chosen = ['grows', 'levelsOff', 'falls', 'timeHolds'].includes(shape) ? dots[turn] : undefined;
  const guide = chosen ? [chosen, { ...chosen, y: field.bottom - 30 }] : [];
  const taken = [...trailOf(dots), ...trailOf(guide), ...zones.flatMap(({ name }) => name.map(getLabelBox))];
  const under = { ...area, top: field.bottom + 4, bottom: field.bottom + TICKS_HEIGHT * typeScale };
  const told = [points.length - 1, turn, 0];
  // Where labels would crowd, those of the points that the words speak of come first.
  const labels = [...new Set([...told, placeOf(curve.takeover), ...points.keys()])].flatMap((at): Mark[] => {
    const [dot, point] = [dots[at], points[at]];
    if (!dot || !point) return [];
    const figure = told.includes(at) && figureBy(dot, point.shown, zones, taken, kit);
    const tick = typesetter.line(
      point.tick,
      dot === chosen ? STYLE.label : STYLE.plainLabel,
      under,
      'middle',
    );
    tick.x = Math.max(area.left + tick.width / 2, Math.min(dot.x, area.right - tick.width / 2));
    const marks: (Mark & { label: Label })[] = [];
    if (figure) marks.push({ label: figure, color: 'text', enters: between(dot.x - 8, dot.x + 40) });
    if (!taken.some((box) => areOverlapping(box, inset(getLabelBox(tick), -10, 0))))
      marks.push({ label: tick, color: dot === chosen ? 'event' : 'faint' });
    taken.push(...marks.map(({ label }) => inset(getLabelBox(label), label === figure ? -16 : 0, 0)));
    return marks;
  });

  const scale = isLogY ? words.labels.logScales : isLogX ? words.labels.logScale : '';
  const last = { ...area, top: under.bottom, bottom: under.bottom + NOTE_HEIGHT * typeScale };
  const ringed = (dot: Dot): Mark[] => [
    {
      d: `M${dot.x} ${dot.y}V${field.bottom - 8}`,
      color: 'event',
      width: 6,
      isDashed: true,
      enters: ['verdict'],
    },
    { box: squareAround(dot.x, dot.y, DOT_RADIUS + 7), color: 'event', isRound: true, enters: ['verdict'] },
  ];
  return [
    { box: field, color: 'panel', radius: 16 },
    ...zones.flatMap(({ box, color, name }): Mark[] => [
      {
        box: sliceLeft(box, 0),
        moves: [[between(box.left, box.right), box]],
        color,
        strength: HIGHLIGHT_TINT,
        radius: 16,
      },
      ...name.map((label): Mark => ({ label, color: 'text', enters: between(box.left, box.left + 56) })),
    ]),
    ...levels.flatMap((level): Mark[] => {
      const beside = {
        left: area.left,
        right: field.left - 16,
        top: yOf(level) - 16,
        bottom: yOf(level) + 16,
      };
      return [
        { d: `M${field.left - 8} ${yOf(level)}h16`, color: 'faint' },
        { label: typesetter.line(level ? show(level) : '0', STYLE.note, beside, 'end'), color: 'faint' },
      ];
    }),
    ...pairs(dots, (a, b): Mark => ({
      d: `M${a.x} ${a.y}L${b.x} ${b.y}`,
      color: 'text',
      width: 7,
      enters: between(a.x, b.x),
    })),
    ...dots.map(({ x, y, color }): Mark => ({
      box: squareAround(x, y, dots.length > 16 ? DOT_RADIUS / 2 : DOT_RADIUS),
      color: isCover ? 'text' : color,
      isRound: true,
      enters: between(x - 24, x),
    })),
    ...(chosen ? ringed(chosen) : []),
    ...labels,
    {
      label: typesetter.line([sizeName, scale].filter(Boolean).join(', '), STYLE.note, last, 'end'),
      color: 'faint',
    },
  ];
}
