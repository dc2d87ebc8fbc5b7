// Draws the roofline chart. Each costly operation is a dot, placed by its arithmetic per byte and its
// TFLOP/s. The card's limits are the roof above the dots: a slope for the memory, and a flat line for each
// precision.
import { greatest, min, sort, sum } from 'd3-array';
import { computeIntensity } from '../../analysis/roofline';
import type { GpuShares } from '../../analysis/gpu-shares';
import { excuseLowRate, readRoofline } from '../../analysis/roofline-reading';
import { PALETTE } from '../../common/palette';
import {
  describeRooflineOmissions,
  describeRooflineReading,
  LOW_RATE_EXCUSES,
  PAGE_NOTES,
} from '../../words/report/page';
import { formatOperatorInputs, joinDetails, PRECISION_NAMES } from '../../words/report/phrases';
import { formatBandwidth, formatPrecisePercent, formatTflops } from '../../words/report/quantities';
import { addTraceScope } from '../names';
import type { Result } from '../result';
import { type Axis, findExtent, makeLogAxis } from './axis';
import { drawChart, listYValues, type Point, type Series } from './chart';
import { allowBreaksAtDots, type Content, type Markup, markup, toCssPercent } from './markup';
import { BLUE } from './style';

const MOST_DOTS = 8;
/** An operation with a smaller share of the GPU's work would only stretch the axes. */
const SMALLEST_SHARE_DRAWN = 0.005;
/** The axes reach this factor beyond the dots and the roofs' bends, to keep those off the edges. */
const MARGIN = 1.5;
/** A dot's number needs this share of the plot's width on a phone. */
const NUMBER_WIDTH = 0.06;

/** None is green or red, which would read as a verdict on the dot. */
const PRECISIONS = [
  { precision: 'halfTflops', colour: PALETTE.cpu },
  { precision: 'tf32Tflops', colour: BLUE },
  { precision: 'fp32Tflops', colour: PALETTE.accent },
  { precision: 'fp64Tflops', colour: PALETTE.timer },
] as const;

type Operation = GpuShares['arithmetic'][number];

/** The card's limit in one precision. */
interface Roof {
  precision: keyof typeof PRECISION_NAMES;
  colour: string;
  tflops: number;
  /** The arithmetic per byte at which the memory's slope meets this flat line. */
  ridge: number;
  isUsed: boolean;
}

/** Lists a roof for each precision that the operations use, and for each shorter one that would be faster. */
function listRoofs(operations: Operation[], peaks: GpuShares['peaks'] = {}): Roof[] {
  const { gbPerSecond } = peaks;
  if (!gbPerSecond) return [];
  const measured = PRECISIONS.flatMap(({ precision, colour }) => {
    const tflops = peaks[precision];
    const isUsed = operations.some((operation) => operation.precision === precision);
    return tflops ? { precision, colour, tflops, isUsed, ridge: tflops / (gbPerSecond / 1000) } : [];
  });
  const lowestUsed = min(measured, ({ isUsed, tflops }) => (isUsed ? tflops : undefined)) ?? Infinity;
  return measured.filter(
    ({ isUsed, tflops, precision }) => isUsed || (tflops > lowestUsed && precision !== 'fp64Tflops'),
  );
}

function makeLine(label: string, colour: string, from: Point, to: Point): Series {
  return { label, colour, points: [from, to], style: 'line' };
}

function buildRoofLines(roofs: Roof[], gbPerSecond: number, x: Axis): Series[] {
  const highest = greatest(roofs, (roof) => roof.tflops);
  if (!highest) return [];
  const [start, end] = findExtent(x.scale.domain());
  const slope = makeLine(
    `Limit of the memory: ${formatBandwidth(gbPerSecond)}`,
    PALETTE.text,
    [start, start * (gbPerSecond / 1000)],
    [highest.ridge, highest.tflops],
  );
  const flatLines = roofs.map(({ precision, colour, tflops, ridge, isUsed }): Series => {
    const label = `Limit in ${PRECISION_NAMES[precision]}: ${formatTflops(tflops)}`;
    const line = makeLine(label, colour, [ridge, tflops], [end, tflops]);
    return isUsed ? line : { ...line, label: `${label}, not used`, style: 'dashed-line' };
  });
  return [slope, ...flatLines];
}

/**
 * Dots often cover one another, so their numbers stand apart in a row above the plot, each with a leader
 * line.
 */
function drawDots(operations: Operation[], roofs: Roof[], x: Axis, y: Axis): Markup[] {
  let numberLeft = -NUMBER_WIDTH;
  return sort(operations, computeIntensity).map((operation, index) => {
    const dotLeft = x.scale(computeIntensity(operation));
    const roomForLaterNumbers = (operations.length - 1 - index) * NUMBER_WIDTH;
    numberLeft = Math.min(Math.max(dotLeft, numberLeft + NUMBER_WIDTH), 1 - roomForLaterNumbers);
    const numberX = toCssPercent(numberLeft);
    const dotX = toCssPercent(dotLeft);
    const dotY = toCssPercent(1 - y.scale(operation.tflops));
    const radius = (3 + 9 * Math.sqrt(operation.share)).toFixed(1);
    const colour = roofs.find(({ precision }) => precision === operation.precision)?.colour ?? PALETTE.text;
    return markup`<g class="mark ${operation.isFar && 'far'}" color="${colour}"><line x1="${numberX}" y1="-6" x2="${dotX}" y2="${dotY}"/>
<circle cx="${dotX}" cy="${dotY}" r="${radius}"/><text x="${numberX}" y="-10" text-anchor="middle">${operations.indexOf(operation) + 1}</text></g>`;
  });
}

function drawKeyEntry(operation: Operation): Markup {
  const { name, rows, share, tflops, ofLimit, isFar } = operation;
  const [row] = rows;
  const excuse = excuseLowRate(operation);
  const shareOfLimit = ofLimit === undefined ? '' : `, ${formatPrecisePercent(ofLimit)} of its limit`;
  const details = joinDetails(
    formatTflops(tflops) + shareOfLimit + (excuse ? ` (${LOW_RATE_EXCUSES[excuse]})` : ''),
    formatOperatorInputs(row),
    row.phase,
    row.layer && `mostly in ${row.layer}`,
  );
  const alarm = isFar && markup` <b class="far">far from the limit</b>`;
  return markup`<li><b>${name}</b> ${formatPrecisePercent(share)} of the GPU's work${alarm}<small>${allowBreaksAtDots(details)}</small></li>`;
}

/** Without trusted peaks, as for a trace or a shared GPU, the chart has the dots and no roof. */
export function drawRoofline(result: Result): Content {
  const { arithmetic, peaks } = result.analysis;
  const reading = readRoofline(result.analysis);
  const operations = arithmetic.filter(
    (operation, rank) =>
      operation === reading?.operation || (rank < MOST_DOTS && operation.share >= SMALLEST_SHARE_DRAWN),
  );
  if (operations.length === 0) return false;
  const roofs = listRoofs(operations, peaks);
  const intensities = [...operations.map(computeIntensity), ...roofs.map(({ ridge }) => ridge)];
  const x = makeLogAxis(
    intensities.flatMap((intensity) => [intensity / MARGIN, intensity * MARGIN]),
    'FLOP per byte moved',
  );
  const series = buildRoofLines(roofs, peaks?.gbPerSecond ?? 0, x);
  const rates = operations.flatMap(({ tflops }) => [tflops / MARGIN, tflops]);
  const y = makeLogAxis([...rates, ...listYValues(series)], 'TFLOP/s');

  const hasRoof = roofs.length > 0;
  const title = addTraceScope(hasRoof ? 'Roofline' : 'Rates of the costliest arithmetic', result, 'one step');
  const lead = reading && describeRooflineReading(reading, operations.indexOf(reading.operation) + 1);
  const drawnShare = sum(operations, ({ share }) => share);
  const omissions = describeRooflineOmissions(drawnShare, sum(arithmetic, ({ share }) => share) - drawnShare);
  const key = markup`<p class="note">${PAGE_NOTES.rooflineAxes} ${hasRoof ? PAGE_NOTES.roofs : PAGE_NOTES.noRoofs}</p>
<ol class="marks">${operations.map(drawKeyEntry)}</ol>`;
  const marks = { drawing: drawDots(operations, roofs, x, y), key };
  return markup`<div class="roofline">${drawChart({ title, lead, x, y, series, marks, note: omissions })}</div>`;
}
