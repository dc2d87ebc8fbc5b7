import type { Run } from '../run';
import { type Lesson, lessonOf } from './lesson';

export interface Finding {
  code: string;
  message: string;
}

export interface Analysis {
  run: Run;
  lesson: Lesson;
  findings: Finding[];
}

export function analyze(run: Run): Analysis {
  return { run, lesson: lessonOf(run), findings: [] };
}
