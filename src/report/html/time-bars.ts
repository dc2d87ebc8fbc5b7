// Draws where the time of a run or a trace goes, as groups of bars: by phase, layer, operator and kernel.
import { sum } from 'd3-array';
import { isCpuFreeForRest } from '../../analysis/breakdown';
import type { GpuShares } from '../../analysis/gpu-shares';
import type { Rates } from '../../analysis/roofline';
import { mapDefined } from '../../common/map-defined';
import { PALETTE } from '../../common/palette';
import { describeCostliestPart, describeOwnTime } from '../../words/report/page';
import { BOUND_NAMES, type CallNoun, chooseCallNoun, joinDetails } from '../../words/report/phrases';
import {
  formatAmount,
  formatBandwidth,
  formatCountedNoun,
  formatPrecisePercent,
  formatTflops,
} from '../../words/report/quantities';
import { addTraceScope, skipSharedStart } from '../names';
import type { Result } from '../result';
import { COPY_KINDS, CPU_PARTS, listKernelRows } from '../work-rows';
import { type Bar, drawBars } from './bars';
import { type Content, markup } from './markup';
import { drawRoofline } from './roofline';

const MOST_OPERATORS = 5;
const MOST_LAYERS = 6;
/** A smaller remainder is only an error of rounding. */
const LEAST_REST_SHARE = 1e-6;
const CPU_COLOURS = { launchMs: PALETTE.cpu, waitMs: PALETTE.timer, otherMs: PALETTE.accent };
const KERNELS = { key: 'kernels', label: 'Kernels', detail: 'compute' } as const;

function formatRates({ tflops, gbPerSecond, bound }: Partial<Rates>): string {
  return joinDetails(
    mapDefined(tflops, formatTflops),
    mapDefined(gbPerSecond, formatBandwidth),
    bound && `bound by ${BOUND_NAMES[bound]}`,
  );
}

function listBreakdownBars(result: Result): Bar[] {
  const { breakdown } = result.kind === 'trace' ? result.analysis.step : result.analysis;
  if (!breakdown) return [];
  const cpuBars = CPU_PARTS.map((part) => ({
    ...part,
    ms: breakdown.cpu?.[part.key] ?? 0,
    colour: CPU_COLOURS[part.key],
  }));
  const freeMs = breakdown.totalMs - sum(cpuBars, ({ ms }) => ms);
  const free = { label: 'CPU free', detail: 'while the GPU finishes', ms: freeMs, colour: PALETTE.faint };
  return [
    { label: 'GPU busy', ms: breakdown.busyMs },
    { label: 'GPU idle', detail: 'no work on any stream', ms: breakdown.idleMs, colour: PALETTE.faint },
    ...cpuBars.filter(({ ms }) => ms > 0),
    ...(isCpuFreeForRest(breakdown) ? [free] : []),
  ];
}

function listPhaseBars({ stepPhases = [] }: GpuShares): Bar[] {
  return stepPhases.map(({ name, sumMs, share }) => ({
    label: name,
    detail: formatPrecisePercent(share),
    ms: sumMs,
    colour: PALETTE.accent,
  }));
}

/** Makes the bar that brings a list up to its whole, or none if nothing is left. */
function listRestBar(label: string, share: number, wholeMs: number): Bar[] {
  const bar = { label, detail: formatPrecisePercent(share), ms: share * wholeMs, colour: PALETTE.faint };
  return share > LEAST_REST_SHARE ? [bar] : [];
}

const sumShares = (parts: { share: number }[]) => sum(parts, ({ share }) => share);

function listLayerBars({ layers }: GpuShares): Bar[] {
  if (!layers[0]) return [];
  const bars = layers.slice(0, MOST_LAYERS).map(({ name, count, ms, share, isOwnTime }): Bar => {
    const innerShare = sumShares(layers.filter((layer) => layer.name.startsWith(`${name}.`)));
    return {
      label: isOwnTime ? `${name} itself` : name,
      detail: joinDetails(formatPrecisePercent(share), count > 1 && `${formatAmount(count)} of them`),
      ms,
      colour: PALETTE.queue,
      aside: isOwnTime ? { text: describeOwnTime(share + innerShare) } : undefined,
    };
  });
  const others = layers.slice(MOST_LAYERS);
  const wholeMs = layers[0].ms / layers[0].share;
  return [
    ...bars,
    ...listRestBar(formatCountedNoun(others.length, 'other layer'), sumShares(others), wholeMs),
    ...listRestBar('Outside any layer', 1 - sumShares(layers), wholeMs),
  ];
}

function listOperatorBars(shares: GpuShares): Bar[] {
  // If a file names no operators, these bars would only repeat its kernels.
  if (!shares.operators.some(({ operator }) => operator)) return [];
  const bars = shares.operators.slice(0, MOST_OPERATORS).map((category) => {
    const { name, count, sumMs, share } = category;
    // With the card's peaks, the rates stand beside the bars of the limit instead.
    const rates = !shares.peaks && formatRates(category);
    const costliestPart = describeCostliestPart(category, shares);
    return {
      label: name,
      detail: joinDetails(formatPrecisePercent(share), `${formatAmount(count)}×`, rates),
      ms: sumMs,
      aside: costliestPart ? { text: costliestPart } : undefined,
    };
  });
  const others = shares.operators.slice(MOST_OPERATORS);
  const wholeMs = sum(shares.operators, ({ sumMs }) => sumMs);
  return [...bars, ...listRestBar(formatCountedNoun(others.length, 'other'), sumShares(others), wholeMs)];
}

function makeLimitBar(label: string, work: Partial<Rates> & { share?: number }): Bar {
  const { share = 0, ofLimit } = work;
  return {
    label,
    detail: joinDetails(share > 0 && `${formatPrecisePercent(share)} of the GPU's work`, formatRates(work)),
    ms: 0,
    figure: { text: mapDefined(ofLimit, formatPrecisePercent) ?? 'unknown', share: ofLimit ?? 0 },
    colour: ofLimit === undefined ? PALETTE.faint : PALETTE.cpu,
  };
}

function listLimitBars({ peaks, limit, operators }: GpuShares, call: CallNoun): Bar[] {
  if (!peaks || operators.length === 0) return [];
  return [
    makeLimitBar(`The whole ${call}, idle time included`, limit ?? {}),
    ...operators.slice(0, MOST_OPERATORS).map((category) => makeLimitBar(category.name, category)),
  ];
}

/** Sets the kernels beside the copies. If there are no copies, there is nothing to compare. */
function listWorkKindBars({ analysis: { work } }: Result): Bar[] {
  if (!work || COPY_KINDS.every(({ key }) => work[key].count === 0)) return [];
  return [KERNELS, ...COPY_KINDS]
    .filter(({ key }) => work[key].count > 0)
    .map((kind) => ({ ...kind, ms: work[kind.key].sumMs }));
}

function listKernelBars(result: Result): Bar[] {
  const rows = listKernelRows(result);
  const names = rows.map(({ name }) => name);
  return rows.map(({ label, name, count, sumMs, share }) => ({
    label,
    detail: joinDetails(formatPrecisePercent(share), `${formatAmount(count)}×`),
    ms: sumMs,
    longName: name ? { whole: name, telling: skipSharedStart(name, names) } : undefined,
    colour: name ? PALETTE.gpu : PALETTE.faint,
  }));
}

export function drawTimeBars(result: Result): Content {
  const { analysis } = result;
  const drawGroup = (title: string, scope: 'one step' | 'the whole trace', bars: Bar[]) =>
    bars.length > 0 && markup`<div><h3>${addTraceScope(title, result, scope)}</h3>${drawBars(bars)}</div>`;
  return [
    drawGroup('Where the time goes', 'one step', listBreakdownBars(result)),
    drawGroup("The GPU's time by phase", 'one step', listPhaseBars(analysis)),
    drawGroup('Costliest layers', 'one step', listLayerBars(analysis)),
    drawGroup('Costliest operators', 'one step', listOperatorBars(analysis)),
    drawGroup("Share of the card's limit", 'one step', listLimitBars(analysis, chooseCallNoun(analysis))),
    drawRoofline(result),
    drawGroup("The GPU's work under the profiler", 'the whole trace', listWorkKindBars(result)),
    drawGroup('Costliest kernels', 'the whole trace', listKernelBars(result)),
  ];
}
