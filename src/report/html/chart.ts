// Draws a chart as SVG: its grid, its lines or columns, and its legend. Positions are percentages, and no
// viewBox surrounds the text, so a chart stretches to any width while its labels keep their size. That needs
// no script.
import { greatest, least, range } from 'd3-array';
import type { Axis } from './axis';
import { type Content, type Markup, markup, toCssPercent } from './markup';

/** A line with more points than this gets no dots, which would only run together. */
const MOST_DOTS = 120;
const MOST_LARGE_DOTS = 30;
/** A long line is cut into this many stretches, and two points of each are drawn. */
const LINE_STRETCHES = 400;

export type Point = [x: number, y: number];

export interface Series {
  label: string;
  colour: string;
  points: Point[];
  /** A `dotted-line` is a solid line with a dot at each point. Each style is also a class in style.ts. */
  style: 'line' | 'dotted-line' | 'dashed-line' | 'columns';
}

export interface Chart {
  title: string;
  /** A sentence above the plot that says what it shows. */
  lead?: string;
  x: Axis;
  y: Axis;
  series: Series[];
  /** The width of a histogram's column, in the units of x. */
  columnWidth?: number;
  note?: string;
  /** Further SVG to draw over the series, and the key under the plot that explains it. */
  marks?: { drawing: Content; key: Content };
}

export const listXValues = (series: Series[]) => series.flatMap(({ points }) => points.map(([x]) => x));
export const listYValues = (series: Series[]) => series.flatMap(({ points }) => points.map(([, y]) => y));

/**
 * Keeps the lowest and the highest point of each stretch, so that the page stays small and no spike is lost.
 */
export function thinOutPoints(points: Point[]): Point[] {
  if (points.length <= 2 * LINE_STRETCHES) return points;
  const stretchLength = Math.ceil(points.length / LINE_STRETCHES);
  return range(0, points.length, stretchLength).flatMap((start) => {
    const stretch = points.slice(start, start + stretchLength);
    const extremes = [least(stretch, ([, y]) => y), greatest(stretch, ([, y]) => y)];
    return stretch.filter((point) => extremes.includes(point));
  });
}

function drawColumns({ x, y, columnWidth = 0 }: Chart, { colour, points }: Series): Markup {
  const columns = points.map(([start, count]) => {
    const left = x.scale(start);
    const width = x.scale(start + columnWidth) - left;
    const height = y.scale(count);
    return markup`<rect x="${toCssPercent(left)}" y="${toCssPercent(1 - height)}" width="${toCssPercent(width)}" height="${toCssPercent(height)}"/>`;
  });
  return markup`<g class="columns" color="${colour}">${columns}</g>`;
}

function drawLine(chart: Chart, { colour, points, style }: Series): Markup {
  // SVG counts y from the top.
  const positions = thinOutPoints(points).map(([x, y]): Point => [chart.x.scale(x), 1 - chart.y.scale(y)]);
  // A polyline takes no percentages, so it lies in a stretched SVG of its own, 1000 units wide and high.
  const path = positions
    .map((position) => position.map((share) => (share * 1000).toFixed(1)).join())
    .join(' ');
  const hasDots = (style === 'dotted-line' && points.length <= MOST_DOTS) || points.length === 1;
  const radius = points.length > MOST_LARGE_DOTS ? 2 : 3.5;
  const drawDot = ([left, top]: Point) =>
    markup`<circle cx="${toCssPercent(left)}" cy="${toCssPercent(top)}" r="${radius}"/>`;
  return markup`<g class="${style}" color="${colour}">
<svg viewBox="0 0 1000 1000" preserveAspectRatio="none"><polyline points="${path}"/></svg>
${hasDots && positions.map(drawDot)}</g>`;
}

function drawGrid({ x, y }: Chart): Content {
  const horizontals = y.ticks.map(({ value, label }) => {
    const top = toCssPercent(1 - y.scale(value));
    return markup`<line x2="100%" y1="${top}" y2="${top}"/><text x="-8" y="${top}" dy="4" text-anchor="end">${label}</text>`;
  });
  const verticals = x.ticks.map(({ value, label }) => {
    const left = toCssPercent(x.scale(value));
    return markup`<line x1="${left}" x2="${left}" y2="100%"/><text x="${left}" y="100%" dy="18" text-anchor="middle">${label}</text>`;
  });
  return [horizontals, verticals];
}

function drawLegend({ series, marks }: Chart): Content {
  // The title already names a series that is alone in its chart.
  const isNeeded = series.length > (marks ? 0 : 1);
  const entries = series.map(
    ({ label, colour, style }) => markup`<li><i class="${style}" style="color:${colour}"></i>${label}</li>`,
  );
  return isNeeded && markup`<ul class="legend">${entries}</ul>`;
}

export function drawChart(chart: Chart): Markup {
  const { title, lead, x, y, note, marks } = chart;
  const drawings = chart.series.map((series) =>
    series.style === 'columns' ? drawColumns(chart, series) : drawLine(chart, series),
  );
  const longestLabel = Math.max(2, ...y.ticks.map(({ label }) => label.length));
  return markup`<figure class="chart">
<figcaption>${title}</figcaption>
${lead && markup`<p class="lead">${lead}</p>`}
<p class="axis-title">${y.title}</p>
<div class="plot" style="margin-left:calc(${longestLabel}ch + 10px)">
<svg role="img" aria-label="${title}: ${y.title} against ${x.title}">${drawGrid(chart)}${drawings}${marks?.drawing}</svg>
</div>
<p class="axis-title across">${x.title}</p>
${drawLegend(chart)}${marks?.key}
${note !== undefined && markup`<p class="note">${note}</p>`}
</figure>`;
}
