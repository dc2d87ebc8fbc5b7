// Grades how far a run's times can be trusted, from the kinds of its findings.
import { type Finding, isOfKind } from './findings';
import type { Analysis } from './run-analysis';

export type Trust =
  | { grade: 'yes' }
  /** The times hold, with a caution such as noise or lowered clocks. */
  | { grade: 'roughly'; caution: Finding }
  /** The doubts change what the times mean. If one spoils the times, or no run is typical, the grade is `no`. */
  | { grade: 'with-care' | 'no'; doubts: Finding[] };

export function judgeTrust({ findings, diagnosis: { doubts } }: Analysis): Trust {
  const voiding = findings.find(({ voidsMedian }) => voidsMedian);
  if (voiding) return { grade: 'no', doubts: [...doubts, voiding] };
  if (doubts.length > 0) return { grade: doubts.some(isOfKind('spoiler')) ? 'no' : 'with-care', doubts };
  const caution = findings.find(isOfKind('caution'));
  return caution ? { grade: 'roughly', caution } : { grade: 'yes' };
}
