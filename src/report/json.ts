import { adviceOf } from '../measurement/analysis/cures';
import type { Diagnosis } from '../measurement/analysis/diagnosis';
import type { Finding } from '../measurement/analysis/findings/finding';
import { spreadOf } from '../measurement/analysis/statistics';
import type { Clock, Run } from '../measurement/run';
import type { Result, RunResult } from './report';
import { GAUGES, gaugeStatistics } from './telemetry';
import { verdictOf } from './verdict';

/** JSON.stringify leaves these as they are, and a terminal would act on them. */
const UNSAFE_IN_A_TERMINAL = /[\u007f-\u009f\u2028\u2029\p{Bidi_Control}]/gu;

function clockJson(clock: Clock): object {
  const { min, median, p95, max } = clock;
  return { min, median, p95, max, spread: spreadOf(clock) };
}

function findingJson({ code, cause, message, share, cure }: Finding): object {
  return { code, cause, message, share, cure: cure?.code };
}

function diagnosisJson({ doubts, waste, cures, ...rest }: Diagnosis): object {
  const [doubtCodes, wasteCodes] = [doubts, waste].map((findings) => findings.map((it) => it.code));
  return {
    ...rest,
    doubts: doubtCodes,
    waste: wasteCodes,
    cures: cures.map((it) => ({ ...it, advice: adviceOf(it) })),
  };
}

function telemetryJson(run: Run): object | undefined {
  const gauges = Object.fromEntries(GAUGES.map((gauge) => [gauge.key, gaugeStatistics(run, gauge)]));
  return run.telemetry && { readings: run.telemetry.atMs.length, ...gauges };
}

function runJson({ analysis: { run, ...judgements }, isBaseline, comparison }: RunResult): object {
  return {
    ...run,
    submitMs: clockJson(run.submitMs),
    eventMs: clockJson(run.eventMs),
    wallMs: clockJson(run.wallMs),
    gpuMs: run.gpuMs && clockJson(run.gpuMs),
    telemetry: telemetryJson(run),
    timeline: undefined,
    ...judgements,
    isBaseline,
    comparison,
  };
}

export function formatJson(results: Result[]): string {
  const entries = results.map((result) => ({
    kind: result.kind,
    file: result.file,
    entry: result.entry,
    ...(result.kind === 'run' ? runJson(result) : { profiled: true, ...result.analysis }),
    diagnosis: diagnosisJson(result.analysis.diagnosis),
    verdict: verdictOf(result).map(({ label, text }) => ({ label, text })),
    findings: result.analysis.findings.map(findingJson),
  }));
  return JSON.stringify({ version: 1, results: entries }, null, 2).replace(
    UNSAFE_IN_A_TERMINAL,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
