// Sketches of typical calls, which the act "call" plays for a file that has no timeline. They are not to scale:
// each lasts from 0 to 1.
import { range } from 'd3-array';
import type { CpuSpan, DrawnCall, GpuSpan } from '../parts/timeline/drawn-call';
import type { RunWording } from './run-wording';

function sketchKernel(launched: number, from: number, to: number): GpuSpan {
  return { kind: 'kernel', launched, from, to };
}

function sketchCpu(doing: CpuSpan['doing'], from: number, to: number): CpuSpan {
  return { doing, from, to };
}

function sketchCall(cpu: CpuSpan[], kernels: GpuSpan[]): DrawnCall {
  return { cpu, streams: [kernels], launches: kernels.length, returned: cpu.at(-1)?.to ?? 0, end: 1 };
}

/** The CPU waits for the GPU inside the call. It looks the same whether or not the wait costs much. */
const SYNC_INSIDE_CALL = sketchCall(
  [sketchCpu('launch', 0, 0.06), sketchCpu('wait', 0.06, 0.94), sketchCpu('launch', 0.94, 1)],
  [sketchKernel(0.03, 0.06, 0.94)],
);

/** With CUDA_LAUNCH_BLOCKING=1, the CPU waits after each launch. The sketch shows three launches. */
const BLOCKING_STARTS = range(3).map((index) => index / 3);

export const SKETCHES: Partial<Record<RunWording['call'], DrawnCall>> = {
  hostWork: sketchCall(
    [sketchCpu('work', 0, 0.52), sketchCpu('launch', 0.52, 0.58)],
    [sketchKernel(0.55, 0.58, 1)],
  ),
  hiddenSync: SYNC_INSIDE_CALL,
  cheapSync: SYNC_INSIDE_CALL,
  tooShort: sketchCall([sketchCpu('launch', 0, 0.7)], [sketchKernel(0.62, 0.76, 0.86)]),
  launchBlocking: sketchCall(
    BLOCKING_STARTS.flatMap((start) => [
      sketchCpu('launch', start, start + 0.04),
      sketchCpu('wait', start + 0.04, start + 1 / 3),
    ]),
    BLOCKING_STARTS.map((start) => sketchKernel(start + 0.02, start + 0.04, start + 0.32)),
  ),
};
