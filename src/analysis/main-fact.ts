// Chooses the one fact about a call that a reader should hear first, such as on the cover of a film.
import { sum } from 'd3-array';
import type { Bottleneck } from './bottleneck';
import type { CallFacts } from './call-facts';
import type { CostlyLine } from './costly-line';
import type { Cure } from './cures';
import {
  type CodeOfKind,
  type Finding,
  findFinding,
  isOfKind,
  type SlowCause,
  type WasteCode,
} from './findings';
import type { GpuShares } from './gpu-shares';
import { HOST_COPY_CATEGORIES } from './work-categories';

export type MainFact =
  /** Nothing ran on the GPU. */
  | 'no-gpu-work'
  /** The trace holds only a first call. */
  | 'set-up'
  /** Some runs take far longer than the rest. */
  | 'slow-tail'
  /** Anomaly detection is on. */
  | 'anomaly'
  /** The GPU waits for a DataLoader. */
  | 'loader'
  /** The GPU waits for `diagnosis.line`. */
  | 'line'
  /** The GPU waits for the launches of many small kernels. */
  | 'launches'
  /** The GPU idles for any other reason. */
  | 'idle'
  /** The CPU waits for the GPU inside the call. */
  | 'sync'
  /** What matters is the GPU's own work, which `diagnosis.workFact` describes. */
  | 'work'
  /** The GPU is the bottleneck, and the file does not show its work. */
  | 'gpu';

/** What matters most about the GPU's own work. */
export interface WorkFact {
  kind:
    | Exclude<CodeOfKind<'gpu-waste'>, 'slow-op'>
    | SlowCause
    /** The model's weights are uploaded in every call. */
    | 'weights'
    /** The GPU mostly idles, so its work matters little. */
    | 'little'
    /** Copies go through pageable memory. */
    | 'pageable'
    /** It is a training step with no known waste on the GPU. */
    | 'step'
    /** It is any other call with no known waste on the GPU. */
    | 'plain';
  /** The share of the GPU's time that the fact is about, or else the share of the costliest category of work. */
  share: number;
}

export interface HeadlineFacts {
  mainFact: MainFact;
  workFact: WorkFact;
  /** Whether the GPU idles while a DataLoader, or its workers, prepare the batch. */
  isWaitingForLoader: boolean;
}

export type IdleLevel = 'mostly' | 'often' | 'slightly';

/** The fields of the diagnosis from which its headline facts are chosen. */
interface Conclusions {
  pace: Bottleneck;
  waste: Finding<WasteCode>[];
  main?: Finding;
  idles?: IdleLevel;
  cures: Cure[];
  line?: CostlyLine;
}

function findWorkFact(conclusions: Conclusions, { operators, stepPhases }: GpuShares): WorkFact {
  const { pace, waste, main, idles, cures } = conclusions;
  const copyShare = sum(operators, ({ name, share }) => (HOST_COPY_CATEGORIES.includes(name) ? share : 0));
  const topShare = operators[0]?.share ?? 0;
  if (cures[0]?.code === 'keep-weights') return { kind: 'weights', share: copyShare };
  if (idles === 'mostly' && pace !== 'set-up') return { kind: 'little', share: topShare };
  if (main?.cure?.code === 'pin-memory' && copyShare > 0) return { kind: 'pageable', share: copyShare };
  const gpuWaste = waste.find(isOfKind('gpu-waste'));
  if (!gpuWaste) return { kind: stepPhases ? 'step' : 'plain', share: topShare };
  const kind = gpuWaste.code === 'slow-op' ? gpuWaste.cause : gpuWaste.code;
  return { kind, share: gpuWaste.share ?? topShare };
}

export function findHeadlineFacts(
  conclusions: Conclusions,
  shares: GpuShares,
  facts: CallFacts,
): HeadlineFacts {
  const { pace, waste, main, line } = conclusions;
  const workFact = findWorkFact(conclusions, shares);
  const idleReason = findFinding(waste, 'gpu-idle')?.reason;
  const isWaitingForLoader = idleReason === 'loader' || idleReason === 'loader-workers';
  // A few slow runs are not the news about a call that waits for its data in every run, unless their line is known.
  const isAlwaysStarved = isWaitingForLoader && conclusions.idles === 'mostly' && line?.why !== 'slow-runs';

  // The first that holds is the main fact: what changes the meaning of the times, then the most specific cause.
  const candidates: [MainFact, holds: boolean][] = [
    ['no-gpu-work', pace === 'no-gpu'],
    ['set-up', pace === 'set-up'],
    ['slow-tail', facts.slowTail !== undefined && !isAlwaysStarved],
    ['anomaly', findFinding(waste, 'debug-mode') !== undefined],
    ['work', workFact.kind === 'weights'],
    ['loader', isWaitingForLoader],
    [
      'line',
      line?.isCause === true && (pace === 'host-work' || pace === 'waits' || main?.code === 'python-loop'),
    ],
    ['launches', idleReason === 'kernels'],
    ['idle', pace !== 'gpu' && pace !== 'copies' && pace !== 'unknown'],
    ['sync', main?.code === 'hidden-sync' && workFact.kind !== 'pageable'],
    ['work', shares.operators.length > 0],
  ];
  const mainFact = candidates.find(([, holds]) => holds)?.[0] ?? 'gpu';
  return { mainFact, workFact, isWaitingForLoader };
}
