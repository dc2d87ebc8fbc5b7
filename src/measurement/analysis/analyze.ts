import type { Run } from '../run';
import { clockFindings } from './findings/clocks';
import { conditionFindings } from './findings/conditions';
import type { Finding } from './findings/finding';
import { seriesFindings } from './findings/series';
import { coveringClock, type Lesson, lessonOf } from './lesson';
import { type Throughput, throughputOf } from './throughput';

export type { Finding };

export interface Analysis {
  run: Run;
  lesson: Lesson;
  findings: Finding[];
  throughput?: Throughput;
}

export function analyze(run: Run): Analysis {
  const lesson = lessonOf(run);
  const findings = [
    ...clockFindings(run, lesson),
    ...seriesFindings(coveringClock(run, lesson), run.sampleCount),
    ...conditionFindings(run),
  ];
  return { run, lesson, findings, throughput: throughputOf(run, lesson) };
}
