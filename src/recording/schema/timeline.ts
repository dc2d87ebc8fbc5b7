// How a file stores the timeline of one profiled call. Times are microseconds from the start of the call.
// The long tables are stored by column, which makes a file several times smaller.
import * as z from 'zod';
import { microseconds, text, wholeNumber } from './values';

const WORK_KINDS = ['kernel', 'upload', 'readback', 'copy', 'fill'] as const;
export const WAIT_KINDS = ['readback', 'upload', 'pageable-copy', 'allocator', 'sync'] as const;
export const PHASES = ['copy', 'forward', 'backward', 'optimizer'] as const;

const MAX_ROWS = 100_000;

const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_ROWS);

/** The sum of all the GPU work that has one symbol. It is exact, even where rows of `work` were merged. */
const workTotalSchema = z
  .object({
    kind: z.enum(WORK_KINDS),
    name: text('kernel name'),
    /** The profiler's name for the work. A row that sums up many cheap kernels has none. */
    symbol: text('symbol').optional(),
    count: wholeNumber,
    sumUs: microseconds,
    bytes: wholeNumber.optional(),
  })
  .meta({ id: 'WorkTotal' });

/** The sum of the work of one kernel under one operator, with the operator's inputs where they were recorded. */
const operatorRowSchema = z
  .object({
    /** The operator's name, such as "aten::addmm". */
    name: text('label').optional(),
    phase: z.enum(PHASES).optional(),
    /** The index of the kernel in `totals`. */
    total: wholeNumber,
    count: wholeNumber,
    sumUs: microseconds,
    shapes: z.array(z.array(z.number())).optional(),
    types: z.array(text('keyword')).optional(),
    /** The settings of a convolution or of fused attention, as the profiler writes them: "[2, 2]", "True". */
    args: z.array(text('operator setting')).optional(),
    /** How many calls of the operator began with this kernel. A sum over its rows counts each call once. */
    calls: wholeNumber.optional(),
    /** The layer in which most of this work ran. */
    layer: text('layer path').optional(),
    /** The user's line that launched most of this work, as an index into `lineCosts.usual.lines`. */
    line: wholeNumber.optional(),
  })
  .meta({ id: 'OperatorRow' });

/** The work of one layer, forward and backward, without that of the layers inside it. */
const layerTotalSchema = z
  .object({
    /** A path such as "layers.*.mlp", where * stands for repeated blocks. It is empty for work outside any layer. */
    name: text('layer path'),
    /** How many modules the path stands for. */
    count: wholeNumber,
    sumUs: microseconds,
    /** The part of `sumUs` that runs the forward pass again inside the backward pass. */
    recomputedUs: microseconds.optional(),
    /** The part of `sumUs` that uploads the layer's own weights. */
    weightsUs: microseconds.optional(),
  })
  .meta({ id: 'LayerTotal' });

function hasEqualColumns(table: Record<string, unknown[] | undefined>): boolean {
  const lengths = Object.values(table).flatMap((column) => column?.length ?? []);
  return new Set(lengths).size === 1;
}

/** A table of spans of time. `count` and `busyUs` are present where neighbouring events were merged into one row. */
function defineSpanTable<Columns extends z.ZodRawShape>(id: string, columns: Columns) {
  return z
    .object({
      startUs: list(microseconds),
      durationUs: list(microseconds),
      count: list(wholeNumber).optional(),
      busyUs: list(microseconds).optional(),
      ...columns,
    })
    .refine((table) => hasEqualColumns(table as Record<string, unknown[]>), {
      error: 'its lists must be of equal length',
    })
    .meta({ id });
}

export const savedTimelineSchema = z
  .object({
    /** When the call returned to Python. Its work on the GPU may end later. */
    returnUs: microseconds,
    /** How long any stream had work. */
    busyUs: microseconds,
    totals: list(workTotalSchema),
    operators: list(operatorRowSchema).optional(),
    /** This is absent where the code has no modules or labels, or is compiled. */
    layers: list(layerTotalSchema).optional(),
    /** The GPU's kernels, copies and fills. */
    work: defineSpanTable('WorkTable', {
      /** An index into `totals`. */
      total: list(wholeNumber),
      /** An index into `operators`. */
      operator: list(wholeNumber.nullable()).optional(),
      stream: list(wholeNumber),
      launchUs: list(microseconds.nullable()),
    }),
    /** The CPU's CUDA calls that queue work. */
    launches: defineSpanTable('LaunchTable', {}),
    /** The CPU's CUDA calls that wait for the GPU. */
    waits: defineSpanTable('WaitTable', { kind: list(z.enum(WAIT_KINDS)) }),
  })
  .refine(({ work, totals }) => work.total.every((index) => index < totals.length), {
    error: 'work.total must hold places in totals',
  })
  .refine(({ operators = [], totals }) => operators.every((row) => row.total < totals.length), {
    error: "each operator's total must be a place in totals",
  })
  .meta({ id: 'Timeline' });

export type SavedTimeline = z.infer<typeof savedTimelineSchema>;
export type OperatorRow = z.infer<typeof operatorRowSchema>;
export type WorkTotal = z.infer<typeof workTotalSchema>;
export type LayerTotal = z.infer<typeof layerTotalSchema>;
