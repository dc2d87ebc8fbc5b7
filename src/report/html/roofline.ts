import { sort } from 'd3-array';
import { PALETTE } from '../../common/palette';
import type { GpuShares } from '../../analysis/gpu-shares';
import { formatOperatorInputs } from '../../words/report/phrases';
import { formatPrecisePercent } from '../../words/report/quantities';
import { formatBandwidth, PRECISIONS, formatTflops } from '../work-tables';
import { findExtent, makeLogAxis } from './axis';
import { drawChart, type Point, type Series, listCoordinates } from './chart';
import { toCssPercent, allowBreaksAtDots, type Content, markup } from './markup';

const MOST_MARKS = 8;
/** A smaller operation would only stretch the axes. */
const SMALLEST_SHARE = 0.005;
/** The room for one mark's number, as a share of a phone's plot. */
const NUMBER_WIDTH = 0.06;
const ROOF_COLOURS = [PALETTE.event, PALETTE.cpu, PALETTE.accent, PALETTE.queue];

const HOW_TO_READ =
  'Each dot is an operation, sized by its time: the further it lies under the slope, or under the flat line of its colour, the more of the card it leaves unused.';
const NO_ROOF =
  "Each dot is an operation, sized by its time, and higher if it runs faster. There is no line for the card's limit: that needs a measurement on a GPU that nothing else uses.";

type Operation = GpuShares['arithmetic'][number];

const intensityOf = ({ flops, bytes }: Operation) => flops / bytes;
const line = (label: string, colour: string, ...points: Point[]): Series => ({
  label,
  colour,
  points,
  style: 'line',
});

function drawKey({ name, rows: [row], share, tflops, ofLimit, isFar }: Operation) {
  const rate =
    formatTflops(tflops) + (ofLimit === undefined ? '' : `, ${formatPrecisePercent(ofLimit)} of its limit`);
  const details = [rate, formatOperatorInputs(row), row.phase, row.layer && `mostly in ${row.layer}`]
    .filter(Boolean)
    .join(' · ');
  return markup`<li><b>${name}</b> ${formatPrecisePercent(share)} of the GPU's work${isFar && markup` <b class="far">far from the limit</b>`}<small>${allowBreaksAtDots(details)}</small></li>`;
}

/** The costliest arithmetic, under a roof for each precision in it. */
export function drawRoofline(
  { arithmetic, peaks = {} }: GpuShares,
  scoped: (title: string) => string,
): Content {
  const shown = arithmetic.filter((it) => it.share >= SMALLEST_SHARE).slice(0, MOST_MARKS);
  if (shown.length === 0) return false;
  const tbPerSecond = (peaks.gbPerSecond ?? 0) / 1000;
  const roofs = PRECISIONS.flatMap(({ key, label }, index) => {
    const [peak, colour = PALETTE.text] = [peaks[key], ROOF_COLOURS[index]];
    const isUsed = tbPerSecond > 0 && shown.some((it) => it.precision === key);
    return peak && isUsed ? { key, label, colour, peak, ridge: peak / tbPerSecond } : [];
  });
  // The margins keep the dots and the roofs' bends off the edges.
  const widened = (values: number[]) => values.flatMap((it) => [it / 1.5, it * 1.5]);
  const x = makeLogAxis(
    widened([...shown.map(intensityOf), ...roofs.map((it) => it.ridge)]),
    'Arithmetic per byte moved, FLOP',
  );
  const [start, end] = findExtent(x.place.domain());
  const series = roofs.map(({ label, colour, peak, ridge }) =>
    line(`Limit in ${label}: ${formatTflops(peak)}`, colour, [ridge, peak], [end, peak]),
  );
  const [top] = sort(roofs, (it) => -it.peak);
  if (top) {
    const label = `Limit of the memory: ${formatBandwidth(tbPerSecond * 1000)}`;
    series.unshift(line(label, PALETTE.text, [start, start * tbPerSecond], [top.ridge, top.peak]));
  }
  const y = makeLogAxis(
    [...shown.flatMap((it) => [it.tflops / 1.5, it.tflops]), ...listCoordinates(series, 1)],
    'TFLOP/s',
  );

  // Dots often lie on one another, so their numbers stand in a row above the plot, pushed apart.
  let numberAt = -NUMBER_WIDTH;
  const drawing = sort(shown, intensityOf).map((it, place) => {
    const [left, down] = [x.place(intensityOf(it)), toCssPercent(1 - y.place(it.tflops))];
    numberAt = Math.min(
      Math.max(left, numberAt + NUMBER_WIDTH),
      1 - (shown.length - 1 - place) * NUMBER_WIDTH,
    );
    const colour = roofs.find(({ key }) => key === it.precision)?.colour ?? PALETTE.text;
    return markup`<g class="mark ${it.isFar && 'far'}" color="${colour}"><line x1="${toCssPercent(numberAt)}" y1="-6" x2="${toCssPercent(left)}" y2="${down}"/>
<circle cx="${toCssPercent(left)}" cy="${down}" r="${(3 + 9 * Math.sqrt(it.share)).toFixed(1)}"/><text x="${toCssPercent(numberAt)}" y="-10" text-anchor="middle">${shown.indexOf(it) + 1}</text></g>`;
  });
  const key = markup`<p class="note">${top ? HOW_TO_READ : NO_ROOF}</p><ol class="marks">${shown.map(drawKey)}</ol>`;
  const title = scoped(top ? 'Roofline' : 'Rates of the costliest arithmetic');
  return markup`<div class="roofline">${drawChart({ title, x, y, series, marks: { drawing, key } })}</div>`;
}
