// The words in the report's tables for recorded values that are codes or flags, and not numbers.
import type { Run } from '../../recording/run';
import type { Cell } from './lines';

type Output = NonNullable<Run['output']>;

export const PROBE_NAMES: Record<Run['source'], string> = {
  torch: 'PyTorch',
  driver: 'CUDA driver API',
  summary: "another tool's summary",
};

export const UNKNOWN_GPU: Cell = { text: 'unknown (give --gpu-name)', tone: 'faint' };
export const UNTRUSTED_PEAKS: Cell = { text: 'no: the GPU was shared', tone: 'warning' };

const WHY_NO_GPU_CLOCK = new Map([
  ['sync', 'the call has a sync inside'],
  ['full-queue', 'the launches fill the queue'],
  ['missed-work', 'work runs on a stream that does not wait for the timed one'],
  ['held', 'the call has a sync inside, or fills the queue'],
  ['launch-blocking', 'every launch blocks'],
  ['profiled', 'a profiler was running'],
  ['no-time', 'the call is too long for the --budget'],
  ['failed', 'that pass failed'],
]);

const OUTPUT_CHECKS: Record<Output['check'], Cell> = {
  matches: { text: 'matches the reference' },
  close: { text: 'close to the reference' },
  differs: { text: 'differs from the reference', tone: 'warning' },
  unstable: { text: 'changes with every call' },
  none: { text: 'not checked', tone: 'faint' },
};

export const formatOnOrOff = (isOn: boolean) => (isOn ? 'on' : 'off');

/** Says why the GPU was not timed alone. A code from a later probe is shown as it is. */
export const explainMissingGpuClock = (code: string) => `not timed: ${WHY_NO_GPU_CLOCK.get(code) ?? code}`;

/** An output that holds NaN or infinity is never said to match. */
export function describeOutputCheck(check: Output['check'], notFinite: Output['notFinite']): Cell {
  if (!notFinite) return OUTPUT_CHECKS[check];
  const holds = `holds ${notFinite === 'nan' ? 'NaN' : 'infinity'}`;
  const text = check === 'differs' ? `${holds}, and ${OUTPUT_CHECKS.differs.text}` : holds;
  return { text, tone: 'warning' };
}
