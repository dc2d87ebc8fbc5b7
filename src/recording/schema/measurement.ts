import * as z from 'zod';
import { nonNegativeNumber, fusableOptimizerSchema, wholeNumber } from '../timeline';
import { savedTimelineSchema } from './timeline';
import { outputDifferenceSchema, savedTrialSchema } from './trials';

const milliseconds = nonNegativeNumber;
const rate = z.number().positive();
const series = z.array(milliseconds).min(1);

const samplesSchema = z
  .object({ submitMs: series, eventMs: series, wallMs: series, gpuMs: series.optional() })
  .refine((it) => it.submitMs.length === it.eventMs.length && it.wallMs.length === it.eventMs.length, {
    error: 'submitMs, eventMs and wallMs must have one entry per run, but their lengths differ',
  });

/** One entry per reading; null where NVML gave none. */
const readings = z.array(z.number().nullable()).optional();

/** A line of the user's code. `file` is a base name, and --no-source leaves `text` out. */
const sourceLineSchema = z.object({
  file: z.string(),
  line: wholeNumber,
  function: z.string().optional(),
  text: z.string().optional(),
});

/** A line on which the CPU spends a good share of the call, found by sampling the stack. */
const cpuLineSchema = sourceLineSchema.extend({
  share: z.number().min(0).max(1),
  /** The library's function under it, such as Image.resize. */
  inside: z.string().optional(),
  /** What else was on the stack: a DataLoader, a compiler or the garbage collector. */
  under: z.string().optional(),
  /** The user's lines that led to it, the innermost first. */
  callers: z.array(sourceLineSchema).optional(),
});

/** A line that waits for the GPU, from one call made with no profiler. */
const syncSiteSchema = sourceLineSchema.extend({
  /** The library's function that the line calls, such as GradScaler.step. */
  inside: z.string().optional(),
  /** The function that waits, such as item. */
  call: z.string().optional(),
  count: wholeNumber,
  waitMs: milliseconds,
});

/** Two workloads timed in alternation share all of this but the side. */
const pairSchema = z.object({
  id: z.string(),
  side: z.enum(['before', 'after']),
  outputs: outputDifferenceSchema.optional(),
  /** PyTorch's switches that the two sides set differently. */
  switches: z.array(z.string()).optional(),
});

/** Format version 1. Fields may be added only as optional ones: every released file must open. */
export const measurementSchema = z.object({
  version: z.literal(1),
  source: z.enum(['torch', 'driver']),
  measuredAt: z.iso.datetime({ offset: true }),
  /** Shared by all the files that one command writes, such as the sizes of a sweep. */
  recordingId: z.string().optional(),
  device: z.object({
    name: z.string().min(1),
    /** The compute capability, such as "9.0". */
    capability: z.string().optional(),
    driver: z.string().optional(),
    powerLimitW: z.number().optional(),
  }),
  workload: z.object({
    name: z.string().min(1),
    size: z.number().optional(),
    flops: z.number().positive().optional(),
    items: z.number().positive().optional(),
    fingerprint: z.string().optional(),
    inputFingerprint: z.string().optional(),
  }),
  warmupRuns: wholeNumber.optional(),
  firstCallMs: milliseconds.optional(),
  samples: samplesSchema,
  /** The medians of the same timing around a call that does nothing. */
  emptyCall: z.object({ eventMs: milliseconds, wallMs: milliseconds }).optional(),
  software: z
    .object({
      cuda: z.string(),
      cudnn: z.string(),
      torch: z.string(),
      tf32Matmul: z.boolean(),
      tf32Cudnn: z.boolean(),
    })
    .partial()
    .optional(),
  /** Many calls under one event pair; the times are per call. */
  batch: z
    .object({ calls: wholeNumber.optional(), eventMs: milliseconds, wallMs: milliseconds.optional() })
    .optional(),
  phases: z
    .object({ setupMs: milliseconds, uploadMs: milliseconds, readbackMs: milliseconds })
    .partial()
    .optional(),
  output: z
    .object({
      check: z.enum(['matches', 'close', 'differs', 'unstable', 'none']),
      sha256: z.string().optional(),
      /** The hash covers text, keys and objects too. Without this, it covers only tensors and numbers. */
      hashesAll: z.boolean().optional(),
      notFinite: z.enum(['nan', 'infinity']).optional(),
    })
    .optional(),
  /** Per call, from a separate pass under torch.profiler. */
  kernels: z
    .object({
      count: nonNegativeNumber,
      sumMs: milliseconds,
      /** How long the CPU sat in CUDA calls that wait for the GPU. */
      waitMs: milliseconds.optional(),
    })
    .optional(),
  telemetry: z
    .object({
      atMs: z.array(milliseconds),
      smClockMHz: readings,
      memoryClockMHz: readings,
      powerW: readings,
      loadPercent: readings,
      memoryUsedMiB: readings,
      slowdownMask: readings,
    })
    .optional(),
  conditions: z
    .object({
      launchBlocking: z.boolean(),
      profiled: z.boolean(),
      /** An earlier measurement in this process left the profiler attached. */
      afterProfiler: z.boolean(),
      otherProcesses: wholeNumber,
      cache: z.enum(['warm', 'cold']),
    })
    .partial()
    .optional(),
  /** The empty call's time, which was subtracted from `samples.gpuMs`, or why those samples are missing. */
  gpuAlone: z.object({ emptyMs: milliseconds, leftOut: z.string() }).partial().optional(),
  /** `freeMiB` is what the card had left at the call's peak. */
  memory: z
    .object({ callMiB: nonNegativeNumber, peakMiB: z.number().optional(), freeMiB: z.number().optional() })
    .optional(),
  /** This card's own limits: large products in each precision, and a large copy. */
  peaks: z
    .object({ halfTflops: rate, tf32Tflops: rate, fp32Tflops: rate, fp64Tflops: rate, gbPerSecond: rate })
    .partial()
    .optional(),
  autograd: z
    .object({ graph: z.boolean(), backward: z.boolean(), training: z.boolean() })
    .partial()
    .optional(),
  execution: z
    .object({
      compiled: z.boolean(),
      graphed: z.boolean(),
      anomalyMode: z.boolean(),
      cudnnBenchmark: z.boolean(),
      /** The inputs of convolutions have other shapes from call to call. */
      shapesChange: z.boolean(),
      /** Dynamo's compilations during the timed runs. */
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
      arrays: z.string(),
    })
    .partial()
    .optional(),
  syncs: z.array(syncSiteSchema).optional(),
  /** `slow` is of the slow runs only, where there is a slow tail. */
  cpuLines: z
    .object({ usual: z.array(cpuLineSchema), slow: z.array(cpuLineSchema) })
    .partial()
    .optional(),
  pair: pairSchema.optional(),
  trials: z.array(savedTrialSchema).optional(),
  timeline: savedTimelineSchema.optional(),
});

export type Measurement = z.infer<typeof measurementSchema>;
export type SyncSite = z.infer<typeof syncSiteSchema>;
export type CpuLine = z.infer<typeof cpuLineSchema>;
