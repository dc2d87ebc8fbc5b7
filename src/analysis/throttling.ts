// Decodes the reasons for which NVML says that the card lowered its clocks.
import type { Run } from '../recording/run';

/** These bits of NVML's mask slow a busy GPU down. The other bits mean idleness or a chosen clock. */
const SLOWDOWN_BITS = [
  [0x04, 'power limit'],
  [0x08, 'hardware slowdown'],
  [0x60, 'temperature'],
  [0x80, 'power brake'],
] as const;

export type SlowdownReason = (typeof SLOWDOWN_BITS)[number][1];

/** One mask for each reading that NVML answered during the timed runs. */
export const listSlowdownMasks = ({ telemetry }: Run): number[] =>
  telemetry?.slowdownMask?.filter((mask) => mask !== null) ?? [];

/** The reasons that any of these masks gives. */
export function listSlowdownReasons(masks: number[]): SlowdownReason[] {
  return SLOWDOWN_BITS.filter(([bits]) => masks.some((mask) => mask & bits)).map(([, reason]) => reason);
}
