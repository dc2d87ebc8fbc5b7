import { summarize } from '../analysis/statistics';
import { ExpectedError, messageOf } from '../errors';
import type { Clock, Run } from '../run';
import { measurementV1 } from './measurement-v1';

export interface RunChoice {
  /** Which configuration of a summary file, counted from 1. */
  entry?: number;
  /** Stands in where the file names no GPU. */
  gpuName?: string;
}

/** A file's bytes as one JSON value. `name` is how messages call the file. */
export function decodeDocument(bytes: Uint8Array, name: string): Promise<unknown> {
  try {
    return Promise.resolve(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    return Promise.reject(new ExpectedError(`${name} is not JSON: ${messageOf(error)}`));
  }
}

function clockOf(samples: number[]): Clock {
  return { ...summarize(samples), samples };
}

/** The one run of a document that a video can show. */
export function chooseRun(document: unknown, name: string, choice: RunChoice = {}): Run {
  const parsed = measurementV1.safeParse(document);
  if (!parsed.success) {
    const faults = parsed.error.issues.slice(0, 3).map((it) => `${it.path.join('.')}: ${it.message}`);
    throw new ExpectedError(`${name}: ${faults.join('; ')}`);
  }
  if ((choice.entry ?? 1) !== 1) throw new ExpectedError(`${name} holds one measurement only`);
  const { samples, ...facts } = parsed.data;
  return {
    ...facts,
    kind: 'run',
    measuredAt: new Date(facts.measuredAt).toISOString(),
    sampleCount: samples.eventMs.length,
    submitMs: clockOf(samples.submitMs),
    eventMs: clockOf(samples.eventMs),
    wallMs: clockOf(samples.wallMs),
  };
}

/** Whether a document has the telltale keys of a format, be it valid or not. */
export function looksLikeTimings(document: unknown): boolean {
  const keys = ['version', 'samples', 'results', 'cuda_event_span', 'traceEvents'];
  return typeof document === 'object' && document !== null && keys.some((key) => key in document);
}
