// Reads from a diagnosis what the call stands to gain: nothing, or a part of its time by its first cure.
import type { Diagnosis } from './diagnosis';
import { findFinding } from './findings';

/** Whether the call has no clear fault, so that the news is only where its time goes. */
export function hasNoFault({ mainFact, workFact }: Diagnosis): boolean {
  return mainFact === 'work' && (workFact.kind === 'plain' || workFact.kind === 'step');
}

/** Whether the call runs near the card's limit, and there is nothing to advise. */
export function isHealthy({ healthyAt, cures }: Diagnosis): boolean {
  return healthyAt !== undefined && cures.length === 0;
}

/** What the first cure acts on. */
export interface Stake {
  /** Its share of the call, if that is known. */
  share?: number;
  /** The part of that share in which the GPU uploads what the CPU has computed. In the rest of it, the GPU idles. */
  uploadShare: number;
  /** Whether the cure is for occasional stalls, so that it lowers the mean and leaves the median as it is. */
  isStalls: boolean;
}

export function findStake({ cures: [cure], waste, main, mainFact }: Diagnosis, callMs: number): Stake {
  // A cure that was first found for the slow runs has no share, but may also cure the waste of every run.
  const ofWaste = cure && waste.find((finding) => finding.cure?.code === cure.code)?.cure;
  const cpuTensors = cure?.code === 'compute-on-gpu' ? findFinding(waste, 'cpu-tensors') : undefined;
  return {
    share: cure?.share ?? ofWaste?.share,
    uploadShare: (cpuTensors?.uploadMs ?? 0) / callMs,
    isStalls: mainFact === 'slow-tail' && (main?.code === 'slow-tail' || main?.code === 'compiling'),
  };
}
