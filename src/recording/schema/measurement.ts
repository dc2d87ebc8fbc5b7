// The measurement format, version 1: the file that `measure` writes. docs/measurement-format.md describes it.
//
// A new field must be optional, because every released file must still open. Declare a string with `text(kind)`,
// and run `npm run probe`, which writes Python's types from this schema and names them after the `id`s. The field
// then reaches `Run`, the saved props and `report --json`. Where it does not, test/recording/schema.test.ts fails
// and says what to edit.
import * as z from 'zod';
import { lineCostsSchema, sampledLinesSchema, sourceLineSchema, syncSiteSchema } from './lines';
import { savedTimelineSchema } from './timeline';
import { outputDifferenceSchema, savedTrialSchema } from './trials';
import { milliseconds, nonNegativeNumber, text, timestamp, wholeNumber } from './values';

const positiveNumber = z.number().positive();
const timePerRun = z.array(milliseconds).min(1);

const deviceSchema = z
  .object({
    name: text('device name').min(1),
    /** The compute capability, such as "9.0". */
    capability: text('version').optional(),
    driver: text('version').optional(),
    powerLimitW: z.number().optional(),
  })
  .meta({ id: 'Device' });

const workloadSchema = z
  .object({
    name: text('workload name').min(1),
    size: z.number().optional(),
    flops: positiveNumber.optional(),
    items: positiveNumber.optional(),
    fingerprint: text('hash').optional(),
    inputFingerprint: text('hash').optional(),
  })
  .meta({ id: 'WorkloadInfo' });

const samplesSchema = z
  .object({
    submitMs: timePerRun,
    eventMs: timePerRun,
    wallMs: timePerRun,
    gpuMs: timePerRun.optional(),
    freeMs: timePerRun.optional(),
  })
  .refine(
    ({ submitMs, eventMs, wallMs }) => submitMs.length === eventMs.length && wallMs.length === eventMs.length,
    { error: 'submitMs, eventMs and wallMs must have one entry per run, but their lengths differ' },
  )
  .meta({ id: 'Samples' });

/** The medians of the same timing around a call that does nothing. */
const emptyCallSchema = z.object({ eventMs: milliseconds, wallMs: milliseconds }).meta({ id: 'EmptyCall' });

const softwareSchema = z
  .object({
    cuda: text('version'),
    cudnn: text('version'),
    torch: text('version'),
    tf32Matmul: z.boolean(),
    tf32Cudnn: z.boolean(),
  })
  .partial()
  .meta({ id: 'Software' });

/** Many calls timed under one pair of CUDA events. The times are per call. */
const batchSchema = z
  .object({ calls: wholeNumber.optional(), eventMs: milliseconds, wallMs: milliseconds.optional() })
  .meta({ id: 'Batch' });

/** The untimed steps of a built-in workload. */
const phasesSchema = z
  .object({ setupMs: milliseconds, uploadMs: milliseconds, readbackMs: milliseconds })
  .partial()
  .meta({ id: 'Phases' });

const outputSchema = z
  .object({
    check: z.enum(['matches', 'close', 'differs', 'unstable', 'none']),
    sha256: text('hash').optional(),
    /** Whether the hash covers text, keys and objects too. Otherwise it covers only tensors and numbers. */
    hashesAll: z.boolean().optional(),
    notFinite: z.enum(['nan', 'infinity']).optional(),
  })
  .meta({ id: 'Output' });

/** The kernels of one call, from a separate pass under torch.profiler. */
const kernelsSchema = z
  .object({
    count: nonNegativeNumber,
    sumMs: milliseconds,
    /** How long the CPU was inside CUDA calls that wait for the GPU. */
    waitMs: milliseconds.optional(),
  })
  .meta({ id: 'Kernels' });

/** One value for each entry of `atMs`. It is null where NVML gave none. */
const readings = z.array(z.number().nullable()).optional();

const telemetrySchema = z
  .object({
    atMs: z.array(milliseconds),
    smClockMHz: readings,
    memoryClockMHz: readings,
    powerW: readings,
    loadPercent: readings,
    memoryUsedMiB: readings,
    slowdownMask: readings,
  })
  .meta({ id: 'Telemetry' });

const conditionsSchema = z
  .object({
    launchBlocking: z.boolean(),
    profiled: z.boolean(),
    /** An earlier measurement in this process left the profiler attached. */
    afterProfiler: z.boolean(),
    otherProcesses: wholeNumber,
    cache: z.enum(['warm', 'cold']),
  })
  .partial()
  .meta({ id: 'Conditions' });

const gpuAloneSchema = z
  .object({
    /** The time of an empty call, which was subtracted from `samples.gpuMs`. */
    emptyMs: milliseconds,
    /** Why `samples.gpuMs` is missing, such as "sync". */
    leftOut: text('keyword'),
  })
  .partial()
  .meta({ id: 'GpuAlone' });

const memorySchema = z
  .object({
    callMiB: nonNegativeNumber,
    peakMiB: z.number().optional(),
    /** What the card had left at the call's peak. */
    freeMiB: z.number().optional(),
  })
  .meta({ id: 'Memory' });

/** The limits of this card, measured with a large matrix product in each precision and with a large copy. */
const peaksSchema = z
  .object({
    halfTflops: positiveNumber,
    tf32Tflops: positiveNumber,
    fp32Tflops: positiveNumber,
    fp64Tflops: positiveNumber,
    gbPerSecond: positiveNumber,
  })
  .partial()
  .meta({ id: 'Peaks' });

const autogradSchema = z
  .object({ graph: z.boolean(), backward: z.boolean(), training: z.boolean() })
  .partial()
  .meta({ id: 'Autograd' });

/** The classes of torch.optim that take fused=True. */
export const fusableOptimizerSchema = z.enum(['Adam', 'AdamW', 'SGD', 'Adagrad']);

const executionSchema = z
  .object({
    compiled: z.boolean(),
    graphed: z.boolean(),
    anomalyMode: z.boolean(),
    cudnnBenchmark: z.boolean(),
    /** The inputs of convolutions change their shapes from call to call. */
    shapesChange: z.boolean(),
    /** How often Dynamo compiled during the timed runs. */
    recompiles: wholeNumber,
    /** Dynamo gave up on a function that it had compiled too often. */
    hitRecompileLimit: z.boolean(),
    /** The call itself calls jax.jit. */
    jitsAnew: z.boolean(),
    /** The class of the optimizer that the call steps, if it would run with fused=True. */
    fusableOptimizer: fusableOptimizerSchema,
    /** The call generates with transformers, which would compile its steps if it had a static cache. */
    staticCacheCompiles: z.boolean(),
    /** A model's forward takes `logits_to_keep`, and was left to score every position. */
    takesLogitsToKeep: z.boolean(),
    /** The call starts the workers of a DataLoader. */
    startsWorkers: z.boolean(),
    /** Triton, which torch.compile needs, is installed. */
    hasTriton: z.boolean(),
    /** The library whose arrays the call returns, where that is not PyTorch. */
    arrays: text('keyword'),
  })
  .partial()
  .meta({ id: 'Execution' });

/** The workload is a script, and a call is one of its steps. */
const scriptSchema = z
  .object({
    /** What ends a step: an optimizer's step, a round of a loop, or the line that --step names. */
    border: z.enum(['optimizer', 'loop', 'line']),
    /** The user's line at which that happens. */
    step: sourceLineSchema.optional(),
    /** How many processes torchrun started. The measurement is of rank 0. */
    ranks: wholeNumber.optional(),
    /** The share of the profiled step in which a collective, such as an all-reduce, is under way. */
    collectiveShare: z.number().min(0).max(1).optional(),
  })
  .meta({ id: 'Script' });

/** Two workloads that were timed in alternation have the same `pair`, apart from `side`. */
const pairSchema = z
  .object({
    id: text('hash'),
    side: z.enum(['before', 'after']),
    outputs: outputDifferenceSchema.optional(),
    /** PyTorch's global switches that the two sides set differently. */
    switches: z.array(text('keyword')).optional(),
  })
  .meta({ id: 'Pair' });

export const measurementSchema = z
  .object({
    version: z.literal(1),
    source: z.enum(['torch', 'driver']),
    measuredAt: timestamp,
    /** All the files that one command writes, such as the sizes of a sweep, have the same `recordingId`. */
    recordingId: text('hash').optional(),
    device: deviceSchema,
    workload: workloadSchema,
    script: scriptSchema.optional(),
    warmupRuns: wholeNumber.optional(),
    firstCallMs: milliseconds.optional(),
    samples: samplesSchema,
    emptyCall: emptyCallSchema.optional(),
    software: softwareSchema.optional(),
    batch: batchSchema.optional(),
    phases: phasesSchema.optional(),
    output: outputSchema.optional(),
    kernels: kernelsSchema.optional(),
    telemetry: telemetrySchema.optional(),
    conditions: conditionsSchema.optional(),
    gpuAlone: gpuAloneSchema.optional(),
    memory: memorySchema.optional(),
    peaks: peaksSchema.optional(),
    autograd: autogradSchema.optional(),
    execution: executionSchema.optional(),
    syncs: z.array(syncSiteSchema).optional(),
    lineCosts: lineCostsSchema.optional(),
    cpuLines: sampledLinesSchema.optional(),
    pair: pairSchema.optional(),
    trials: z.array(savedTrialSchema).optional(),
    timeline: savedTimelineSchema.optional(),
  })
  .meta({ id: 'Measurement' });

export type Measurement = z.infer<typeof measurementSchema>;
