// Declares the code of every cure, and what a cure holds once it is chosen. docs/cures.md explains them to users.
//
// To add a cure, add its code to one of the three lists. The type checker then asks for its definition and its
// words, and completeness.test.ts asks for its row in the manual and for a recording that needs it.
import type { SyncSite } from '../../recording/schema/lines';
import type { TimedTrial } from '../trials';

/** The cures for what makes the times doubtful. They are defined in doubts.ts. */
export type DoubtCureCode =
  | 'measure-again'
  | 'move-to-gpu'
  | 'wait-stream'
  | 'block-until-ready'
  | 'find-race'
  | 'check-inputs'
  | 'unset-launch-blocking'
  | 'free-gpu'
  | 'no-profiler'
  | 'warm-up'
  | 'dynamic-shapes'
  | 'bucket-key'
  | 'jit-once'
  | 'benchmark-off'
  | 'freeze-gc'
  | 'find-stall';

/** The cures for a CPU and a GPU that wait for each other. They are defined in waiting.ts. */
export type WaitingCureCode =
  | 'anomaly-off'
  | 'remove-loop'
  | 'compute-on-gpu'
  | 'fused-optimizer'
  | 'keep-weights'
  | 'upload-once'
  | 'pin-memory'
  | 'keep-cache'
  | 'remove-sync'
  | 'batch-loop'
  | 'static-cache'
  | 'cuda-graph'
  | 'compile-more'
  | 'keep-workers'
  | 'loader-workers';

/** The cures that give the GPU less to do. They are defined in work.ts. */
export type WorkCureCode =
  | 'eval-no-grad'
  | 'no-grad'
  | 'last-logits'
  | 'raise-recompile-limit'
  | 'compile'
  | 'tf32'
  | 'autocast'
  | 'fp32'
  | 'fp16'
  | 'pad'
  | 'repeat-heads'
  | 'fused-attention'
  | 'channels-last'
  | 'no-checkpointing'
  | 'patches-as-product'
  | 'larger-products'
  | 'kv-cache';

export type CureCode = DoubtCureCode | WaitingCureCode | WorkCureCode;

/** What one recording adds to a cure's words and to its sample of code. */
export interface CureDetails {
  /** Another cure that must be applied before this one can work. */
  needs?: 'remove-sync';
  /** The wait that `needs` refers to. */
  site?: SyncSite;
  /** Each size to pad, and what to pad it to. */
  sizes?: [from: number, to: number][];
  /** The class of the optimizer that the call steps. */
  optimizer?: string;
  variant?:
    /** `pin-memory` for a copy to the CPU, and not to the GPU. */
    | 'readback'
    /** `remove-sync` for a call of synchronize(), and not a read of a value. */
    | 'explicit'
    /** `remove-loop` for a loop that calls a model in each round. */
    | 'model'
    /** `remove-loop` for a loop that launches no kernel, as one that fills a tensor on the CPU. */
    | 'filling'
    /** `remove-loop` for a loop inside a function that the line calls, such as Python's sum(). */
    | 'hidden'
    /** `remove-loop` for a loop whose rounds depend on each other. */
    | 'sequential'
    /** `channels-last` for 3D convolutions. */
    | '3d'
    /** `autocast` to bf16, and not to fp16. */
    | 'bf16'
    /** `loader-workers` for a DataLoader that has some workers already. */
    | 'more';
}

/** A cure as it applies to one recording. */
export interface Cure extends CureDetails {
  code: CureCode;
  /** The share of the call that goes to what it cures, if that is known. */
  share?: number;
  /** The call's time after the cure, where the facts give one. */
  restMs?: number;
  /** The call's time divided by `restMs`. It is present only where the cure cannot beat that time. */
  mostGain?: number;
  /** The trial in which --tune measured its gain. It takes the place of the estimates. */
  measured?: TimedTrial;
}
