import * as z from 'zod';
import { nonNegativeNumber } from '../timeline';

export const STOPPED = 'stopped';

/** How far the outputs of a pair's two sides are apart. */
export const outputDifferenceSchema = z.object({
  sameShape: z.boolean(),
  absolute: nonNegativeNumber.optional(),
  relative: nonNegativeNumber.optional(),
  /** `relative` is a share of the values of like size. Without this, it is a share of the largest value. */
  scale: z.literal('own').optional(),
  /** How far apart the changes to the weights are, as a share of those changes. */
  weights: nonNegativeNumber.optional(),
});

/** The code with and without a cure, timed in alternation in a process of their own. */
const trialPairSchema = z.object({
  /** Why the pair gave no times, in one line. */
  failed: z.string().optional(),
  /** One entry per round. */
  beforeMs: z.array(nonNegativeNumber).optional(),
  afterMs: z.array(nonNegativeNumber).optional(),
  /** Absent where the outputs could not be compared. */
  outputs: outputDifferenceSchema.optional(),
  /** What was compared: plain calls, calls that drew from one seed, or the first steps of training. */
  checked: z.enum(['calls', 'seeded', 'steps']).optional(),
});

/** What `--tune` recorded of one cure, or of two together. */
export const savedTrialSchema = trialPairSchema.extend({
  /** As `--cures` names them. */
  cures: z.array(z.string()).min(1),
  name: z.string().min(1),
  /** Why it was not tried: a line of English, or STOPPED. */
  skipped: z.string().optional(),
  /** The Python that was run on `call` and `model`. */
  lines: z.array(z.string()).optional(),
  /** Whether `lines` are safe to paste into a real program. Those in older files are not. */
  reusable: z.boolean().optional(),
  setupSeconds: nonNegativeNumber.optional(),
  /** The GPU memory that a call reserves beyond the weights and inputs. */
  memoryMiB: z.object({ before: nonNegativeNumber, after: nonNegativeNumber }).optional(),
  /** The fresh pair, for a trial that was about to win. */
  again: trialPairSchema.optional(),
});

export type SavedTrial = z.infer<typeof savedTrialSchema>;
export type TrialPair = z.infer<typeof trialPairSchema>;
export type OutputDifference = z.infer<typeof outputDifferenceSchema>;
