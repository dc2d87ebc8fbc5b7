// Declares every finding, with the figures that it carries. docs/findings.md explains them to users.
//
// To add a finding, declare it here and list it in `AnyFinding`. The type checker then asks for its rule and its
// words, and completeness.test.ts asks for its line in the manual and for a recording that shows it.
import type { SyncSite } from '../../recording/schema/lines';
import type { OperatorTotal, WaitKind } from '../../recording/timeline';
import type { IdleCause } from '../bottleneck';
import type { HiddenSync } from '../breakdown';
import type { BlockingCause } from '../clock-pattern';
import type { Compiler } from '../cpu-costs';
import type { Cure } from '../cures/types';
import type { LineFacts } from '../lines';
import type { MemoryPasses } from '../memory-passes';
import type { FasterFormats } from '../number-formats';
import type { Rates } from '../roofline';
import type { SlowTail } from '../slow-tail';
import type { SlowdownReason } from '../throttling';

/** The fields that any finding may have. */
interface BaseFinding {
  /** Tells the forms of one finding apart. */
  cause?: Compiler | KnownIdleCause | WaitKind | SlowCause | 'warm-up';
  /** How much the finding is about. Each finding that has a share says of what. */
  share?: number;
  /** The most of the call's time that any cure could save. Waste without it is ranked as if it took the whole call. */
  savedMs?: number;
  /** Whether a caution is so grave that the median does not stand for the call. */
  voidsMedian?: boolean;
  /** The `id` of the user's line to change, where the rule knows it. */
  lineId?: number;
  /** The first cure that has the facts it needs and gains enough. `detectFindings` adds it, and no rule does. */
  cure?: Cure;
}

/** The event time or the submit time exceeds the wall time that encloses it. */
interface InconsistentClocks extends BaseFinding {
  code: 'inconsistent-clocks';
  /** The clock that is too long. */
  longer: 'eventMs' | 'submitMs';
  /** That clock's median. */
  longerMs: number;
  /** The median wall time. */
  wallMs: number;
}

/** No kernel, copy or fill ran. */
interface NoGpuWork extends BaseFinding {
  code: 'no-gpu-work';
}

/** The GPU worked on after the end event. */
interface MissedWork extends BaseFinding {
  code: 'missed-work';
  /** The median event time, which is too short. */
  eventMs: number;
  /** The median wall time, which covers all of the work. */
  wallMs: number;
  /** Whether a timeline shows the missed work. */
  isSeen: boolean;
  /** The library that made the result, such as "jax". It is absent for PyTorch, and may be "unknown". */
  library?: string;
}

/** The output of the timed calls differs from that of a synchronous call. */
interface OutputDiffers extends BaseFinding {
  code: 'output-differs';
}

/** CUDA_LAUNCH_BLOCKING was set. */
interface LaunchBlocking extends BaseFinding {
  code: 'launch-blocking';
}

/** Another process worked on the GPU. */
interface SharedGpu extends BaseFinding {
  code: 'shared-gpu';
  /** How many other processes had the GPU open. */
  others: number;
}

/** The times were taken under a profiler. */
interface Profiled extends BaseFinding {
  code: 'profiled';
  /** Whether the file is a trace. Otherwise Nsight was attached to a measurement. */
  isTrace: boolean;
}

/** A trace holds the set-up of a first call. */
interface ColdStart extends BaseFinding {
  code: 'cold-start';
  /** How long the calls with set-up take, from the start of the trace. */
  setUpMs: number;
  /** Whether no warm call follows them. */
  isAllCold: boolean;
}

/** The result holds NaN or infinity. */
interface NotFinite extends BaseFinding {
  code: 'not-finite';
  /** Which of the two it holds. */
  holds: 'nan' | 'infinity';
}

/** The timed calls compile kernels, or search for the fastest one. */
interface Compiling extends BaseFinding {
  code: 'compiling';
  cause: Compiler;
  /** Whether Triton's autotuner, or cuDNN's benchmark mode, is timing candidates. */
  isSearching?: boolean;
  /** Whether the call itself calls jax.jit. */
  jitsAnew?: boolean;
}

/** Slow runs lift the mean far above the median. */
interface SlowTailFinding extends BaseFinding, SlowTail {
  code: 'slow-tail';
  /** The median of all the runs. */
  medianMs: number;
  /** How many runs were timed. */
  runs: number;
  /** What the CPU is in during the slow runs, where its stack shows that. */
  under?: 'compiler' | 'gc' | 'loader' | 'loader-workers';
}

/** Autograd's anomaly detection is on. */
interface DebugMode extends BaseFinding {
  code: 'debug-mode';
}

/** A loop repeats work that is too small for the GPU. */
interface PythonLoop extends BaseFinding {
  code: 'python-loop';
  /** The line that starts the loop, or that hides it. */
  start: LineFacts;
  /** The share of the CPU's time that the line to change takes, with the user's functions that it calls. */
  lineShare: number;
  /** How many rounds the loop makes in one call. */
  rounds: number;
  /** What a line calls in each round, where the loop is not written out, as in sum(tensor). */
  hides?: { kind: 'model' | 'operator'; name: string };
  /** Whether each round uses a value from the round before. */
  isSequential: boolean;
  /** The module that each round calls. */
  model?: LineFacts['model'];
  /** The kernels and the waits of all the rounds together. */
  kernels: number;
  waits: number;
  /** Whether the waits are for the size of a result, as with a boolean mask. */
  isForSize: boolean;
  /** `savedMs` as a share of the call. */
  share: number;
  savedMs: number;
}

/** PyTorch computes on CPU tensors while the GPU waits. */
interface CpuTensors extends BaseFinding {
  code: 'cpu-tensors';
  /** The line that does the most of that work. */
  line: LineFacts;
  /** That work on all lines, as a share of the call. */
  share: number;
  savedMs: number;
  /** The part of `savedMs` in which the GPU receives the results. In the rest it idles. */
  uploadMs: number;
}

type KnownIdleCause = Exclude<IdleCause, 'cpu'>;

/** The mean time of one launch and of one kernel, over `count` kernels. */
export interface MeanLaunch {
  count: number;
  launchMs: number;
  kernelMs: number;
  /** Whether the launches take longer than they do on a usual host. */
  isSlow: boolean;
}

/** What the CPU does while the GPU idles. Each `mean` is present only where a launch takes longer than a kernel. */
export type IdleReason =
  /** It launches this many kernels, one by one. */
  | { reason: 'kernels'; kernels?: number; mean?: MeanLaunch }
  /** Most of its launches are these kernels of an optimizer that updates one tensor at a time. */
  | { reason: 'optimizer'; kernels: number; mean?: MeanLaunch }
  /** It pays the fixed cost of entering a compiled function, for very little work. */
  | { reason: 'fixed-cost' }
  /** It prepares and starts the replays of a CUDA graph. */
  | { reason: 'replays' }
  /** It frees memory and allocates it again. */
  | { reason: 'allocator' }
  /** It waits for the GPU this often inside the backward pass. */
  | { reason: 'backward'; waits: number }
  /** It waits for the GPU this often, at this line if the line was recorded. */
  | { reason: 'loop'; waits: number; site?: SyncSite }
  /** It waits for the other ranks in a collective, such as an all-reduce. */
  | { reason: 'collectives' }
  /** It compiles kernels. */
  | { reason: 'compiler' }
  /** It prepares a batch in a DataLoader that has no workers. */
  | { reason: 'loader' }
  /** It waits for the workers of a DataLoader, which it may also start. */
  | { reason: 'loader-workers'; areStarted?: boolean }
  /** It spends `otherMs` on other work than launching, and `cpuShare` of all its time in this operator. */
  | { reason: 'operator'; otherMs: number; operator: string; cpuShare: number }
  /** It spends `otherMs` on other work than launching. */
  | { reason: 'own-code'; otherMs: number }
  /** The recording does not show what it does. */
  | { reason: 'unknown' };

/** The GPU waits for the CPU. */
interface GpuIdle extends BaseFinding {
  code: 'gpu-idle';
  /** It is absent where the recording does not show the CPU's calls. */
  cause?: KnownIdleCause;
  /** The share of the call in which the GPU has no work. */
  idleShare: number;
  savedMs: number;
  /** In a trace, the profiler makes the idle time longer. */
  isTrace: boolean;
}

/** The CPU waits for the GPU inside the call. */
interface HiddenSyncFinding extends BaseFinding, HiddenSync {
  code: 'hidden-sync';
  /** It repeats `kind`, under the name that `report --json` prints. */
  cause?: WaitKind;
  /** The time of the whole call. */
  totalMs: number;
  savedMs: number;
  /** `savedMs` as a share of the call. */
  share: number;
  /** The GPU's time in copies through pageable memory. */
  copyingMs: number;
  /** The rest of the GPU's busy time. */
  computingMs: number;
  /** Whether the wait is GradScaler's check for overflow. */
  isScaler: boolean;
  /** Whether it is for the size of a result, as with a boolean mask. */
  isForSize: boolean;
  /** Whether the wait is for uploads of the model's own weights. */
  isOfWeights: boolean;
  /** Whether the wait is inside a library, where the user cannot remove it. */
  isOutOfReach: boolean;
  /** Whether removing the wait would gain enough. Otherwise the wait only explains the clocks. */
  isWaste: boolean;
  /** In a trace, the profiler distorts the length of the wait. */
  isTrace: boolean;
}

/** The result carries an autograd graph, and no backward pass ran. */
interface AutogradOn extends BaseFinding {
  code: 'autograd-on';
  /** Whether a module is in training mode too. */
  isTraining?: boolean;
  /** The GPU memory that the call takes. */
  callMiB?: number;
}

/** The kinds of work on the GPU that have a known faster form. */
export type SlowCause =
  | 'fp64'
  | 'unfused-attention'
  | 'bf16'
  | 'unaligned'
  | 'fp32'
  | 'optimizer'
  | 'casts'
  | 'layout'
  | 'no-cache'
  | 'elementwise'
  | 'recomputation';

/** What kept scaled_dot_product_attention from its fused kernels. */
export interface AttentionFallback {
  /** The inputs are bf16, for which this card has no fused kernel. */
  lacksBf16: boolean;
  /** The head size, if it is too large for flash attention. */
  wideHead?: number;
  /** The head size, if it is no multiple of 8. */
  oddHead?: number;
  /** K and V have fewer heads than Q. */
  isGrouped: boolean;
}

/** The scores that unfused attention writes to memory: one matrix for each head of each example. */
export interface AttentionScores {
  /** The numbers of queries and of keys. */
  sides: number[];
  /** The sizes along which the matrices are stacked: the batch and the heads. */
  stack: number[];
  /** The size of all the matrices together. */
  mib: number;
  /** How many times that size the call holds at its peak, if it is a small whole number. */
  copies?: number;
}

/** Work on the GPU that has a known faster form. */
interface SlowOp extends BaseFinding {
  code: 'slow-op';
  cause: SlowCause;
  /** The work's share of the GPU's time. */
  share: number;
  savedMs: number;
  /** The least time of the work on this card in each faster form, where the peaks and sizes were recorded. */
  leastMs: { fused?: number; half?: number; tf32?: number; fp32?: number };
  /** How many kernels the work has. */
  kernels: number;
  /** The bytes that it moves through memory, where they can be counted. */
  bytes?: number;
  /** Its passes over memory. */
  trips: MemoryPasses;
  /** For `fp32` and `fp64`, the shorter formats that this card has. */
  formats?: FasterFormats;
  /** Whether most of the work is matrix products, and not convolutions. */
  isMostlyMatmul: boolean;
  /** For `unaligned`, the sizes of the costliest product that are no multiple of 8. */
  oddSizes: number[];
  /** For `unfused-attention`, present if the call already uses scaled_dot_product_attention. */
  fallback?: AttentionFallback;
  /** For `unfused-attention`, whether a fused kernel takes this head size and type. */
  suitsFusedAttention: boolean;
  /** For `unfused-attention`, the scores, if their shape was recorded. */
  scores?: AttentionScores;
  /** Whether the call runs code from torch.compile. */
  isCompiled: boolean;
  /** The memory that the card has left at the call's peak. */
  freeMiB?: number;
}

/** Large work that keeps the GPU busy, yet runs at a small share of what the card can do. */
interface FarFromLimit extends BaseFinding {
  code: 'far-from-limit';
  /** The category of the work, such as "convolution", and its costliest operator. */
  work: { name: string } & Pick<OperatorTotal, 'operator' | 'shapes' | 'types' | 'layer'>;
  /** The work's share of the GPU's time. */
  share: number;
  savedMs: number;
  /** The share of the card's limit that the work reaches. */
  ofLimit: number;
  /** Whether that limit is the card's arithmetic or its memory. */
  bound: Rates['bound'];
  /** Whether it is a convolution whose filter covers its whole input. */
  isOnePatch: boolean;
  /** Whether it is a batch of products of tiny matrices. */
  isTinyProducts: boolean;
  /** A trace has no peaks, so its limit is the speed of its own fastest work. */
  isTrace: boolean;
}

/** The event time is so short that much of it is the launch. */
interface TooShort extends BaseFinding {
  code: 'too-short';
  /** The median event time. */
  eventMs: number;
  /** The time of the GPU alone, with the launch hidden. */
  gpuMs?: number;
  /** The kernels' time under the profiler. */
  kernelsMs?: number;
  /** The time of one call, where many ran between one pair of events. */
  batchMs?: number;
}

/** The call holds the CPU for most of the event time. */
interface NoEarlyReturn extends BaseFinding {
  code: 'no-early-return';
  /** The median time until the call returns. */
  submitMs: number;
  /** The median event time. */
  eventMs: number;
  /** Whether a timer with no sync happens to read the event time. */
  timersAgree: boolean;
  /** What holds the CPU, where the recording shows it. */
  holder?: BlockingCause;
  /** How often the user's lines wait for the GPU. */
  waits: number;
  /** How many kernels the timeline has. */
  kernels?: number;
  /** The share of the call in which the GPU works. */
  busyShare?: number;
}

/** There are so few runs that the median may be chance. */
interface FewSamples extends BaseFinding {
  code: 'few-samples';
  /** How many runs were timed. */
  runs: number;
  /** How many would be enough. */
  enough: number;
}

/** The times move from the first runs to the last. */
interface Drift extends BaseFinding {
  code: 'drift';
  /** It is present where the runs get faster. */
  cause?: 'warm-up';
  /** The median of the first third of the runs. */
  earlyMs: number;
  /** The median of the last third. With `voidsMedian`, these are of all the runs and of the calls after them. */
  lateMs: number;
  /** Whether the CPU sets the pace, so that the GPU's heat cannot be the cause. */
  isOfCpu: boolean;
}

/** The times scatter widely. */
interface Noisy extends BaseFinding {
  code: 'noisy';
  /** The start of the range over which they scatter. */
  lowMs: number;
  /** The end of that range. */
  highMs: number;
  /** Whether the range is the middle half of the samples. With no samples, it is from the median to the p95. */
  isMiddle: boolean;
}

/** An earlier measure() in the same process left the profiler attached. */
interface AfterProfiler extends BaseFinding {
  code: 'after-profiler';
}

/** The card lowered its clocks. */
interface Throttled extends BaseFinding {
  code: 'throttled';
  /** Why it did so. */
  reasons: SlowdownReason[];
  /** In how many readings the clocks were lowered. */
  slowed: number;
  /** How many readings there are. */
  readings: number;
  /** Whether this is more than the steady power limit of any card under full load. */
  changesTimes: boolean;
}

type AnyFinding =
  | InconsistentClocks
  | NoGpuWork
  | MissedWork
  | OutputDiffers
  | LaunchBlocking
  | SharedGpu
  | Profiled
  | ColdStart
  | NotFinite
  | Compiling
  | SlowTailFinding
  | DebugMode
  | PythonLoop
  | CpuTensors
  | (GpuIdle & IdleReason)
  | HiddenSyncFinding
  | AutogradOn
  | SlowOp
  | FarFromLimit
  | TooShort
  | NoEarlyReturn
  | FewSamples
  | Drift
  | Noisy
  | AfterProfiler
  | Throttled;

export type FindingCode = AnyFinding['code'];

/** Any finding or, as in `Finding<'gpu-idle'>`, the findings of some codes. */
export type Finding<Code extends FindingCode = FindingCode> = Extract<AnyFinding, { code: Code }>;
