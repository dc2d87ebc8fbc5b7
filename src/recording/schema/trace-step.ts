// How a props file stores a trace: as one typical step, with all that is needed to judge it without the rest.
import * as z from 'zod';
import { fusableOptimizerSchema } from './measurement';
import { savedTimelineSchema, WAIT_KINDS } from './timeline';
import { milliseconds, nonNegativeNumber, text } from './values';

/** How long the GPU and the CPU did what. The times are the profiler's, without its own stalls. */
const activitySchema = z.object({
  totalMs: milliseconds,
  busyMs: milliseconds,
  /** The number of kernels, copies and fills. */
  pieces: nonNegativeNumber,
  launches: nonNegativeNumber,
  /** The CPU's time inside the calls. `waitMs` and `longPauseMs` are parts of it. */
  hostMs: milliseconds,
  waitMs: milliseconds,
  /** Its pauses between CUDA calls that are too long to be the preparation of a launch. */
  longPauseMs: milliseconds,
  /** The part of `longPauseMs` in which the GPU had nothing to do. */
  idlePauseMs: milliseconds,
  /** The kind of wait that takes the longest. */
  waitKind: z.enum(WAIT_KINDS).optional(),
  /** The GPU's work up to the end of the last wait. The waits cannot truly be longer than this. */
  awaitedMs: milliseconds,
});

/** A share of the CPU's time that was spent inside one operator or label. */
const cpuCostSchema = z.object({
  share: nonNegativeNumber,
  inside: text('label').optional(),
  /** The DataLoader or compiler in which it ran. */
  under: text('keyword').optional(),
});

const traceStepSchema = z.object({
  device: z.object({ name: text('device name'), capability: text('version') }).partial(),
  execution: z.object({
    compiled: z.boolean().optional(),
    graphed: z.boolean(),
    anomalyMode: z.boolean(),
    fusableOptimizer: fusableOptimizerSchema.optional(),
  }),
  /** How many steps of the trace this one stands for. */
  count: nonNegativeNumber,
  /** The time of the calls that held first-call set-up. They are left out, unless there are no others. */
  setUpMs: milliseconds.optional(),
  /** Every call of the trace held set-up, so this step does too. */
  isSetUp: z.boolean(),
  /** The trace has one call, and this step is only what follows its set-up. */
  isPartial: z.boolean().optional(),
  /** torch.compile compiled again after the set-up. */
  recompiles: z.boolean(),
  /** The costliest comes first. */
  cpuCosts: z.array(cpuCostSchema),
  /** These sums are exact, even where rows of the timeline were merged. */
  activity: activitySchema,
  timeline: savedTimelineSchema,
});

export const savedStepSchema = z.object({ traceStep: traceStepSchema });

export type SavedStep = z.infer<typeof savedStepSchema>;
export type Activity = z.infer<typeof activitySchema>;
