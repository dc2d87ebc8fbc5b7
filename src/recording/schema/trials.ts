// The part of a measurement that `--tune` writes: one trial for each cure that it considered.
import * as z from 'zod';
import { milliseconds, nonNegativeNumber, text } from './values';

/** The cures that `--tune` can try, as `--cures` names them. */
export const TUNED_CURES = [
  'channels-last',
  'tf32',
  'graph',
  'reduce-overhead',
  'compile',
  'bf16',
  'fp16',
  'no-grad',
] as const;
export type TunedCure = (typeof TUNED_CURES)[number];

/** The value of `skipped` for a trial whose turn had not come when the tuning was stopped. */
export const STOPPED = 'stopped';

/** How far apart the outputs of the two sides of a pair are. */
export const outputDifferenceSchema = z
  .object({
    sameShape: z.boolean(),
    absolute: nonNegativeNumber.optional(),
    relative: nonNegativeNumber.optional(),
    /** With "own", `relative` is a share of values of similar size. Otherwise it is a share of the largest value. */
    scale: z.literal('own').optional(),
    /** How far apart the two sides' updates of the weights are, as a share of those updates. */
    weights: nonNegativeNumber.optional(),
  })
  .meta({ id: 'OutputDifference' });

/** Why a trial gave no times. */
const trialFailureSchema = z
  .object({
    code: z.enum([
      'raised',
      'could-not-start',
      'changes-result-type',
      'overwrites-result',
      'out-of-memory',
      'crashed',
      'timed-out',
      'drops-cpu-work',
    ]),
    /** For `raised`: the class of the exception. Its message may hold a secret, and is not saved. */
    errorType: text('python name').optional(),
    /** For `crashed`: the exit status of the trial's process. */
    status: z.number().int().optional(),
    /** For `timed-out`: the time limit. */
    seconds: nonNegativeNumber.optional(),
  })
  .meta({ id: 'TrialFailure' });

/** The code with and without a cure, timed in alternation in a process of their own. */
const trialPairSchema = z
  .object({
    failure: trialFailureSchema.optional(),
    /** Older probes wrote this sentence in place of `failure`. upgrade.ts derives `failure` from it. */
    failed: text('private').optional(),
    /** These two lists have one entry for each round. */
    beforeMs: z.array(milliseconds).optional(),
    afterMs: z.array(milliseconds).optional(),
    /** This is absent where the outputs could not be compared. */
    outputs: outputDifferenceSchema.optional(),
    /** What was compared: plain calls, calls with the same random seed, or the first steps of training. */
    checked: z.enum(['calls', 'seeded', 'steps']).optional(),
  })
  .meta({ id: 'TrialPair' });

/** What `--tune` recorded of one cure, or of two together. */
export const savedTrialSchema = trialPairSchema
  .extend({
    /** Names from TUNED_CURES. Any name is accepted, so that a file with a newer cure still opens. */
    cures: z.array(text('keyword')).min(1),
    name: text('public').min(1),
    /** Why the cure was not tried: a sentence in English, or STOPPED. */
    skipped: text('keyword').optional(),
    /** The Python that was run on `call` and `model`. */
    lines: z.array(text('public')).optional(),
    /** Whether `lines` are safe to paste into a real program. Those in older files are not. */
    reusable: z.boolean().optional(),
    setupSeconds: nonNegativeNumber.optional(),
    /** The GPU memory that a call reserves beyond the weights and inputs. */
    memoryMiB: z
      .object({ before: nonNegativeNumber, after: nonNegativeNumber })
      .meta({ id: 'TrialMemory' })
      .optional(),
    /** A trial that is about to win is measured again, in this fresh pair. */
    again: trialPairSchema.optional(),
  })
  .meta({ id: 'Trial' });

export type SavedTrial = z.infer<typeof savedTrialSchema>;
export type TrialPair = z.infer<typeof trialPairSchema>;
export type TrialFailure = z.infer<typeof trialFailureSchema>;
export type OutputDifference = z.infer<typeof outputDifferenceSchema>;
