// The chart of a sweep: time or throughput against the size. The act "curve" draws it from left to right,
// over coloured zones that show whether the CPU or the GPU sets the pace. The cover shows the curve alone.
import { max, pairs, sort, ticks } from 'd3-array';
import { type ColorName, HIGHLIGHT_TINT } from '../../parts/colors';
import type { CueRange, Mark } from '../../parts/drawing';
import {
  areOverlapping,
  type Box,
  boxWidth,
  inset,
  lerp,
  progressBetween,
  sliceLeft,
  squareAround,
} from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { STYLE } from '../../parts/typography/faces';
import { getLabelBox, type Label, measureMinWidth } from '../../parts/typography/typesetter';
import type { CurveStory } from '../../story/curve';
import { listLineObstacles, type Point } from './obstacles';

/** One size of the sweep. Its colour says what sets the pace at that size. */
interface Dot {
  x: number;
  y: number;
  color: ColorName;
}

/** A range of sizes at which the same processor sets the pace. */
interface Zone {
  box: Box;
  color: ColorName;
  name: Label[];
}

interface Chart {
  /** The whole chart, with the labels of its axes. */
  area: Box;
  /** The panel behind the curve. */
  field: Box;
  /** The row of the x axis's ticks. */
  tickRow: Box;
  dots: Dot[];
  yTicks: { value: number; y: number }[];
  isLogX: boolean;
  isLogY: boolean;
  /** The first dot is in the upper half of the plot. */
  startsHigh: boolean;
}

const DOT_RADIUS = 15;
/** With more dots than this, each is drawn at half its size. */
const MAX_LARGE_DOTS = 16;
const TICKS_HEIGHT = 46;
const NOTE_HEIGHT = 34;
const ZONE_NAME_HEIGHT = 84;
const FIGURE_HEIGHT = 56;
const SIDE_PADDING = 48;
const ZONE_GAP = 8;
/** Values that span more than this ratio would crowd at one end of a linear axis. */
const LOGARITHMIC_RATIO = 10;
/** The captions of these shapes speak of the size at which the curve turns, so that dot is ringed. */
const SHAPES_WITH_TURN = ['grows', 'levelsOff', 'falls', 'timeHolds'];

const hasWideRange = (values: number[]) => Math.max(...values) / Math.min(...values) > LOGARITHMIC_RATIO;

/** Returns the function that maps a value to its place on the axis, from 0 to 1. */
function createScale(
  values: number[],
  kind: 'logarithmic' | 'linear' | 'fromZero',
): (value: number) => number {
  const transform = kind === 'logarithmic' ? Math.log : (value: number) => value;
  const low = kind === 'fromZero' ? 0 : transform(Math.min(...values));
  const high = transform(Math.max(...values));
  return (value) => (transform(value) - low) / (high - low);
}

/** Chooses round values for the y axis: powers of ten if it is logarithmic, and else even steps from zero. */
function chooseYTicks(values: number[], isLogarithmic: boolean): number[] {
  const high = Math.max(...values);
  if (!isLogarithmic) return ticks(0, high, 3);
  const exponents = ticks(Math.log10(Math.min(...values)), Math.log10(high), 2);
  return exponents.filter(Number.isInteger).map((exponent) => 10 ** exponent);
}

function layOutChart(
  { curve, points, formatValue }: CurveStory,
  { layout }: LayoutKit,
  isCover: boolean,
): Chart {
  const { typeScale } = layout;
  const sizes = points.map(({ point }) => point.size);
  const values = points.map(({ point }) => point.value);
  const isLogX = hasWideRange(sizes);
  // If only the x axis were logarithmic, a time that is proportional to the size would look exponential.
  const isLogY = isLogX && curve.of === 'time' && hasWideRange(values);
  const scaleX = createScale(sizes, isLogX ? 'logarithmic' : 'linear');
  const scaleY = createScale(values, isLogY ? 'logarithmic' : 'fromZero');
  const tickValues = isCover ? [] : chooseYTicks(values, isLogY);

  const area = isCover ? layout.cover.bars : layout.stage;
  const field = {
    ...area,
    left: area.left + (max(tickValues, (value) => measureMinWidth(formatValue(value), STYLE.note) + 20) ?? 0),
    top: area.top - 12,
    bottom: area.bottom - (TICKS_HEIGHT + NOTE_HEIGHT) * typeScale + 12,
  };
  const plot = {
    ...inset(field, SIDE_PADDING * typeScale, 30),
    top: field.top + ((isCover ? 0 : ZONE_NAME_HEIGHT) + FIGURE_HEIGHT + 28) * typeScale,
  };
  const placeValue = (value: number) => lerp(plot.bottom, plot.top, scaleY(value));
  return {
    area,
    field,
    tickRow: { ...area, top: field.bottom + 4, bottom: field.bottom + TICKS_HEIGHT * typeScale },
    dots: points.map(({ point, color }) => ({
      x: lerp(plot.left, plot.right, scaleX(point.size)),
      y: placeValue(point.value),
      color,
    })),
    yTicks: tickValues.map((value) => ({ value, y: placeValue(value) })),
    isLogX,
    isLogY,
    startsHigh: scaleY(values[0] ?? 0) > 0.5,
  };
}

/** A zone ends halfway between two dots of different colours. A zone too narrow for its name gets none. */
function layOutZones({ dots, field }: Chart, { typesetter, words, layout }: LayoutKit): Zone[] {
  const borders = pairs(dots).filter(([a, b]) => a.color !== b.color);
  const edges = [field.left, ...borders.map(([a, b]) => (a.x + b.x) / 2), field.right];
  const firstDots = [dots[0], ...borders.map(([, first]) => first)];
  const names: Partial<Record<ColorName, string>> = {
    cpu: words.labels.cpuBound,
    gpu: words.labels.gpuBound,
  };
  return pairs(edges).map(([left, right], index) => {
    const color = firstDots[index]?.color ?? 'accent';
    const box = {
      ...field,
      left: left + (index > 0 ? ZONE_GAP / 2 : 0),
      right: right - (index < borders.length ? ZONE_GAP / 2 : 0),
    };
    const name = names[color] ?? '';
    const nameRoom = inset({ ...box, bottom: box.top + ZONE_NAME_HEIGHT * layout.typeScale }, 16, 4);
    const hasRoom = name.split(' ').every((word) => measureMinWidth(word, STYLE.label) <= boxWidth(nameRoom));
    return {
      box,
      color,
      name: hasRoom ? typesetter.paragraph(name, STYLE.smallLabel, nameRoom, 'start') : [],
    };
  });
}

/** The cover has one plain zone, with the chart's title in the upper corner that the curve leaves free. */
function layOutCoverZone({ say, curve }: CurveStory, { field, startsHigh }: Chart, kit: LayoutKit): Zone {
  const room = inset({ ...field, bottom: field.top + FIGURE_HEIGHT * kit.layout.typeScale + 16 }, 20, 8);
  const title = say((texts) => texts.series.curve.titles[curve.of]);
  return {
    box: field,
    color: 'panel',
    name: [kit.typesetter.line(title, STYLE.label, room, startsHigh ? 'end' : 'start')],
  };
}

/** Covers the dots and the line through them with small boxes, for labels to keep clear of. */
function listObstacles(dots: Dot[]): Box[] {
  const alongLine = listLineObstacles(...dots.map(({ x, y }): Point => [x, y]));
  return [...alongLine, ...dots.map(({ x, y }) => squareAround(x, y, DOT_RADIUS + 6))];
}

const isInside = (box: Box, outer: Box) =>
  box.left >= outer.left && box.right <= outer.right && box.top >= outer.top && box.bottom <= outer.bottom;

/** Puts a dot's figure at the nearest place that lies within one zone and touches no obstacle, if there is one. */
function placeFigure({ x, y }: Dot, text: string, zones: Zone[], obstacles: Box[], kit: LayoutKit) {
  const height = FIGURE_HEIGHT * kit.layout.typeScale;
  // A narrow zone must hold two figures and the ring of the turn, so a figure takes only a part of its width.
  const zoneWidth = boxWidth(zones.findLast(({ box }) => box.left <= x)?.box ?? kit.layout.stage);
  const width = Math.max(zoneWidth * 0.64, measureMinWidth(text, STYLE.figure) + 1);
  const label = kit.typesetter.line(text, STYLE.figure, { left: 0, top: 0, right: width, bottom: height });

  const candidates = [-1, 1, -1.5, 1.5, 0, -2, 2].flatMap((stepsDown) =>
    [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5].map((stepsRight): Label => ({
      ...label,
      align: 'middle',
      x: x + (stepsRight * (label.width + 56)) / 10,
      y: y + stepsDown * (height / 2 + DOT_RADIUS + 6),
    })),
  );
  const isFree = (box: Box) =>
    zones.some((zone) => isInside(box, inset(zone.box, 10, 4))) &&
    !obstacles.some((obstacle) => areOverlapping(obstacle, box));
  const nearestFirst = sort(candidates, (candidate) => Math.hypot(candidate.x - x, 2 * (candidate.y - y)));
  return nearestFirst.find((candidate) => isFree(getLabelBox(candidate)));
}

/** Returns the part of the cue `draw` during which the pen goes from one x to another. */
function whilePenPasses({ field }: Chart, fromX: number, toX: number): CueRange {
  return [
    'draw',
    progressBetween(fromX, field.left, field.right),
    progressBetween(toX, field.left, field.right),
  ];
}

const findPointIndex = ({ points }: CurveStory, wanted?: CurveStory['curve']['turn']) =>
  points.findIndex(({ point }) => point === wanted);

/** The last dot, the turn and the first dot get a figure. Every dot gets a tick on the x axis if there is room. */
function drawPointLabels(
  story: CurveStory,
  chart: Chart,
  zones: Zone[],
  ringedDot: Dot | undefined,
  kit: LayoutKit,
) {
  const { points, curve } = story;
  const { area, dots, field, tickRow } = chart;
  const obstacles = [
    ...listObstacles(dots),
    ...listObstacles(ringedDot ? [ringedDot, { ...ringedDot, y: field.bottom - 30 }] : []),
    ...zones.flatMap(({ name }) => name.map(getLabelBox)),
  ];
  const withFigure = [points.length - 1, findPointIndex(story, curve.turn), 0];
  // Labels that would crowd are dropped, so the points that the captions speak of go first.
  const order = new Set([...withFigure, findPointIndex(story, curve.takeover), ...points.keys()]);

  const marks: Mark[] = [];
  for (const index of order) {
    const dot = dots[index];
    const point = points[index];
    if (!dot || !point) continue;
    const figure = withFigure.includes(index) && placeFigure(dot, point.shown, zones, obstacles, kit);
    const tick = kit.typesetter.line(
      point.tick,
      dot === ringedDot ? STYLE.label : STYLE.plainLabel,
      tickRow,
      'middle',
    );
    tick.x = Math.max(area.left + tick.width / 2, Math.min(dot.x, area.right - tick.width / 2));
    const isTickFree = !obstacles.some((obstacle) =>
      areOverlapping(obstacle, inset(getLabelBox(tick), -10, 0)),
    );
    if (figure) {
      marks.push({ label: figure, color: 'text', enters: whilePenPasses(chart, dot.x - 8, dot.x + 40) });
      obstacles.push(inset(getLabelBox(figure), -16, 0));
    }
    if (isTickFree) {
      marks.push({ label: tick, color: dot === ringedDot ? 'event' : 'faint' });
      obstacles.push(getLabelBox(tick));
    }
  }
  return marks;
}

function drawZone({ box, color, name }: Zone, chart: Chart): Mark[] {
  const grows = whilePenPasses(chart, box.left, box.right);
  const nameEnters = whilePenPasses(chart, box.left, box.left + 56);
  return [
    { box: sliceLeft(box, 0), moves: [[grows, box]], color, strength: HIGHLIGHT_TINT, radius: 16 },
    ...name.map((label): Mark => ({ label, color: 'text', enters: nameEnters })),
  ];
}

function drawYAxis(
  { formatValue }: CurveStory,
  { area, field, yTicks }: Chart,
  { typesetter }: LayoutKit,
): Mark[] {
  return yTicks.flatMap(({ value, y }): Mark[] => {
    const room = { left: area.left, right: field.left - 16, top: y - 16, bottom: y + 16 };
    return [
      { d: `M${field.left - 8} ${y}h16`, color: 'faint' },
      { label: typesetter.line(value ? formatValue(value) : '0', STYLE.note, room, 'end'), color: 'faint' },
    ];
  });
}

function drawXAxisTitle(
  { sizeName }: CurveStory,
  chart: Chart,
  { typesetter, words, layout }: LayoutKit,
): Mark {
  const { area, tickRow, isLogX, isLogY } = chart;
  const scaleNote = isLogY ? words.labels.logScales : isLogX ? words.labels.logScale : '';
  const title = [sizeName, scaleNote].filter(Boolean).join(', ');
  const room = { ...area, top: tickRow.bottom, bottom: tickRow.bottom + NOTE_HEIGHT * layout.typeScale };
  return { label: typesetter.line(title, STYLE.note, room, 'end'), color: 'faint' };
}

function drawCurve(chart: Chart, isCover: boolean): Mark[] {
  const { dots } = chart;
  const radius = dots.length > MAX_LARGE_DOTS ? DOT_RADIUS / 2 : DOT_RADIUS;
  return [
    ...pairs(dots, (a, b): Mark => ({
      d: `M${a.x} ${a.y}L${b.x} ${b.y}`,
      color: 'text',
      width: 7,
      enters: whilePenPasses(chart, a.x, b.x),
    })),
    ...dots.map(({ x, y, color }): Mark => ({
      box: squareAround(x, y, radius),
      color: isCover ? 'text' : color,
      isRound: true,
      enters: whilePenPasses(chart, x - 24, x),
    })),
  ];
}

/** Rings a dot, and drops a dashed line from it to its size on the x axis. */
function drawRing({ x, y }: Dot, { field }: Chart): Mark[] {
  return [
    { d: `M${x} ${y}V${field.bottom - 8}`, color: 'event', width: 6, isDashed: true, enters: ['verdict'] },
    { box: squareAround(x, y, DOT_RADIUS + 7), color: 'event', isRound: true, enters: ['verdict'] },
  ];
}

export function drawCurveChart(story: CurveStory, kit: LayoutKit, isCover = false): Mark[] {
  const chart = layOutChart(story, kit, isCover);
  const zones = isCover ? [layOutCoverZone(story, chart, kit)] : layOutZones(chart, kit);
  const turnDot = chart.dots[findPointIndex(story, story.curve.turn)];
  const ringedDot = SHAPES_WITH_TURN.includes(story.shape) ? turnDot : undefined;
  return [
    { box: chart.field, color: 'panel', radius: 16 },
    ...zones.flatMap((zone) => drawZone(zone, chart)),
    ...drawYAxis(story, chart, kit),
    ...drawCurve(chart, isCover),
    ...(ringedDot ? drawRing(ringedDot, chart) : []),
    ...drawPointLabels(story, chart, zones, ringedDot, kit),
    drawXAxisTitle(story, chart, kit),
  ];
}
