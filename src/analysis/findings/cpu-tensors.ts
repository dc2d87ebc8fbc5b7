// The rule for `cpu-tensors`. PyTorch computes on the CPU while the GPU has nothing to do.
import { greatest, sum } from 'd3-array';
import type { CallFacts } from '../call-facts';
import { isInLoader } from '../cpu-costs';
import type { CallLine } from '../lines';
import { listUploads, MAJOR_WASTE_SHARE } from './hidden-sync';
import { scaleToTimedCallMs } from './operator-rows';
import type { Finding } from './types';

/** Work on CPU tensors is a cause once it takes this share of the call. */
const COSTLY_SHARE = 0.15;
/** Work that takes less in each run would gain nothing on the GPU, where a launch costs about as much. */
const LEAST_RUN_MS = 0.03;

/** A DataLoader is meant to work on the CPU, and has a cure of its own. */
const computesOnCpu = ({ cpuTensorMs = 0, runs = 1, under }: CallLine) =>
  cpuTensorMs > LEAST_RUN_MS * runs && !isInLoader({ under });

export function detectCpuTensors(facts: CallFacts): Finding<'cpu-tensors'> | undefined {
  const { breakdown, lines, callMs } = facts;
  const computing = lines.filter(computesOnCpu);
  const line = greatest(computing, (it) => it.cpuTensorMs);
  const tensorMs = sum(computing, (it) => it.cpuTensorMs);
  if (!line || !breakdown?.busyMs || tensorMs < COSTLY_SHARE * callMs) return undefined;
  // Work that the GPU does itself needs no upload, and no wait for one.
  const uploads = listUploads(facts).filter((row) => computing.some(({ id }) => id === row.line));
  const heldMs = tensorMs + sum(computing, (it) => it.waitMs);
  const uploadMs = scaleToTimedCallMs(uploads, facts);
  const savedMs = Math.min(heldMs, breakdown.idleMs) + uploadMs;
  if (savedMs < MAJOR_WASTE_SHARE * callMs) return undefined;
  return {
    code: 'cpu-tensors',
    lineId: line.id,
    line,
    share: Math.min(1, tensorMs / callMs),
    savedMs,
    uploadMs,
  };
}
