// Finds which shorter number format the cured side of a pair ran in, and what that did to the work's time.
import { sum } from 'd3-array';
import type { Run } from '../recording/run';
import type { GpuShares } from './gpu-shares';
import { findShownMechanism } from './mechanisms';
import type { NumberFormat } from './number-formats';

/** A recording's totals of GPU work. A trace has no `run`. */
type Work = Pick<GpuShares, 'operators' | 'arithmetic'> & { run?: Run };

interface FormatChange {
  format: NumberFormat;
  /** The GPU's time for the work that the format speeds up, on the slow side and on the cured one. */
  msBefore: number;
  msAfter: number;
}

/** Leaving fp64 speeds up all the work. Leaving fp32 is timed by the work that tensor cores take over. */
function listAffectedOperators(used: NumberFormat, { operators }: Work) {
  return operators.filter(({ name }) => used === 'fp64' || name === 'matmul' || name === 'convolution');
}

function findCuredFormat(used: NumberFormat, slow: Work, cured: Work): NumberFormat | undefined {
  // The kernels' names show the format even in a file that records no input types.
  for (const format of ['bf16', 'fp16', 'TF32'] as const)
    if (slow.run && cured.run && findShownMechanism(format.toLowerCase(), slow.run, cured.run)) return format;

  switch (listAffectedOperators(used, cured)[0]?.types?.[0]) {
    case 'c10::BFloat16':
      return 'bf16';
    case 'c10::Half':
      return 'fp16';
    case 'float':
      return cured.arithmetic[0]?.precision === 'tf32Tflops' ? 'TF32' : 'fp32';
    default:
      return undefined;
  }
}

/** Returns nothing if the cured side does not show its format, or still runs in the format `used`. */
export function findFormatChange(used: NumberFormat, slow: Work, cured: Work): FormatChange | undefined {
  const format = findCuredFormat(used, slow, cured);
  if (!format || format === used) return undefined;
  const sumMs = (work: Work) => sum(listAffectedOperators(used, work), (operator) => operator.sumMs);
  return { format, msBefore: sumMs(slow), msAfter: sumMs(cured) };
}
