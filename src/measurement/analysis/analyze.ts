import type { Run } from '../run';
import type { Breakdown } from './breakdown';
import { clockBeyondWall, missesWork } from './clocks';
import { clockFindings } from './findings/clocks';
import { conditionFindings } from './findings/conditions';
import type { Finding, FindingCode } from './findings/finding';
import { NO_GPU_WORK, resultFindings } from './findings/result';
import { seriesFindings, slowTailFinding } from './findings/series';
import { waitingFindings } from './findings/waiting';
import { coveringClock, type Lesson, lessonOf } from './lesson';
import { fillsEventTime, ranNothing, runBreakdown } from './run-breakdown';
import { type SlowTail, slowTailOf } from './slow-tail';
import { type Throughput, throughputOf } from './throughput';
import { judgeTrials, type Trial } from './trials';
import { type WorkTotals, workTotalsOf } from './work-totals';

export type { Finding };

/** With these, the time between the events holds something else than this call's true work. */
const NOT_ONLY_WORK: FindingCode[] = ['missed-work', 'shared-gpu', 'profiled', 'output-differs'];

export interface Analysis {
  run: Run;
  lesson: Lesson;
  findings: Finding[];
  throughput?: Throughput;
  breakdown?: Breakdown;
  /** Whether the event time may be called how long the GPU worked. */
  eventIsWork: boolean;
  slowTail?: SlowTail;
  /** Of the profiled call. */
  work?: WorkTotals;
  /** The cures that `--tune` tried. */
  trials?: Trial[];
}

function lessonAndBreakdown(run: Run): Pick<Analysis, 'lesson' | 'breakdown'> {
  if (clockBeyondWall(run)) return { lesson: { kind: 'inconsistent-clocks' } };
  if (missesWork(run))
    return { lesson: { kind: 'missed-work' }, breakdown: runBreakdown(run, run.wallMs.median) };
  const breakdown = runBreakdown(run, run.eventMs.median);
  return { lesson: lessonOf(run, ranNothing(run), breakdown), breakdown };
}

export function analyze(run: Run): Analysis {
  const { lesson, breakdown } = lessonAndBreakdown(run);
  const clock = coveringClock(run, lesson);
  const slowTail = lesson.kind === 'inconsistent-clocks' ? undefined : slowTailOf(run, clock);
  const findings = [
    ...clockFindings(run, lesson, breakdown),
    ...seriesFindings(clock, run.sampleCount),
    ...conditionFindings(run),
    ...resultFindings(run),
    ...(breakdown && ranNothing(run) ? [NO_GPU_WORK] : []),
    ...(breakdown ? waitingFindings(breakdown, run) : []),
    ...(slowTail ? [slowTailFinding(slowTail, clock)] : []),
  ];
  const isOnlyWork = !findings.some(({ code }) => NOT_ONLY_WORK.includes(code));
  return {
    run,
    lesson,
    findings,
    throughput: throughputOf(run, lesson),
    breakdown,
    eventIsWork: isOnlyWork && breakdown !== undefined && fillsEventTime(run, breakdown),
    slowTail,
    work: run.timeline && workTotalsOf(run.timeline.totals),
    trials: run.trials && judgeTrials(run.trials),
  };
}
