// Lists the number formats that could replace fp32 or fp64 on this card, with the card's limit in each.
import { AMPERE, VOLTA } from './gpu-generation';
import type { Peaks, Rates } from './roofline';

export type NumberFormat = 'fp64' | 'fp32' | 'TF32' | 'bf16' | 'fp16';

export interface FasterFormats {
  /** The limit that a shorter format would raise. */
  bound: 'compute' | 'memory';
  /** The format in use comes first. A peak is in TFLOP/s or, for memory, in billions of numbers a second. */
  steps: { format: NumberFormat; peak?: number }[];
}

export function listFasterFormats(
  formatInUse: 'fp64' | 'fp32',
  bound: Rates['bound'],
  { peaks = {}, generation = VOLTA }: { peaks?: Peaks; generation?: number },
): FasterFormats {
  const fp64 = { format: 'fp64', peak: peaks.fp64Tflops } as const;
  const fp32 = { format: 'fp32', peak: peaks.fp32Tflops } as const;
  const tf32 = generation >= AMPERE ? [{ format: 'TF32', peak: peaks.tf32Tflops } as const] : [];
  const half = { format: generation >= AMPERE ? 'bf16' : 'fp16', peak: peaks.halfTflops } as const;
  if (formatInUse === 'fp32') return { bound: 'compute', steps: [fp32, ...tf32, half] };
  // A server card multiplies fp64 as fast as fp32, and then only TF32 gains.
  if (bound === 'compute') return { bound, steps: [fp64, fp32, ...tf32] };
  const { gbPerSecond } = peaks;
  return {
    bound: 'memory',
    steps: [
      { format: 'fp64', peak: gbPerSecond && gbPerSecond / 8 },
      { format: 'fp32', peak: gbPerSecond && gbPerSecond / 4 },
    ],
  };
}
