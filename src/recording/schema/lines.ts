// How a file stores what the user's own lines of code do in one call.
import * as z from 'zod';
import { microseconds, milliseconds, text, wholeNumber } from './values';

/** A line of the user's code. A statement that is written on several lines counts as its first line. */
export const sourceLineSchema = z
  .object({
    /** The file's base name. */
    file: text('file name'),
    line: wholeNumber,
    function: text('python name').optional(),
    /** `--no-source` leaves this out. */
    text: text('code line').optional(),
  })
  .meta({ id: 'SourceLine' });

/** A line that waits for the GPU, found in one call that was made with no profiler. */
export const syncSiteSchema = sourceLineSchema
  .extend({
    /** The library function that the line calls, such as GradScaler.step. */
    inside: text('python name').optional(),
    /** The function that waits, such as item. */
    call: text('python name').optional(),
    count: wholeNumber,
    waitMs: milliseconds,
  })
  .meta({ id: 'SyncSite' });

/**
 * What a line costs by itself, without the user's functions that it calls, and with its part of the backward pass.
 * All but `cpuMs` come from the profiled call, and are absent if there is none.
 */
const lineTotalsSchema = z
  .object({
    cpuMs: milliseconds,
    /** The part of `cpuMs` in which the line neither launches work nor waits for the GPU. */
    otherMs: milliseconds.optional(),
    /** The part of `otherMs` in which PyTorch computes on CPU tensors. */
    cpuTensorMs: milliseconds.optional(),
    /** The time of the kernels and copies that it launches. */
    gpuMs: milliseconds.optional(),
    kernels: wholeNumber.optional(),
    waits: wholeNumber.optional(),
    uploads: wholeNumber.optional(),
    readbacks: wholeNumber.optional(),
  })
  .meta({ id: 'LineTotals' });

const modelCallsSchema = z
  .object({
    /** The module's class. */
    name: text('python name'),
    calls: wholeNumber,
    /** The batch size of its first input. */
    batch: wholeNumber.optional(),
  })
  .meta({ id: 'ModelCalls' });

const operatorCallsSchema = z
  .object({ name: text('label'), calls: wholeNumber })
  .meta({ id: 'OperatorCalls' });

const savedLineSchema = sourceLineSchema
  .extend({
    ...lineTotalsSchema.shape,
    /** How often the line runs. A loop or a comprehension runs once for each of its rounds. */
    runs: wholeNumber.optional(),
    /** The line starts a loop. In a `sequential` one, each round uses a value from the round before. */
    loop: z.enum(['independent', 'sequential']).optional(),
    /** The library function that takes most of its time, such as Image.resize. */
    inside: text('python name').optional(),
    /** What most of its time is spent under: a DataLoader, a compiler, an optimizer or the garbage collector. */
    under: text('keyword').optional(),
    /** The one module that it calls most often. */
    model: modelCallsSchema.optional(),
    /** The operator that it calls most often, of those that launch work in the forward pass. */
    repeats: operatorCallsSchema.optional(),
    /** The lines that led to this one, the innermost first. They are indices into the same list. */
    callers: z.array(wholeNumber).optional(),
    /** The loops around this line and around its callers, in the same way. */
    loops: z.array(wholeNumber).optional(),
  })
  .meta({ id: 'SavedLine' });

const tracedCallSchema = z
  .object({
    lines: z.array(savedLineSchema),
    /** All that the listed lines leave out: cheap lines, and any time outside the user's code. */
    rest: lineTotalsSchema,
  })
  .refine(
    ({ lines }) =>
      lines.every(({ callers = [], loops = [] }) => [...callers, ...loops].every((it) => it < lines.length)),
    { error: "each line's callers and loops must be places in lines" },
  )
  .meta({ id: 'TracedCall' });

/** From this moment of the timeline's call, this line runs. It is absent for a line that is not listed. */
const lineChangeSchema = z
  .object({ atUs: microseconds, line: wholeNumber.optional() })
  .meta({ id: 'LineChange' });

export const lineCostsSchema = z
  .object({
    usual: tracedCallSchema,
    /** One of the slow calls, where the times have a slow tail. */
    slow: tracedCallSchema,
    /** Which of the usual call's lines runs when. */
    order: z.array(lineChangeSchema),
    /** Why there are no lines, such as "debugger". */
    leftOut: text('keyword'),
  })
  .partial()
  .meta({ id: 'LineCosts' });

/** What older probes stored in place of `lineCosts`: a few lines, each with its share of the CPU's time. */
const sampledLineSchema = sourceLineSchema
  .extend({
    share: z.number().min(0).max(1),
    inside: text('python name').optional(),
    under: text('keyword').optional(),
    callers: z.array(sourceLineSchema).optional(),
  })
  .meta({ id: 'CpuLine' });

export const sampledLinesSchema = z
  .object({ usual: z.array(sampledLineSchema), slow: z.array(sampledLineSchema) })
  .partial()
  .meta({ id: 'CpuLines' });

export type SourceLine = z.infer<typeof sourceLineSchema>;
export type SyncSite = z.infer<typeof syncSiteSchema>;
export type LineTotals = z.infer<typeof lineTotalsSchema>;
export type SavedLine = z.infer<typeof savedLineSchema>;
export type TracedCall = z.infer<typeof tracedCallSchema>;
export type SampledLine = z.infer<typeof sampledLineSchema>;
