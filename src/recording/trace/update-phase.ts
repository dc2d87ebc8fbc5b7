// Finds the work that belongs to the update of the weights although it runs outside `optimizer.step()`.
import { bisectRight, max, rollup } from 'd3-array';
import { mergeSpans } from '../intervals';
import { type Call, getLaunchUs, type GpuWork } from '../timeline';
import type { HostEvent } from './events';

/**
 * Moves work from the forward phase to the optimizer's, as the probe does, if it zeroes the gradients or follows
 * the last backward pass of its call. That covers clipping, unscaling and an update that is written by hand.
 */
export function markUpdateWork(work: GpuWork[], calls: Call[], hostEvents: HostEvent[]): GpuWork[] {
  const callStarts = calls.map((call) => call.startUs);
  const findCallIndex = (piece: GpuWork) => bisectRight(callStarts, getLaunchUs(piece)) - 1;
  const backwardWork = work.filter((piece) => piece.phase === 'backward');
  const backwardEndByCall = rollup(backwardWork, (pieces) => max(pieces, getLaunchUs), findCallIndex);
  const followsBackward = (piece: GpuWork) =>
    getLaunchUs(piece) > (backwardEndByCall.get(findCallIndex(piece)) ?? Infinity);

  const zeroings = mergeSpans(hostEvents.filter((event) => event.name.startsWith('Optimizer.zero_grad')));
  const zeroingStarts = zeroings.map(([startUs]) => startUs);
  function zeroesGradients(piece: GpuWork): boolean {
    const [, endUs = -Infinity] = zeroings[bisectRight(zeroingStarts, getLaunchUs(piece)) - 1] ?? [];
    return getLaunchUs(piece) < endUs;
  }

  // Work with no recorded launch may have been launched at any time, so it keeps its phase.
  const isUpdate = (piece: GpuWork) =>
    piece.phase === 'forward' &&
    piece.launchUs !== undefined &&
    (followsBackward(piece) || zeroesGradients(piece));
  return work.map((piece) => (isUpdate(piece) ? { ...piece, phase: 'optimizer' } : piece));
}
