// Lists the number formats that could replace fp32 or fp64 on this card, with the call's time in each.
import { AMPERE, VOLTA } from './gpu-generation';
import type { Rates } from './roofline';

export type NumberFormat = 'fp64' | 'fp32' | 'TF32' | 'bf16' | 'fp16';

export interface FasterFormats {
  /** The limit that a shorter format would raise. */
  bound: 'compute' | 'memory';
  /** The format in use comes first, with the measured time. The others have the least time that the card allows. */
  steps: { format: NumberFormat; ms?: number }[];
  /** The work is convolutions in fp64. In fp32, cuDNN would run them in TF32 without being asked. */
  getsTf32Unasked?: boolean;
}

interface SlowWork {
  format: 'fp64' | 'fp32';
  bound: Rates['bound'];
  callMs: number;
  /** The part of the call that this work takes. */
  savedMs: number;
  leastMs: { half?: number; tf32?: number; fp32?: number };
  isMostlyConvolution: boolean;
}

export function listFasterFormats(work: SlowWork, generation = VOLTA): FasterFormats {
  const { format, bound, callMs, savedMs, leastMs, isMostlyConvolution } = work;
  const inUse = { format, ms: callMs };
  // The cure counts in the same way, so a film promises one figure.
  const addRest = (ms?: number) => ms && callMs - savedMs + ms;
  const hasTf32 = generation >= AMPERE;
  // The switch for TF32 is about matrix products alone.
  const tf32 =
    hasTf32 && !isMostlyConvolution ? [{ format: 'TF32', ms: addRest(leastMs.tf32) } as const] : [];
  if (format === 'fp32')
    return {
      bound: 'compute',
      steps: [inUse, ...tf32, { format: hasTf32 ? 'bf16' : 'fp16', ms: addRest(leastMs.half) }],
    };
  const fp32 = { format: 'fp32', ms: addRest(leastMs.fp32) } as const;
  if (bound !== 'compute') return { bound: 'memory', steps: [inUse, fp32] };
  // A server card multiplies fp64 as fast as fp32, and then only TF32 gains.
  if (hasTf32 && isMostlyConvolution)
    return { bound, steps: [inUse, { ...fp32, format: 'TF32' }], getsTf32Unasked: true };
  return { bound, steps: [inUse, fp32, ...tf32] };
}
