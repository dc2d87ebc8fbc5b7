import type { Run } from '../../run';
import { counted, type Finding, type FindingCode } from './finding';

/** NVML's reasons that slow a busy GPU down. The other bits mean idleness or a chosen clock. */
const SLOWDOWN_REASONS = [
  [0x04, 'power limit'],
  [0x08, 'hardware slowdown'],
  [0x60, 'temperature'],
  [0x80, 'power brake'],
] as const;

function throttling({ telemetry }: Run): string | undefined {
  const masks = telemetry?.slowdownMask?.filter((mask) => mask !== null) ?? [];
  const reasons = SLOWDOWN_REASONS.filter(([bits]) => masks.some((mask) => mask & bits));
  if (reasons.length === 0) return undefined;
  const slowed = masks.filter((mask) => reasons.some(([bits]) => mask & bits)).length;
  return (
    `The GPU lowered its clocks in ${slowed} of ${counted(masks.length, 'reading')} (${reasons.map(([, name]) => name).join(', ')}). ` +
    'The times hold for this card under sustained load. Before comparing, check its cooling and power limit, or lock its clocks.'
  );
}

function sharing({ conditions }: Run): string | undefined {
  if (!conditions?.otherProcesses) return undefined;
  return (
    `${counted(conditions.otherProcesses, 'other process', 'other processes')} had the GPU open, and any work from there ` +
    'is counted in these times. Free the GPU (nvidia-smi lists its users), or choose another with --device.'
  );
}

const LAUNCH_BLOCKING =
  'CUDA_LAUNCH_BLOCKING was set, so every launch waited for its kernel. It is meant for debugging: unset it and measure again.';
const PROFILED =
  'These runs were made for a profiler, whose overhead inflates the times. Measure again without it (no --nsight) for figures to publish.';
const OUTPUT_DIFFERS =
  "The timed calls' output differs from a synchronous reference, so the times may be those of wrong work. " +
  'Look for a race between streams, or a buffer that is read before it is ready.';

/** Findings from facts that the probe recorded beside the clocks. */
export function conditionFindings(run: Run): Finding[] {
  const candidates: [FindingCode, string | false | undefined][] = [
    ['throttled', throttling(run)],
    ['shared-gpu', sharing(run)],
    ['launch-blocking', run.conditions?.launchBlocking && LAUNCH_BLOCKING],
    ['profiled', run.conditions?.profiled && PROFILED],
    ['output-differs', run.output?.check === 'differs' && OUTPUT_DIFFERS],
  ];
  return candidates.flatMap(([code, message]) => (message ? [{ code, message }] : []));
}
