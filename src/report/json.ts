// What `report --json` prints. Scripts rely on every field, so the fields of the analysis are picked by name,
// and a test holds them equal to the list in docs/report.md. A run's recorded fields follow the file's
// schema.
import type { Breakdown } from '../analysis/breakdown';
import type { Diagnosis } from '../analysis/diagnosis';
import type { Finding } from '../analysis/findings';
import type { CallLine } from '../analysis/lines';
import { isTimed, type Trial } from '../analysis/trials';
import { describeUntimedReason } from '../words/report/trial-failures';
import { computeSpread, summarizeKnown } from '../recording/statistics';
import type { Total, WorkTotals } from '../analysis/work-totals';
import { measurementSchema } from '../recording/schema/measurement';
import { describeCureAdvice } from '../words/report/cures';
import { describeFindingWithAdvice } from '../words/report/findings';
import { type CallNoun, chooseCallNoun } from '../words/report/phrases';
import type { Clock, Run } from '../recording/run';
import { CLOCK_KEYS, GAUGE_KEYS } from './recorded-fields';
import type { Result, RunResult, TraceResult } from './result';
import { describeResult } from './sections';

/** JSON.stringify does not escape these control characters, and a terminal would act on them. */
const UNSAFE_IN_A_TERMINAL = /[\u007f-\u009f\u2028\u2029\p{Bidi_Control}]/gu;

/** A run repeats every field of its file's schema, including any new one, except for the three bulky ones. */
const FILE_FIELDS = measurementSchema
  .omit({ samples: true, timeline: true, lineCosts: true })
  .keyof().options;

const RATE_FIELDS = ['flops', 'bytes', 'tflops', 'gbPerSecond', 'ofLimit', 'bound'] as const;

/** The keys of any member of a union. Plain `keyof` gives only those that all the members have. */
type AnyKey<T> = T extends unknown ? keyof T & string : never;

/** Copies the named fields of an object, if there is one. */
function pick<T extends object>(from: T | undefined, ...keys: AnyKey<T>[]): object | undefined {
  return from && Object.fromEntries(keys.map((key) => [key, from[key]]));
}

const convertClock = (clock?: Clock) =>
  clock && { ...pick(clock, 'min', 'median', 'p95', 'max'), spread: computeSpread(clock) };

const convertTotal = (total: Total) => pick(total, 'count', 'sumMs', 'bytes');

const convertBreakdown = (breakdown?: Breakdown) =>
  breakdown && {
    ...pick(breakdown, 'totalMs', 'busyMs', 'idleMs', 'idleShare', 'graphMs'),
    cpu: pick(breakdown.cpu, 'launchMs', 'waitMs', 'otherMs'),
  };

function convertFinding(finding: Finding, call: CallNoun): object {
  const { code, cause, share, cure } = finding;
  return { code, cause, message: describeFindingWithAdvice(finding, call), share, cure: cure?.code };
}

function convertLine(line: CallLine): object {
  return {
    ...pick(line, 'file', 'line', 'function', 'text', 'runs', 'cpuMs', 'gpuMs', 'kernels'),
    ...pick(line, 'waits', 'uploads', 'readbacks', 'cpuTensorMs', 'model'),
    loops:
      line.loops.length > 0
        ? line.loops.map((loop) => pick(loop, 'file', 'line', 'text', 'runs'))
        : undefined,
  };
}

function convertDiagnosis({ pace, doubts, waste, cures, line }: Diagnosis, call: CallNoun): object {
  return {
    pace,
    doubts: doubts.map((it) => it.code),
    waste: waste.map((it) => it.code),
    cures: cures.map((cure) => ({
      ...pick(cure, 'code', 'mostGain', 'restMs', 'needs'),
      advice: describeCureAdvice(cure, call),
    })),
    line: line && { ...convertLine(line), ...pick(line, 'inside', 'share', 'why', 'isCause') },
  };
}

function convertWork(work: WorkTotals): object {
  return {
    kernels: convertTotal(work.kernels),
    uploads: convertTotal(work.uploads),
    readbacks: convertTotal(work.readbacks),
    otherCopies: convertTotal(work.otherCopies),
    fills: convertTotal(work.fills),
    topKernels: work.topKernels.map((it) => pick(it, 'name', 'label', 'count', 'sumMs', 'share')),
  };
}

function convertTelemetry({ telemetry }: Run): object | undefined {
  const gauges = Object.fromEntries(GAUGE_KEYS.map((key) => [key, summarizeKnown(telemetry?.[key])]));
  return telemetry && { readings: telemetry.atMs.length, ...gauges };
}

function convertTrial(trial: Trial): object {
  return {
    ...pick(trial, 'cures', 'name', 'outcome'),
    reason: isTimed(trial) ? undefined : describeUntimedReason(trial),
    ...pick(trial, 'isWinner', 'lines', 'setupSeconds', 'memoryMiB'),
    ...pick(trial, 'speedup', 'interval', 'beforeMs', 'afterMs', 'output', 'error'),
  };
}

function convertRun({ analysis, isBaseline, comparison }: RunResult): object {
  const { run } = analysis;
  return {
    ...pick(run, ...FILE_FIELDS, 'sampleCount'),
    ...Object.fromEntries(CLOCK_KEYS.map((key) => [key, convertClock(run[key])])),
    telemetry: convertTelemetry(run),
    lines: analysis.restOfLines && analysis.lines.map(convertLine),
    restOfLines: pick(
      analysis.restOfLines,
      'cpuMs',
      'gpuMs',
      'kernels',
      'waits',
      'uploads',
      'readbacks',
      'cpuTensorMs',
    ),
    ...pick(analysis, 'eventIsWork', 'timer'),
    lesson: pick(analysis.lesson, 'kind', 'cause', 'timersAgree'),
    slowTail: pick(analysis.slowTail, 'slowRuns', 'slowMs', 'meanMs', 'every', 'where'),
    slowSteps: pick(analysis.slowSteps, 'slowRuns', 'slowMs', 'meanMs', 'every'),
    throughput: pick(analysis.throughput, 'tflops', 'itemsPerSecond', 'callsPerSecond'),
    work: analysis.work && convertWork(analysis.work),
    trials: analysis.trials?.map(convertTrial),
    isBaseline,
    comparison: pick(comparison, 'speedup', 'interval', 'verdict', 'outcome', 'work', 'likeness', 'clock'),
  };
}

function convertTrace({ analysis }: TraceResult): object {
  return {
    ...pick(analysis, 'device', 'spanMs', 'busyMs', 'idleShare', 'deepestQueue'),
    ...convertWork(analysis.work),
    launchDelayMs: pick(analysis.launchDelayMs, 'min', 'median', 'p95', 'max'),
    step: { count: analysis.step.count, breakdown: convertBreakdown(analysis.step.breakdown) },
  };
}

export function convertResultToJson(result: Result): object {
  const { diagnosis, findings, breakdown, operators, stepPhases, layers, limit } = result.analysis;
  const call = chooseCallNoun(result.analysis);
  return {
    ...pick(result, 'kind', 'file', 'entry'),
    ...(result.kind === 'run' ? convertRun(result) : convertTrace(result)),
    breakdown: convertBreakdown(breakdown),
    operators: operators.map((operator) =>
      pick(operator, 'name', 'count', 'sumMs', 'share', 'operator', 'shapes', 'types', ...RATE_FIELDS),
    ),
    layers: layers.length > 0 ? layers.map((it) => pick(it, 'name', 'count', 'ms', 'share')) : undefined,
    limit: pick(limit, ...RATE_FIELDS),
    stepPhases: stepPhases?.map((it) => pick(it, 'name', 'sumMs', 'share')),
    diagnosis: convertDiagnosis(diagnosis, call),
    verdict: describeResult(result).map((it) => pick(it, 'label', 'text')),
    findings: findings.map((finding) => convertFinding(finding, call)),
  };
}

const escapeAsUnicode = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function formatJson(results: Result[]): string {
  const json = JSON.stringify({ version: 1, results: results.map(convertResultToJson) }, null, 2);
  return json.replace(UNSAFE_IN_A_TERMINAL, escapeAsUnicode);
}
