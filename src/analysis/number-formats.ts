// The formats that could replace fp32 or fp64 on this card, and the card's limit in each.
import type { Evidence } from './evidence';
import type { Rates } from './roofline';

export type NumberFormat = 'fp64' | 'fp32' | 'TF32' | 'bf16' | 'fp16';

export interface FasterFormats {
  /** The limit that a shorter format would raise. */
  bound: 'compute' | 'memory';
  /** The longest first. A peak is in TFLOP/s or, for memory, in billions of numbers a second. */
  steps: { format: NumberFormat; peak?: number }[];
}

export function listFasterFormats(
  used: 'fp64' | 'fp32',
  bound: Rates['bound'],
  evidence: Evidence,
): FasterFormats {
  const { peaks = {}, generation = 7 } = evidence;
  const { gbPerSecond } = peaks;
  const fp32 = { format: 'fp32', peak: peaks.fp32Tflops } as const;
  const tf32 = generation >= 8 ? [{ format: 'TF32', peak: peaks.tf32Tflops } as const] : [];
  const half = { format: generation >= 8 ? 'bf16' : 'fp16', peak: peaks.halfTflops } as const;
  if (used === 'fp32') return { bound: 'compute', steps: [fp32, ...tf32, half] };
  // A server card multiplies fp64 as fast as fp32, and then only TF32 gains.
  if (bound === 'compute')
    return { bound, steps: [{ format: 'fp64', peak: peaks.fp64Tflops }, fp32, ...tf32] };
  const moved = (format: NumberFormat, bytes: number) => ({
    format,
    peak: gbPerSecond && gbPerSecond / bytes,
  });
  return { bound: 'memory', steps: [moved('fp64', 8), moved('fp32', 4)] };
}
