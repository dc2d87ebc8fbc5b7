// Looks up the facts about one measurement that several parts of its story need.
import type { Analysis } from '../analysis/run-analysis';
import { formatCalledName } from './names';

/** Returns how long the GPU worked. If it never paused, this is the event time, so a film shows one figure and not two. */
export function getGpuBusyMs({ isAllGpuWork, run, breakdown }: Analysis): number | undefined {
  return isAllGpuWork ? run.eventMs.median : breakdown?.busyMs;
}

/** Returns the number of kernels in one call. The recording holds a mean over several calls. */
export function getKernelCount({ run }: Analysis): number | undefined {
  return run.kernels && Math.round(run.kernels.count);
}

export type AutogradMode = 'training' | 'inference';

/** A call that runs a backward pass is a training step. Some probes do not record whether it does. */
export function getAutogradMode({ run }: Analysis): AutogradMode | undefined {
  const hasBackward = run.autograd?.backward;
  if (hasBackward === undefined) return undefined;
  return hasBackward ? 'training' : 'inference';
}

/** Names the function in which a hidden sync waits, such as ".item()". */
export function nameWaitingFunction({ breakdown }: Analysis): string | undefined {
  const site = breakdown?.hiddenSync?.site;
  const name = site?.inside ?? site?.call;
  return name && formatCalledName(name);
}
