import type { Statistics } from './analysis/statistics';
import type { Measurement } from './formats/measurement-v1';

export interface Clock extends Statistics {
  /** In run order. Absent where the file holds statistics only. */
  samples?: readonly number[];
}

type RecordedFacts = Omit<Measurement, 'version' | 'source' | 'measuredAt' | 'device' | 'samples'>;

/** One timed workload, whatever file it came from. */
export interface Run extends RecordedFacts {
  kind: 'run';
  /** Of the measurement format. A summary has none. */
  version?: Measurement['version'];
  source: Measurement['source'] | 'summary';
  /** In UTC. */
  measuredAt?: string;
  device: Partial<Measurement['device']>;
  sampleCount?: number;
  submitMs: Clock;
  eventMs: Clock;
  wallMs: Clock;
}
