// Findings from what was recorded beside the times: the machine's state, and the call's result.
import type { Run } from '../../recording/run';
import { isGpuShared } from '../clocks';
import type { Known } from './known';
import { detectDrift } from './noise';

/** NVML's reasons that slow a busy GPU down. The other bits mean idleness or a chosen clock. */
const SLOWDOWN_REASONS = [
  [0x04, 'power limit'],
  [0x08, 'hardware slowdown'],
  [0x60, 'temperature'],
  [0x80, 'power brake'],
] as const;

export function listSlowdownReasons({ telemetry }: Run) {
  const masks = telemetry?.slowdownMask ?? [];
  return SLOWDOWN_REASONS.flatMap(([bits, name]) => (masks.some((mask) => (mask ?? 0) & bits) ? name : []));
}

export function detectThrottling(known: Known) {
  const { run } = known;
  const masks = run?.telemetry?.slowdownMask?.filter((mask) => mask !== null) ?? [];
  const slowed = masks.filter((mask) => SLOWDOWN_REASONS.some(([bits]) => mask & bits)).length;
  if (!run || slowed === 0) return undefined;
  const [reasons, drifting] = [listSlowdownReasons(run), detectDrift(known)];
  // Any card under full load reaches its power limit. That matters only if the runs then got slower.
  const changesTimes = reasons.some((it) => it !== 'power limit') || Boolean(drifting && !drifting.cause);
  return { reasons, slowed, readings: masks.length, changesTimes };
}

export function detectSharedGpu({ run }: Known) {
  return run && isGpuShared(run) && { others: run.conditions?.otherProcesses ?? 0 };
}

export const detectProfiler = ({ run, step }: Known) =>
  Boolean(step ?? run?.conditions?.profiled) && { isTrace: step !== undefined };

export const detectColdStart = ({ step }: Known) =>
  step?.setUpMs !== undefined && { setUpMs: step.setUpMs, isAllCold: step.isSetUp };

export const detectNotFinite = ({ run }: Known) => run?.output?.notFinite && { holds: run.output.notFinite };

export function detectAutogradOn({ run }: Known) {
  const { graph, backward, training } = run?.autograd ?? {};
  return graph && backward === false && { isTraining: training, callMiB: run?.memory?.callMiB };
}
