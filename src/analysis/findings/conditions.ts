// The rules for findings about what was recorded beside the times: the machine, the settings and the result.
import { findBottleneck } from '../bottleneck';
import type { CallFacts } from '../call-facts';
import { isGpuShared } from '../clocks';
import { listSlowdownMasks, listSlowdownReasons } from '../throttling';
import { detectDrift } from './noise';
import type { Finding } from './types';

export function detectNoGpuWork(facts: CallFacts): Finding<'no-gpu-work'> | undefined {
  return findBottleneck(facts) === 'no-gpu' ? { code: 'no-gpu-work' } : undefined;
}

export function detectOutputDiffers({ run }: CallFacts): Finding<'output-differs'> | undefined {
  return run?.output?.check === 'differs' ? { code: 'output-differs' } : undefined;
}

export function detectLaunchBlocking({ run }: CallFacts): Finding<'launch-blocking'> | undefined {
  return run?.conditions?.launchBlocking ? { code: 'launch-blocking' } : undefined;
}

export function detectSharedGpu({ run }: CallFacts): Finding<'shared-gpu'> | undefined {
  if (!run || !isGpuShared(run)) return undefined;
  return { code: 'shared-gpu', others: run.conditions?.otherProcesses ?? 0 };
}

export function detectProfiler({ run, isTrace }: CallFacts): Finding<'profiled'> | undefined {
  return isTrace || run?.conditions?.profiled ? { code: 'profiled', isTrace } : undefined;
}

export function detectColdStart({ step }: CallFacts): Finding<'cold-start'> | undefined {
  if (step?.setUpMs === undefined) return undefined;
  return { code: 'cold-start', setUpMs: step.setUpMs, isAllCold: step.isSetUp };
}

export function detectNotFinite({ run }: CallFacts): Finding<'not-finite'> | undefined {
  return run?.output?.notFinite && { code: 'not-finite', holds: run.output.notFinite };
}

export function detectDebugMode({ execution }: CallFacts): Finding<'debug-mode'> | undefined {
  return execution.anomalyMode ? { code: 'debug-mode' } : undefined;
}

export function detectAutogradOn({ run }: CallFacts): Finding<'autograd-on'> | undefined {
  if (!run?.autograd?.graph || run.autograd.backward !== false) return undefined;
  return { code: 'autograd-on', isTraining: run.autograd.training, callMiB: run.memory?.callMiB };
}

export function detectAfterProfiler({ run }: CallFacts): Finding<'after-profiler'> | undefined {
  return run?.conditions?.afterProfiler ? { code: 'after-profiler' } : undefined;
}

export function detectThrottling(facts: CallFacts): Finding<'throttled'> | undefined {
  const masks = facts.run ? listSlowdownMasks(facts.run) : [];
  const reasons = listSlowdownReasons(masks);
  if (reasons.length === 0) return undefined;
  // Any card under full load reaches its power limit. That matters only if the runs then got slower.
  const drift = detectDrift(facts);
  const gotSlower = drift !== undefined && drift.cause !== 'warm-up';
  return {
    code: 'throttled',
    reasons,
    slowed: masks.filter((mask) => listSlowdownReasons([mask]).length > 0).length,
    readings: masks.length,
    changesTimes: gotSlower || reasons.some((reason) => reason !== 'power limit'),
  };
}
