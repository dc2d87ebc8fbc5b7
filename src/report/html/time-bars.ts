import { mapDefined } from '../../common/map-defined';
import { PALETTE } from '../../common/palette';
import type { Breakdown } from '../../analysis/breakdown';
import type { GpuShares, OperatorShare } from '../../analysis/gpu-shares';
import type { Rates } from '../../analysis/roofline';
import { formatAmount, formatPreciseDuration, formatPrecisePercent } from '../../words/report/quantities';
import type { Result } from '../report';
import { formatOperatorInputs } from '../../words/report/phrases';
import { COPY_KINDS, CPU_PARTS, listKernelRows, formatRates, addTraceScope } from '../work-tables';
import { type Bar, drawBars } from './bars';
import { type Content, markup } from './markup';
import { drawRoofline } from './roofline';

const OPERATORS_SHOWN = 5;
const LAYERS_SHOWN = 6;
const CPU_COLOURS = { launchMs: PALETTE.cpu, waitMs: PALETTE.timer, otherMs: PALETTE.accent };

function section(title: string, bars: Bar[]): Content {
  return bars.length > 0 && markup`<div><h3>${title}</h3>${drawBars(bars)}</div>`;
}

function breakdownBars({ busyMs, idleMs, cpu }: Breakdown): Bar[] {
  const cpuBars = CPU_PARTS.map((it) => ({ ...it, ms: cpu?.[it.key] ?? 0, colour: CPU_COLOURS[it.key] }));
  return [
    { label: 'GPU busy', ms: busyMs },
    { label: 'GPU idle', detail: 'no work on any stream', ms: idleMs, colour: PALETTE.faint },
    ...cpuBars.filter((it) => it.ms > 0),
  ];
}

/** Nothing where all the work is kernels. */
function workBars({ analysis: { work } }: Result): Bar[] {
  if (!work || COPY_KINDS.every(({ key }) => work[key].count === 0)) return [];
  return [{ key: 'kernels', label: 'Kernels', detail: 'compute' } as const, ...COPY_KINDS]
    .filter(({ key }) => work[key].count > 0)
    .map((kind) => ({ ...kind, ms: work[kind.key].sumMs }));
}

function barOf(label: string, part: { sumMs: number; share: number }, ...details: unknown[]): Bar {
  return {
    label,
    detail: [formatPrecisePercent(part.share), ...details].filter(Boolean).join(' · '),
    ms: part.sumMs,
  };
}

/** A bar's time is that of a whole sort of work, so a shape stands under it with a time of its own. */
function operatorBar(sort: OperatorShare, { arithmetic, peaks }: GpuShares): Bar {
  const top = arithmetic.find(({ name }) => name === sort.name);
  const part =
    top &&
    `Of that, ${formatPreciseDuration(top.ms)} is ${String(top.rows[0].operator)} on ${formatOperatorInputs(top.rows[0])}`;
  const text = part ?? (sort.operator && `The costliest part is ${sort.operator}`);
  return {
    ...barOf(sort.name, sort, `${formatAmount(sort.count)}×`, !peaks && formatRates(sort)),
    aside: text ? { text } : undefined,
  };
}

function limitBar(label: string, part: Partial<Rates> & { share?: number }): Bar {
  const { share, ofLimit } = part;
  const details = [share && `${formatPrecisePercent(share)} of the GPU's work`, formatRates(part)];
  return {
    label,
    detail: details.filter(Boolean).join(' · '),
    ms: 0,
    figure: { text: mapDefined(ofLimit, formatPrecisePercent) ?? 'unknown', share: ofLimit ?? 0 },
    colour: ofLimit === undefined ? PALETTE.faint : PALETTE.cpu,
  };
}

function limitBars({ analysis: { peaks, limit, operators } }: Result): Bar[] {
  if (!peaks || operators.length === 0) return [];
  const sorts = operators.slice(0, OPERATORS_SHOWN).map((it) => limitBar(it.name, it));
  return [limitBar('The whole call, idle time included', limit ?? {}), ...sorts];
}

/** Where the time goes, for a measurement and for a trace. */
export function drawTimeBars(result: Result): Content {
  const { operators, layers, stepPhases = [] } = result.analysis;
  const { breakdown } = result.kind === 'trace' ? result.analysis.step : result.analysis;
  const phases = stepPhases.map((it) => ({ ...barOf(it.name, it), colour: PALETTE.accent }));
  // Where a file names no operators, these would only repeat its kernels.
  const named = operators.some((it) => it.operator) ? operators.slice(0, OPERATORS_SHOWN) : [];
  const sorts = named.map((it) => operatorBar(it, result.analysis));
  const parts = layers.slice(0, LAYERS_SHOWN).map(({ name, count, ms, share }) => ({
    ...barOf(name, { sumMs: ms, share }, count > 1 && `${formatAmount(count)} of them`),
    colour: PALETTE.queue,
  }));
  const kernels = listKernelRows(result).map((it) => ({
    ...barOf(it.label, it, `${formatAmount(it.count)}×`),
    fullName: it.name,
    colour: it.name ? PALETTE.gpu : PALETTE.faint,
  }));
  const ofStep = (title: string) => addTraceScope(title, result, 'one step');
  const ofAll = (title: string) => addTraceScope(title, result, 'the whole trace');
  return [
    section(ofStep('Where the time goes'), breakdown ? breakdownBars(breakdown) : []),
    section(ofStep("The GPU's time by phase"), phases),
    section(ofStep('Costliest layers'), parts),
    section(ofStep('Costliest operators'), sorts),
    section(ofStep("Share of the card's limit"), limitBars(result)),
    drawRoofline(result.analysis, ofStep),
    section(ofAll("The GPU's work under the profiler"), workBars(result)),
    section(ofAll('Costliest kernels'), kernels),
  ];
}
