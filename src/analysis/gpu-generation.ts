// Tells the card's generation, which decides the number formats that its tensor cores take.
import type { Run } from '../recording/run';
import type { OperatorTotal } from '../recording/timeline';

/** The first generation with tensor cores. */
export const VOLTA = 7;
/** The first generation with TF32 and bf16. */
export const AMPERE = 8;

/** Many traces record no compute capability, but the name of the card or of a kernel gives it away. */
const NAME_PATTERNS: [generation: number, RegExp][] = [
  [6, /\b(GTX|P100|P40|P4|M40|M60|K80|TITAN X)/i],
  [VOLTA, /\b(T4|V100|RTX 20\d\d|Quadro RTX|TITAN (V|RTX))|^(volta|turing)_/i],
  [AMPERE, /\b([AH]\d00|A10|L4|B200|RTX [345]0\d\d)|^(ampere_|sm[89]\d_|nvjet)/i],
];

const findGenerationByName = (name = '') => NAME_PATTERNS.find(([, pattern]) => pattern.test(name))?.[0];

export function findGpuGeneration(device: Run['device'], operators: OperatorTotal[]): number | undefined {
  const { name = '', capability = '' } = device;
  // No GTX has tensor cores, though the last ones have the capability 7.5.
  if (parseInt(capability) && !name.includes('GTX')) return parseInt(capability);
  return findGenerationByName(name) ?? operators.map((row) => findGenerationByName(row.symbol)).find(Boolean);
}
