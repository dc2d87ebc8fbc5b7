import type { Run } from '../recording/run';
import type { Breakdown } from './breakdown';
import { findClockBeyondWall, isGpuShared, hasMissedWork } from './clocks';
import { type Diagnosis, diagnose } from './diagnosis';
import { type Evidence, evidenceOf } from './evidence';
import type { Finding, FindingCode } from './findings';
import { type GpuShares, computeGpuShares } from './gpu-shares';
import {
  chooseCoveringClock,
  type ClockPattern,
  findClockPattern,
  type TimerVerdict,
  judgeUnsyncedTimer,
} from './clock-pattern';
import { type Bottleneck, findBottleneck } from './bottleneck';
import { isEventTimeAllWork, isMostlyLaunch, hasNoGpuWork, breakDownRun } from './run-breakdown';
import { type SlowTail, findSlowTail } from './slow-tail';
import { type Throughput, computeThroughput } from './throughput';
import { judgeTrials, type Trial } from './trials';
import { type WorkTotals, computeWorkTotals } from './work-totals';

/** With any of these findings, the event time is not a true measure of this call's work. */
const NOT_ONLY_WORK: FindingCode[] = ['missed-work', 'shared-gpu', 'profiled', 'output-differs'];

export interface Analysis extends GpuShares {
  run: Run;
  diagnosis: Diagnosis;
  lesson: ClockPattern;
  /** How a timer with no sync fares. */
  timer: TimerVerdict;
  findings: Finding[];
  throughput?: Throughput;
  breakdown?: Breakdown;
  /** Whether the event time may be called how long the GPU worked. */
  eventIsWork: boolean;
  slowTail?: SlowTail;
  /** The totals of the call that ran under the profiler. */
  work?: WorkTotals;
  /** The cures that `--tune` tried. */
  trials?: Trial[];
}

function lessonAndBreakdown(run: Run): Pick<Analysis, 'lesson' | 'breakdown'> {
  if (findClockBeyondWall(run)) return { lesson: { kind: 'inconsistent-clocks' } };
  if (hasMissedWork(run))
    return { lesson: { kind: 'missed-work' }, breakdown: breakDownRun(run, run.wallMs.median) };
  const breakdown = breakDownRun(run, run.eventMs.median);
  return { lesson: findClockPattern(run, breakdown), breakdown };
}

function paceOfRun(run: Run, lesson: ClockPattern, evidence?: Evidence): Bottleneck {
  if (evidence && hasNoGpuWork(run)) return 'no-gpu';
  if (lesson.kind === 'too-short' && isMostlyLaunch(run, evidence?.breakdown)) return 'launch';
  return evidence ? findBottleneck(evidence) : 'unknown';
}

export function analyzeRun(run: Run): Analysis {
  const { lesson, breakdown } = lessonAndBreakdown(run);
  const clock = chooseCoveringClock(run, lesson);
  // On a shared GPU, the measured peaks include the other process's time, and are too low.
  const peaks = isGpuShared(run) ? undefined : run.peaks;
  const evidence = breakdown && evidenceOf({ ...run, peaks }, breakdown, run.cpuLines?.usual);
  const pace = paceOfRun(run, lesson, evidence);
  const slowTail = lesson.kind === 'inconsistent-clocks' ? undefined : findSlowTail(run, clock);
  const trials = run.trials && judgeTrials(run.trials);
  const known = { pace, run, lesson, clock, slowTail, breakdown, evidence };
  const { findings, diagnosis } = diagnose(known, trials);
  const isOnlyWork = !findings.some(({ code }) => NOT_ONLY_WORK.includes(code));
  // The time of a graph belongs to the advice to use one.
  const graph = diagnosis.cures.find(({ code }) => code === 'cuda-graph' || code === 'static-cache');
  return {
    run,
    diagnosis,
    lesson,
    timer: judgeUnsyncedTimer(run.submitMs.median, clock.median),
    findings,
    throughput: computeThroughput(run, lesson),
    breakdown: breakdown && { ...breakdown, graphMs: graph?.restMs },
    eventIsWork: isOnlyWork && breakdown !== undefined && isEventTimeAllWork(run, breakdown),
    slowTail,
    work: run.timeline && computeWorkTotals(run.timeline.totals),
    ...computeGpuShares(evidence),
    trials,
  };
}
