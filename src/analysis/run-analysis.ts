// Analyzes a measurement. Start reading here: the steps are the breakdown of the call's time, the facts about the
// call, and the diagnosis that the rules draw from those facts.
import type { Clock, Run } from '../recording/run';
import { type Breakdown, isAlwaysBusy } from './breakdown';
import { collectRunFacts } from './call-facts';
import {
  chooseCoveringClock,
  type ClockPattern,
  findClockPattern,
  isInAgreement,
  judgeUnsyncedTimer,
  type TimerVerdict,
} from './clock-pattern';
import { findClockBeyondWall, hasMissedWork } from './clocks';
import { type CallAnalysis, diagnoseCall } from './diagnosis';
import { type FindingCode, hasFinding } from './findings';
import { breakDownRun, isEventTimeAllWork } from './run-breakdown';
import { findSlowRuns, type SlowTail } from './slow-tail';
import { computeThroughput, type Throughput } from './throughput';
import { judgeTrials, type Trial } from './trials';
import { computeWorkTotals, type WorkTotals } from './work-totals';

/** With any of these findings, the event time is not a true measure of this call's work. */
const EVENT_TIME_DOUBTS: FindingCode[] = ['missed-work', 'shared-gpu', 'profiled', 'output-differs'];

/** All that is judged of one measurement. */
export interface Analysis extends CallAnalysis {
  run: Run;
  /** What the three clocks show together. The field has the name under which `report --json` prints it. */
  lesson: ClockPattern;
  /** The clock that covers all of the work: a script's free pace, the events or, if they missed some, the wall clock. */
  clock: Clock;
  /** How a timer with no sync fares. */
  timer: TimerVerdict;
  /** Whether a timer with a sync reads about the same as the events. */
  eventsMatchWall: boolean;
  throughput?: Throughput;
  /** Absent where the file holds only clocks, or where they contradict each other. */
  breakdown?: Breakdown;
  /** Whether the GPU's own work fills nearly all of the event time. */
  eventIsWork: boolean;
  /** Like `eventIsWork`, but with no idle time left to print, so that one figure can stand for both times. */
  isAllGpuWork: boolean;
  slowTail?: SlowTail;
  /** A script's slow steps, such as those with validation, where they are too few to be a `slowTail`. */
  slowSteps?: SlowTail;
  /** The totals of the call that ran under the profiler. */
  work?: WorkTotals;
  /** The cures that `--tune` tried. */
  trials?: Trial[];
}

function readClocks(run: Run): { pattern: ClockPattern; breakdown?: Breakdown } {
  if (findClockBeyondWall(run)) return { pattern: { kind: 'inconsistent-clocks' } };
  const missedWork: ClockPattern | undefined = hasMissedWork(run) ? { kind: 'missed-work' } : undefined;
  const breakdown = breakDownRun(run, chooseCoveringClock(run, missedWork).median);
  return { pattern: missedWork ?? findClockPattern(run, breakdown), breakdown };
}

export function analyzeRun(run: Run): Analysis {
  const { pattern, breakdown } = readClocks(run);
  const facts = collectRunFacts(run, pattern, breakdown);
  const trials = run.trials && judgeTrials(run.trials);
  const callAnalysis = diagnoseCall(facts, trials);

  const clock = chooseCoveringClock(run, pattern);
  const isEventTimeTrue = !hasFinding(callAnalysis, ...EVENT_TIME_DOUBTS);
  const eventIsWork = isEventTimeTrue && breakdown !== undefined && isEventTimeAllWork(run, breakdown);
  // The time as a CUDA graph is given only together with the advice to use one.
  const graphCure = callAnalysis.diagnosis.cures.find(
    ({ code }) => code === 'cuda-graph' || code === 'static-cache',
  );
  return {
    ...callAnalysis,
    run,
    lesson: pattern,
    clock,
    timer: judgeUnsyncedTimer(run.submitMs.median, clock.median),
    eventsMatchWall: isInAgreement(run.wallMs.median, run.eventMs.median),
    throughput: computeThroughput(run, pattern),
    breakdown: breakdown && { ...breakdown, graphMs: graphCure?.restMs },
    eventIsWork,
    isAllGpuWork: eventIsWork && isAlwaysBusy(breakdown),
    slowTail: facts.slowTail,
    slowSteps: run.script && !facts.slowTail ? findSlowRuns(run, clock) : undefined,
    work: run.timeline && computeWorkTotals(run.timeline.totals),
    trials,
  };
}

/** Whether --tune could be run on this call, and has not been. */
export function canBeTuned({ run, trials }: Analysis): boolean {
  // The second half of a pair may itself be the winner of --tune, since only the first half holds the trials.
  return run.source === 'torch' && !run.script && !trials && run.pair?.side !== 'after';
}
