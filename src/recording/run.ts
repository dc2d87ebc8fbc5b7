import type { Statistics } from './statistics';
import type { Measurement } from './schema/measurement';
import type { Timeline } from './timeline';

export interface Clock extends Statistics {
  /** In run order. Absent where the file holds statistics only. */
  samples?: readonly number[];
}

type RecordedFacts = Omit<
  Measurement,
  'version' | 'source' | 'measuredAt' | 'device' | 'samples' | 'timeline'
>;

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
  /** The GPU alone: the call with its launches hidden. Its runs are not those of the other three. */
  gpuMs?: Clock;
  /** One typical call, under a profiler. */
  timeline?: Timeline;
}
