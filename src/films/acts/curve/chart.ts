import { pairs } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import { type Box, inset, mix, overlap, squareAround } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import { STYLE } from '../../../parts/typography/faces';
import { type Align, boxOf, type Label } from '../../../parts/typography/typesetter';
import type { CurveSubject, ToldPoint } from '../../subjects/curve';

export interface Dot {
  x: number;
  y: number;
  color: ColorName;
  /** The point's value. Only the points that the captions mention get one. */
  figure?: Label;
  tick?: Label;
}

/** A stretch of sizes at which one thing sets the pace. */
export interface Zone {
  box: Box;
  color: ColorName;
  name?: Label;
}

export const DOT_RADIUS = 15;
const [TICKS_HEIGHT, NOTE_HEIGHT, ZONE_NAME_HEIGHT, FIGURE_HEIGHT] = [46, 34, 64, 56];
const SIDE_PADDING = 64;
const ZONE_GAP = 8;
/** Sizes that span more than this ratio would crowd at the left of a linear axis. */
const LOGARITHMIC_RATIO = 10;

/** Returns the function that maps a value to its place on the axis, from 0 to 1. */
function scaleOf(values: number[], isLogarithmic: boolean, fromZero: boolean): (value: number) => number {
  const scaled = isLogarithmic ? Math.log : (value: number) => value;
  const [low, high] = [fromZero ? 0 : scaled(Math.min(...values)), scaled(Math.max(...values))];
  return (value) => (scaled(value) - low) / (high - low);
}

function zonesOf(dots: Dot[], field: Box, { typesetter, words, layout }: Kit): Zone[] {
  const turns = pairs(dots).filter(([a, b]) => a.color !== b.color);
  const edges = [field.left, ...turns.map(([a, b]) => (a.x + b.x) / 2), field.right];
  const names: Partial<Record<ColorName, string[]>> = {
    cpu: [words.labels.cpuBound, words.labels.cpu],
    gpu: [words.labels.gpuBound, words.labels.gpu],
  };
  return pairs(edges).map(([left, right], at) => {
    const color = (turns[at - 1]?.[1] ?? dots[0])?.color ?? 'accent';
    const box = {
      ...field,
      left: left + (at > 0 ? ZONE_GAP / 2 : 0),
      right: right - (at < turns.length ? ZONE_GAP / 2 : 0),
    };
    const line = inset({ ...box, bottom: box.top + ZONE_NAME_HEIGHT * layout.typeScale }, 18, 6);
    return {
      box,
      color,
      name: typesetter.firstFitting(names[color] ?? [], { ...STYLE.label, size: 36 }, line),
    };
  });
}

/** Small boxes all along the curve, for labels to keep clear of. */
function trailOf(dots: Dot[]): Box[] {
  const line = pairs(dots).flatMap(([a, b]) => {
    const steps = Math.ceil(Math.hypot(b.x - a.x, b.y - a.y) / 8);
    return Array.from({ length: steps }, (_, step) =>
      squareAround(mix(a.x, b.x, step / steps), mix(a.y, b.y, step / steps), 10),
    );
  });
  return [...line, ...dots.map(({ x, y }) => squareAround(x, y, DOT_RADIUS + 6))];
}

/** The nearest place around a dot that lies within one zone and touches nothing. */
function figureBy({ x, y }: Dot, text: string, zones: Zone[], taken: Box[], { typesetter, layout }: Kit) {
  const height = FIGURE_HEIGHT * layout.typeScale;
  const { width, ...label } = typesetter.line(text, STYLE.figure, {
    left: 0,
    top: 0,
    right: layout.width,
    bottom: height,
  });
  const align: Align = 'middle';
  const places = [-1, 1, -1.5, 1.5, 0, -2, 2].flatMap((up) =>
    [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5].map((across): Label => ({
      ...label,
      width,
      align,
      x: x + (across * (width + 56)) / 10,
      y: y + up * (height / 2 + DOT_RADIUS + 6),
    })),
  );
  const isWithin = (box: Box, zone: Box) =>
    box.left >= zone.left && box.right <= zone.right && box.top >= zone.top && box.bottom <= zone.bottom;
  return places
    .sort((a, b) => Math.hypot(a.x - x, 2 * (a.y - y)) - Math.hypot(b.x - x, 2 * (b.y - y)))
    .find(
      (it) =>
        zones.some(({ box }) => isWithin(boxOf(it), inset(box, 10, 4))) &&
        !taken.some((box) => overlap(box, boxOf(it))),
    );
}

export function chartOf({ curve, points, contrast, sizeName }: CurveSubject, kit: Kit) {
  const { typesetter, words, layout } = kit;
  const { stage, typeScale } = layout;
  const field = {
    ...stage,
    top: stage.top - 12,
    bottom: stage.bottom - (TICKS_HEIGHT + NOTE_HEIGHT) * typeScale + 12,
  };
  const plot = {
    ...inset(field, SIDE_PADDING * typeScale, 34),
    top: field.top + (ZONE_NAME_HEIGHT + FIGURE_HEIGHT + 24) * typeScale,
  };

  const [sizes, values] = [points.map(({ point }) => point.size), points.map(({ point }) => point.value)];
  const isWide = (numbers: number[]) => Math.max(...numbers) / Math.min(...numbers) > LOGARITHMIC_RATIO;
  const isLogX = isWide(sizes);
  // Against a logarithmic size, a time that is in step with it would seem to explode on a linear axis.
  const isLogY = isLogX && curve.of === 'time' && isWide(values);
  const [across, up] = [scaleOf(sizes, isLogX, false), scaleOf(values, isLogY, !isLogY)];
  const dots = points.map(({ point, color }): Dot => ({
    x: mix(plot.left, plot.right, across(point.size)),
    y: mix(plot.bottom, plot.top, up(point.value)),
    color,
  }));
  const zones = zonesOf(dots, field, kit);

  const placeOf = (it?: ToldPoint['point']) => points.findIndex(({ point }) => point === it);
  const told = [0, points.length - 1, placeOf(curve.turn), placeOf(contrast[0].point)];
  const taken = [...trailOf(dots), ...zones.flatMap(({ name }) => (name ? boxOf(name) : []))];
  const under = { top: field.bottom + 4, bottom: field.bottom + TICKS_HEIGHT * typeScale };
  // Where labels would crowd, those of the points that the words speak of come first.
  for (const at of new Set([...told, placeOf(curve.takeover), ...points.keys()])) {
    const [dot, point] = [dots[at], points[at]];
    if (!dot || !point) continue;
    if (told.includes(at)) dot.figure = figureBy(dot, point.shown, zones, taken, kit);
    const tick = typesetter.line(
      point.tick,
      { ...STYLE.plainLabel, size: 34 },
      { ...stage, ...under },
      'middle',
    );
    const x = Math.max(stage.left + tick.width / 2, Math.min(dot.x, stage.right - tick.width / 2));
    if (!taken.some((box) => overlap(box, inset(boxOf({ ...tick, x }), -14, 0)))) dot.tick = { ...tick, x };
    taken.push(...[dot.figure, dot.tick].flatMap((it) => (it ? boxOf(it) : [])));
  }

  const scale = isLogY ? words.labels.logScales : isLogX ? words.labels.logScale : '';
  const last = { ...stage, top: under.bottom, bottom: under.bottom + NOTE_HEIGHT * typeScale };
  return {
    zones,
    dots,
    note: typesetter.line([sizeName, scale].filter(Boolean).join(', '), STYLE.note, last, 'end'),
  };
}
