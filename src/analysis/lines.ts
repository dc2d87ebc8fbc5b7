// Scales what the user's lines did in the traced call to a timed call, so that they add up to its figures.
import { greatest, groups, pairs, sum } from 'd3-array';
import { isSameLine } from '../recording/read-lines';
import { getCpuMs, type Run } from '../recording/run';
import type { LineTotals, SavedLine, SyncSite, TracedCall } from '../recording/schema/lines';
import { countEvents, type OperatorTotal, US_PER_MS } from '../recording/timeline';
import type { Breakdown } from './breakdown';

/** The costs of some lines in a timed call. A file with no profiled call has only those of the CPU. */
export interface LineCost extends LineTotals {
  /** Their share of the CPU's time. */
  cpuShare: number;
  /** Their share of the GPU's work. */
  gpuShare?: number;
}

export interface LineFacts extends LineCost, Omit<SavedLine, 'callers' | 'loops'> {
  /** The line's index in the file, by which operators and findings refer to it. */
  id: number;
  /** The part of `cpuMs` in which it waits for the GPU. */
  waitMs: number;
  /** Its share of all the call's kernels. */
  kernelShare?: number;
  /** The operator that takes most of its time on the GPU, if one does. */
  operator?: OperatorTotal;
}

export interface CallLine extends LineFacts {
  /** The lines that led to this one, the innermost first. */
  callers: LineFacts[];
  /** The loops around it and around its callers, the innermost first. */
  loops: LineFacts[];
}

/** A stretch of the timeline's call in which mostly one line runs. It has no `line` if that is not listed. */
export interface LineSpan {
  startUs: number;
  durationUs: number;
  line?: CallLine;
}

export interface CallLines {
  lines: CallLine[];
  /** All that `lines` leave out. */
  restOfLines?: LineCost;
  lineSpans: LineSpan[];
}

/** The factors that turn the times of the traced call into those of a timed one. */
interface Scales {
  cpu: number;
  gpu: number;
}

export const sumTracedCall = ({ lines, rest }: TracedCall, field: keyof LineTotals): number =>
  sum([...lines, rest], (totals) => totals[field]);

function scaleCost<Totals extends LineTotals>(
  totals: Totals,
  call: TracedCall,
  scales: Scales,
): Totals & LineCost {
  const { cpuMs, otherMs, cpuTensorMs, gpuMs } = totals;
  return {
    ...totals,
    cpuMs: cpuMs * scales.cpu,
    otherMs: otherMs && otherMs * scales.cpu,
    cpuTensorMs: cpuTensorMs && cpuTensorMs * scales.cpu,
    gpuMs: gpuMs && gpuMs * scales.gpu,
    cpuShare: cpuMs / sumTracedCall(call, 'cpuMs') || 0,
    gpuShare: gpuMs && gpuMs / sumTracedCall(call, 'gpuMs'),
  };
}

function findMajorOperator(rows: OperatorTotal[], lineGpuMs = Infinity): OperatorTotal | undefined {
  const sumUs = (group: OperatorTotal[]) => sum(group, (row) => row.sumUs);
  const byOperator = groups(rows, (row) => `${String(row.operator)} ${JSON.stringify(row.shapes)}`);
  const costliest = greatest(byOperator, ([, group]) => sumUs(group))?.[1] ?? [];
  return sumUs(costliest) / US_PER_MS > lineGpuMs / 2 ? costliest[0] : undefined;
}

function buildLines(
  call: TracedCall,
  scales: Scales,
  syncs: SyncSite[],
  operators: OperatorTotal[],
): CallLine[] {
  const facts = call.lines.map((line, id): LineFacts => {
    const sites = syncs.filter((site) => isSameLine(site, line));
    return {
      ...scaleCost(line, call, scales),
      id,
      // The profiler cannot see which line of compiled code waits, and older files have no count of their own.
      waits: sites.length > 0 ? Math.max(line.waits ?? 0, countEvents(sites)) : line.waits,
      waitMs: sum(sites, (site) => site.waitMs),
      kernelShare: line.kernels && line.kernels / sumTracedCall(call, 'kernels'),
      operator: findMajorOperator(
        operators.filter((row) => row.line === id),
        line.gpuMs,
      ),
    };
  });
  const pick = (ids: number[] = []) => ids.flatMap((id) => facts[id] ?? []);
  return facts.map((line) => {
    const { callers, loops } = call.lines[line.id] ?? {};
    return { ...line, callers: pick(callers), loops: pick(loops) };
  });
}

/** The lines of a usual call, in the order of their ids. `syncs` must hold the waits of a timed call. */
export function listUsualLines(run: Run, syncs: SyncSite[], breakdown?: Breakdown): CallLines {
  const { lineCosts: { usual, order = [] } = {}, timeline } = run;
  if (!usual?.lines.length) return { lines: [], lineSpans: [] };
  const scales = {
    cpu: getCpuMs(run) / sumTracedCall(usual, 'cpuMs') || 0,
    gpu: breakdown && timeline?.busyUs ? (breakdown.busyMs * US_PER_MS) / timeline.busyUs : 1,
  };
  const lines = buildLines(usual, scales, syncs, timeline?.operators ?? []);
  const end = { atUs: timeline?.calls[0]?.returnUs ?? 0, line: undefined };
  return {
    lines,
    restOfLines: scaleCost(usual.rest, usual, scales),
    lineSpans: pairs([...order, end], ({ atUs, line = -1 }, next) => ({
      startUs: atUs,
      durationUs: Math.max(0, next.atUs - atUs),
      line: lines[line],
    })),
  };
}

/** The lines of one slow call, as they were traced. */
export function listSlowLines({ lineCosts }: Run): CallLine[] {
  return lineCosts?.slow ? buildLines(lineCosts.slow, { cpu: 1, gpu: 1 }, [], []) : [];
}

/** The loops that indent a line in its source. Those around its callers do not. */
export function listOwnLoops({ file, function: name, line, loops }: CallLine): LineFacts[] {
  return loops.filter((loop) => loop.file === file && loop.function === name && loop.line < line);
}

/** The id of the line that launches most of this work. */
export function findLaunchingLine(rows: OperatorTotal[]): number | undefined {
  const rowsByLine = groups(rows, (row) => row.line);
  return greatest(rowsByLine, ([, group]) => sum(group, (row) => row.sumUs))?.[0];
}
