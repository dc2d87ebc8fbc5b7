import { greatest, least, range } from 'd3-array';
import type { Axis } from './axis';
import { toCssPercent, type Content, type Markup, markup } from './markup';

// Positions are percentages, with no viewBox around the text, so labels keep their size at any width.

const MOST_DOTS = 120;
const LINE_BUCKETS = 400;

export type Point = [x: number, y: number];

export interface Series {
  label: string;
  colour: string;
  points: Point[];
  style: 'line' | 'dotted-line' | 'dashed-line' | 'columns';
}

export interface Chart {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
  /** The width of a histogram's column, in the units of x. */
  columnWidth?: number;
  note?: string;
  /** Drawn over the series, and explained by `key` under the plot. */
  marks?: { drawing: Content; key: Content };
}

export const listCoordinates = (series: Series[], axis: 0 | 1): number[] =>
  series.flatMap(({ points }) => points.map((point) => point[axis]));

/** Keeps each stretch's lowest and highest point, so that a page stays small and no spike is lost. */
export function thinOutPoints(points: Point[]): Point[] {
  if (points.length <= 2 * LINE_BUCKETS) return points;
  const size = Math.ceil(points.length / LINE_BUCKETS);
  return range(0, points.length, size).flatMap((start) => {
    const stretch = points.slice(start, start + size);
    const ends = [least(stretch, ([, y]) => y), greatest(stretch, ([, y]) => y)];
    return stretch.filter((point) => ends.includes(point));
  });
}

function drawSeries({ x, y, columnWidth = 0 }: Chart, { colour, points, style }: Series): Markup {
  const placed = thinOutPoints(points).map(([a, b]): Point => [x.place(a), 1 - y.place(b)]);
  if (style === 'columns') {
    const columns = points.map(([start, count]) => {
      const [left, height] = [x.place(start), y.place(count)];
      const width = x.place(start + columnWidth) - left;
      return markup`<rect x="${toCssPercent(left)}" y="${toCssPercent(1 - height)}" width="${toCssPercent(width)}" height="${toCssPercent(height)}"/>`;
    });
    return markup`<g class="columns" color="${colour}">${columns}</g>`;
  }
  const path = placed.map((point) => point.map((share) => (share * 1000).toFixed(1)).join()).join(' ');
  const dotted = (style === 'dotted-line' && points.length <= MOST_DOTS) || points.length === 1;
  const radius = points.length > 30 ? 2 : 3.5;
  return markup`<g class="${style}" color="${colour}">
<svg viewBox="0 0 1000 1000" preserveAspectRatio="none"><polyline points="${path}"/></svg>
${dotted && placed.map(([a, b]) => markup`<circle cx="${toCssPercent(a)}" cy="${toCssPercent(b)}" r="${radius}"/>`)}</g>`;
}

function drawAxes({ x, y }: Chart): Content {
  return [
    y.ticks.map(({ value, label }) => {
      const at = toCssPercent(1 - y.place(value));
      return markup`<line x2="100%" y1="${at}" y2="${at}"/><text x="-8" y="${at}" dy="4" text-anchor="end">${label}</text>`;
    }),
    x.ticks.map(({ value, label }) => {
      const at = toCssPercent(x.place(value));
      return markup`<line x1="${at}" x2="${at}" y2="100%"/><text x="${at}" y="100%" dy="18" text-anchor="middle">${label}</text>`;
    }),
  ];
}

export function drawChart(chart: Chart): Markup {
  const { title, x, y, series, note, marks } = chart;
  const keys = series.map(
    ({ label, colour, style }) => markup`<li><i class="${style}" style="color:${colour}"></i>${label}</li>`,
  );
  const labelLength = Math.max(2, ...y.ticks.map(({ label }) => label.length));
  return markup`<figure class="chart">
<figcaption>${title}</figcaption>
<p class="axis-title">${y.title}</p>
<div class="plot" style="margin-left:calc(${labelLength}ch + 10px)">
<svg role="img" aria-label="${title}: ${y.title} against ${x.title}">${drawAxes(chart)}${series.map((it) => drawSeries(chart, it))}${marks?.drawing}</svg>
</div>
<p class="axis-title across">${x.title}</p>
${series.length > (marks ? 0 : 1) && markup`<ul class="legend">${keys}</ul>`}${marks?.key}
${note !== undefined && markup`<p class="note">${note}</p>`}
</figure>`;
}
