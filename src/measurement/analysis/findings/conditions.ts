import type { Run } from '../../run';
import { counted, type Finding, finding } from './finding';

/** NVML's reasons that slow a busy GPU down. The other bits mean idleness or a chosen clock. */
const SLOWDOWN_REASONS = [
  [0x04, 'power limit'],
  [0x08, 'hardware slowdown'],
  [0x60, 'temperature'],
  [0x80, 'power brake'],
] as const;

export type SlowdownReason = (typeof SLOWDOWN_REASONS)[number][1];

export function slowdownReasons({ telemetry }: Run): SlowdownReason[] {
  const masks = telemetry?.slowdownMask ?? [];
  return SLOWDOWN_REASONS.flatMap(([bits, name]) => (masks.some((mask) => (mask ?? 0) & bits) ? name : []));
}

function throttling(run: Run): Finding | undefined {
  const reasons = slowdownReasons(run);
  if (reasons.length === 0) return undefined;
  const masks = run.telemetry?.slowdownMask?.filter((mask) => mask !== null) ?? [];
  const slowed = masks.filter((mask) => SLOWDOWN_REASONS.some(([bits]) => mask & bits)).length;
  return finding(
    'throttled',
    `The GPU lowered its clocks in ${slowed} of ${counted(masks.length, 'reading')} (${reasons.join(', ')}). ` +
      'The times hold for this card under sustained load.',
    'Before comparing, check its cooling and power limit, or lock its clocks.',
  );
}

function sharing(others = 0): Finding | undefined {
  if (others === 0) return undefined;
  return finding(
    'shared-gpu',
    `${counted(others, 'other process', 'other processes')} had the GPU open, and any work from there is counted in these times.`,
    { code: 'free-gpu' },
  );
}

const LAUNCH_BLOCKING = finding(
  'launch-blocking',
  'CUDA_LAUNCH_BLOCKING was set, so every launch waited for its kernel.',
  { code: 'unset-launch-blocking' },
);
const PROFILED = finding(
  'profiled',
  'These runs were made for a profiler, whose overhead inflates the times.',
  { code: 'no-profiler' },
);
const AFTER_PROFILER = finding(
  'after-profiler',
  'An earlier measure() in this process left the profiler attached, which makes launches 20 to 60% slower.',
  'Restart Python before each measurement, or compare two functions at once with measure(a, versus=b).',
);

/** Findings from the state of the machine. */
export function conditionFindings(run: Run): Finding[] {
  const { otherProcesses, launchBlocking, profiled, afterProfiler } = run.conditions ?? {};
  return [
    throttling(run),
    sharing(otherProcesses),
    launchBlocking && LAUNCH_BLOCKING,
    profiled && PROFILED,
    afterProfiler && AFTER_PROFILER,
  ].flatMap((it) => it || []);
}
