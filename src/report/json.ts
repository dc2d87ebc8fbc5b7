// What `report --json` prints. Scripts rely on each field, so each is named here and in docs/report.md.
import type { Breakdown } from '../analysis/breakdown';
import type { Diagnosis } from '../analysis/diagnosis';
import type { Finding } from '../analysis/findings';
import { isTimed } from '../analysis/trials';
import { describeUntimedReason } from '../words/report/trial-failures';
import { computeSpread, summarizeKnown } from '../recording/statistics';
import type { Total, WorkTotals } from '../analysis/work-totals';
import { measurementSchema } from '../recording/schema/measurement';
import { describeCureAdvice } from '../words/report/cures';
import { describeFindingWithAdvice } from '../words/report/findings';
import type { Clock, Run } from '../recording/run';
import type { Result, RunResult, TraceResult } from './report';
import { GAUGES } from './figure-tables';
import { describeResult } from '../words/report/verdict';

/** Control characters that JSON.stringify does not escape, and that a terminal would act on. */
const UNSAFE_IN_A_TERMINAL = /[\u007f-\u009f\u2028\u2029\p{Bidi_Control}]/gu;

/** A run repeats these from its file, whose format is public too. */
const FILE_FIELDS = measurementSchema.omit({ samples: true, timeline: true }).keyof().options;

const RATES = ['flops', 'bytes', 'tflops', 'gbPerSecond', 'ofLimit', 'bound'] as const;

type KeyOf<T> = T extends unknown ? keyof T & string : never;

function pick<T extends object>(from: T | undefined, ...keys: KeyOf<T>[]): object | undefined {
  return from && Object.fromEntries(keys.map((key) => [key, from[key]]));
}

const clockJson = (clock?: Clock) =>
  clock && { ...pick(clock, 'min', 'median', 'p95', 'max'), spread: computeSpread(clock) };

const totalJson = (total: Total) => pick(total, 'count', 'sumMs', 'bytes');

const breakdownJson = (breakdown?: Breakdown) =>
  breakdown && {
    ...pick(breakdown, 'totalMs', 'busyMs', 'idleMs', 'idleShare', 'graphMs'),
    cpu: pick(breakdown.cpu, 'launchMs', 'waitMs', 'otherMs'),
  };

function findingJson(finding: Finding): object {
  const { code, cause, share, cure } = finding;
  return { code, cause, message: describeFindingWithAdvice(finding), share, cure: cure?.code };
}

function diagnosisJson({ pace, doubts, waste, cures, line }: Diagnosis): object {
  return {
    pace,
    doubts: doubts.map((it) => it.code),
    waste: waste.map((it) => it.code),
    cures: cures.map((it) => ({
      ...pick(it, 'code', 'mostGain', 'restMs', 'needs'),
      advice: describeCureAdvice(it),
    })),
    line: pick(line, 'file', 'line', 'function', 'text', 'inside', 'share', 'why', 'waits'),
  };
}

function workJson(work: WorkTotals): object {
  return {
    kernels: totalJson(work.kernels),
    uploads: totalJson(work.uploads),
    readbacks: totalJson(work.readbacks),
    otherCopies: totalJson(work.otherCopies),
    fills: totalJson(work.fills),
    topKernels: work.topKernels.map((it) => pick(it, 'name', 'label', 'count', 'sumMs', 'share')),
  };
}

function telemetryJson({ telemetry }: Run): object | undefined {
  const gauges = Object.fromEntries(GAUGES.map(({ key }) => [key, summarizeKnown(telemetry?.[key])]));
  return telemetry && { readings: telemetry.atMs.length, ...gauges };
}

function runJson({ analysis, isBaseline, comparison }: RunResult): object {
  const { run } = analysis;
  return {
    ...pick(run, ...FILE_FIELDS, 'sampleCount'),
    submitMs: clockJson(run.submitMs),
    eventMs: clockJson(run.eventMs),
    wallMs: clockJson(run.wallMs),
    gpuMs: clockJson(run.gpuMs),
    telemetry: telemetryJson(run),
    ...pick(analysis, 'eventIsWork', 'timer'),
    lesson: pick(analysis.lesson, 'kind', 'cause', 'timersAgree'),
    slowTail: pick(analysis.slowTail, 'slowRuns', 'slowMs', 'meanMs', 'every', 'where'),
    throughput: pick(analysis.throughput, 'tflops', 'itemsPerSecond', 'callsPerSecond'),
    work: analysis.work && workJson(analysis.work),
    trials: analysis.trials?.map((it) => ({
      ...pick(it, 'cures', 'name', 'outcome'),
      reason: isTimed(it) ? undefined : describeUntimedReason(it),
      ...pick(it, 'isWinner', 'lines', 'setupSeconds', 'memoryMiB'),
      ...pick(it, 'speedup', 'interval', 'beforeMs', 'afterMs', 'output', 'error'),
    })),
    isBaseline,
    comparison: pick(comparison, 'speedup', 'interval', 'verdict', 'outcome', 'work', 'likeness', 'clock'),
  };
}

function traceJson({ analysis }: TraceResult): object {
  return {
    ...pick(analysis, 'device', 'spanMs', 'busyMs', 'idleShare', 'deepestQueue'),
    ...workJson(analysis.work),
    launchDelayMs: pick(analysis.launchDelayMs, 'min', 'median', 'p95', 'max'),
    step: { count: analysis.step.count, breakdown: breakdownJson(analysis.step.breakdown) },
  };
}

export function convertResultToJson(result: Result): object {
  const { diagnosis, findings, breakdown, operators, stepPhases, layers, limit } = result.analysis;
  return {
    ...pick(result, 'kind', 'file', 'entry'),
    ...(result.kind === 'run' ? runJson(result) : traceJson(result)),
    breakdown: breakdownJson(breakdown),
    operators: operators.map((it) =>
      pick(it, 'name', 'count', 'sumMs', 'share', 'operator', 'shapes', 'types', ...RATES),
    ),
    layers: layers.length > 0 ? layers.map((it) => pick(it, 'name', 'count', 'ms', 'share')) : undefined,
    limit: pick(limit, ...RATES),
    stepPhases: stepPhases?.map((it) => pick(it, 'name', 'sumMs', 'share')),
    diagnosis: diagnosisJson(diagnosis),
    verdict: describeResult(result).map((it) => pick(it, 'label', 'text')),
    findings: findings.map(findingJson),
  };
}

export function formatJson(results: Result[]): string {
  return JSON.stringify({ version: 1, results: results.map(convertResultToJson) }, null, 2).replace(
    UNSAFE_IN_A_TERMINAL,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
