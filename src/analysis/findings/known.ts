import type { Clock, Run } from '../../recording/run';
import type { Breakdown } from '../breakdown';
import type { Evidence } from '../evidence';
import type { ClockPattern } from '../clock-pattern';
import type { Bottleneck } from '../bottleneck';
import type { SlowTail } from '../slow-tail';
import type { Step } from '../../recording/trace/typical-step';

/** All that a rule may read. A measurement has `run` and its clocks, and a trace has `step`. */
export interface Known {
  pace: Bottleneck;
  run?: Run;
  lesson?: ClockPattern;
  /** The clock that covers all the work. */
  clock?: Clock;
  slowTail?: SlowTail;
  step?: Step;
  breakdown?: Breakdown;
  /** Absent where the file holds only clocks, or only a first call. */
  evidence?: Evidence;
}
