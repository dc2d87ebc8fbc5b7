// The two things that a file can be read into: a `Run`, which was timed, or a `Trace`, which was profiled.
import type { Measurement } from './schema/measurement';
import type { Statistics } from './statistics';
import type { Timeline, Trace } from './timeline';

/** The times that one clock gave for the runs of a workload. */
export interface Clock extends Statistics {
  /** The times are in the order of the runs. A summary has none. */
  samples?: readonly number[];
}

/** The fields that a `Run` takes from a measurement unchanged. A new field of the schema is among them. */
type StoredFields = Omit<
  Measurement,
  'version' | 'source' | 'measuredAt' | 'device' | 'samples' | 'timeline'
>;

/** One timed workload, from a measurement or from an entry of a summary. */
export interface Run extends StoredFields {
  kind: 'run';
  /** The version of the measurement format. A summary has none. */
  version?: Measurement['version'];
  source: Measurement['source'] | 'summary';
  /** The date and time in UTC. */
  measuredAt?: string;
  device: Partial<Measurement['device']>;
  sampleCount?: number;
  submitMs: Clock;
  eventMs: Clock;
  wallMs: Clock;
  /** The GPU alone: the call with its launches hidden. It is timed in other runs than the three clocks above. */
  gpuMs?: Clock;
  /** A script's steps as its loop runs free. The other clocks are of steps with a sync at each border. */
  freeMs?: Clock;
  /** One typical call under a profiler. */
  timeline?: Timeline;
}

export type Recording = Run | Trace;

/** How long the call holds the CPU. A step of a loop that runs free cannot hold it for longer than it lasts. */
export const getCpuMs = ({ submitMs, freeMs }: Run): number =>
  Math.min(submitMs.median, freeMs?.median ?? Infinity);
