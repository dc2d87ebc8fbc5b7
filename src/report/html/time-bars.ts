import type { Breakdown } from '../../measurement/analysis/breakdown';
import { amount, percent, WORK_NAMES } from '../quantities';
import type { Result } from '../report';
import { inputsOf } from '../time-words';
import { kernelRows, workOf } from '../work-tables';
import { type Bar, drawBars } from './bars';
import { type Content, markup } from './markup';
import { COLOURS } from './style';

const OPERATORS_SHOWN = 5;

function section(title: string, bars: Bar[]): Content {
  return bars.length > 0 && markup`<div><h3>${title}</h3>${drawBars(bars)}</div>`;
}

function breakdownBars({ busyMs, idleMs, cpu }: Breakdown): Bar[] {
  const cpuBars = cpu && [
    { label: 'CPU launching', ms: cpu.launchMs, colour: COLOURS.cpu },
    { label: 'CPU waiting', detail: 'for the GPU, inside the call', ms: cpu.waitMs, colour: COLOURS.yellow },
    { label: 'CPU, other work', ms: cpu.otherMs, colour: COLOURS.accent },
  ];
  return [
    { label: 'GPU busy', ms: busyMs, colour: COLOURS.gpu },
    { label: 'GPU idle', detail: 'no work on any stream', ms: idleMs, colour: COLOURS.faint },
    ...(cpuBars ?? []).filter((it) => it.ms > 0),
  ];
}

function workBars(result: Result): Bar[] {
  const work = workOf(result);
  if (!work) return [];
  const bars = [
    { label: WORK_NAMES.kernel, detail: 'compute', total: work.kernels },
    { label: WORK_NAMES.upload, detail: 'host to GPU', total: work.uploads },
    { label: WORK_NAMES.readback, detail: 'GPU to host', total: work.readbacks },
    { label: WORK_NAMES.copy, detail: 'within or between GPUs', total: work.otherCopies },
    { label: WORK_NAMES.fill, total: work.fills },
  ].flatMap(({ total, ...words }) =>
    total.count > 0 ? { ...words, ms: total.sumMs, colour: COLOURS.gpu } : [],
  );
  return bars.length === 1 && work.kernels.count > 0 ? [] : bars;
}

/** Where the time goes, for a measurement and for a trace. */
export function drawTimeBars(result: Result): Content {
  const { breakdown, operators, stepPhases = [] } = result.analysis;
  const phases = stepPhases.map(({ name, sumMs, share }) => ({
    label: name,
    detail: percent(share),
    ms: sumMs,
    colour: COLOURS.accent,
  }));
  // Where a file names no operators, these would only repeat its kernels.
  const named = operators.some((it) => it.operator) ? operators.slice(0, OPERATORS_SHOWN) : [];
  const sorts = named.map((it) => ({
    label: it.name,
    detail: [percent(it.share), it.operator, inputsOf(it)].filter(Boolean).join(' · '),
    ms: it.sumMs,
    colour: COLOURS.gpu,
  }));
  const kernels = kernelRows(result).map(({ label, symbol, count, sumMs, share }) => ({
    label,
    detail: `${percent(share)} · ${amount(count)}×`,
    fullName: symbol,
    ms: sumMs,
    colour: symbol ? COLOURS.gpu : COLOURS.faint,
  }));
  return [
    section('Where the time goes', breakdown ? breakdownBars(breakdown) : []),
    section("The GPU's work, under the profiler", workBars(result)),
    section('The phases of a step, on the GPU', phases),
    section('Costliest operators', sorts),
    section('Costliest kernels', kernels),
  ];
}
