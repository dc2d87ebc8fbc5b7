import type { Clock, Run } from '../../run';
import type { Breakdown } from '../breakdown';
import type { Evidence } from '../evidence';
import type { Lesson } from '../lesson';
import type { Pace } from '../pace';
import type { SlowTail } from '../slow-tail';
import type { Step } from '../typical-step';

/** All that a rule may read. A measurement has `run` and its clocks, and a trace has `step`. */
export interface Known {
  pace: Pace;
  run?: Run;
  lesson?: Lesson;
  /** The clock that covers all the work. */
  clock?: Clock;
  slowTail?: SlowTail;
  step?: Step;
  breakdown?: Breakdown;
  /** Absent where the file holds only clocks, or only a first call. */
  evidence?: Evidence;
}
