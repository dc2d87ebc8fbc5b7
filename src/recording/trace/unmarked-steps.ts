// Finds the borders between the steps of a trace that has no labels, ProfilerStep marks or syncs to show them.
// In this file, `launched` is the GPU's work in order of launch.
import { bisector, max, permute, range } from 'd3-array';
import { getEndUs, getLaunchUs, type GpuWork, type Span, sumDurations } from '../timeline';
import type { HostEvent, TraceEvents } from './events';
import { findExactPeriod, findRoundEnds } from './repeats';

const byLaunch = bisector(getLaunchUs);

/** Whether the last `launchCount` launches are a whole step, and not one round of a loop inside a step. */
function isWholeStep(
  launchCount: number,
  launched: GpuWork[],
  { hostEvents, modules }: TraceEvents,
): boolean {
  const countLaunches = (span: Span) =>
    byLaunch.left(launched, getEndUs(span)) - byLaunch.left(launched, span.startUs);
  // If one operator, label or module holds two rounds, the loop runs inside it.
  if ([...hostEvents, ...modules].some((event) => countLaunches(event) >= 2 * launchCount)) return false;
  // A first call may run other kernels than the later ones, but it has their phases and mostly their operators.
  const lastStep = launched.slice(-launchCount);
  const stepPhases = new Set(lastStep.map((piece) => piece.phase));
  const stepOperators = new Set(lastStep.map((piece) => piece.operator));
  const kernels = launched.filter((piece) => piece.kind === 'kernel');
  const familiarKernels = kernels.filter((kernel) => stepOperators.has(kernel.operator));
  return (
    kernels.every((kernel) => stepPhases.has(kernel.phase)) &&
    2 * sumDurations(familiarKernels) >= sumDurations(kernels)
  );
}

/** The index of each step's last launch, where the very same kernels repeat. The last step is left out. */
function findExactStepEnds(launched: GpuWork[], setUp: Span[], events: TraceEvents): number[] {
  const afterSetUp = launched.slice(byLaunch.left(launched, max(setUp, getEndUs) ?? 0));
  const repeating = findExactPeriod(launched) ? launched : afterSetUp;
  const period = findExactPeriod(repeating);
  if (!period || !isWholeStep(period, launched, events)) return [];
  // The launches before the repeats belong to the first call, and it needs at least half a step's launches.
  // `range` stops short of its bound, so the bound is one below the last launch before the repeats.
  const lastBeforeRepeats = launched.length - repeating.length - 1;
  const earliestEnd = Math.max(period / 2, lastBeforeRepeats - 1);
  return range(launched.length - period - 1, earliestEnd, -period).reverse();
}

/** The same indices, where the steps are only nearly alike. */
function findSimilarStepEnds(launched: GpuWork[], events: TraceEvents): number[] {
  const ends = findRoundEnds(launched, events.hostEvents);
  const lastEnd = ends.at(-1);
  return lastEnd !== undefined && isWholeStep(launched.length - 1 - lastEnd, launched, events) ? ends : [];
}

/** When each training step ends. A step may run several optimizers, and ends with the last of them. */
function findOptimizerBorders(updates: HostEvent[], launched: GpuWork[]): number[] {
  return updates
    .filter((update) => {
      const nextPhase = launched[byLaunch.left(launched, getEndUs(update))]?.phase;
      return nextPhase !== undefined && nextPhase !== 'optimizer';
    })
    .map(getEndUs);
}

/** The times at which one step ends and the next begins: after the optimizer, or else where the kernels repeat. */
export function findUnmarkedBorders(events: TraceEvents, launched: GpuWork[], setUp: Span[]): number[] {
  const updates = events.hostEvents.filter((event) => event.name.startsWith('Optimizer.step'));
  if (findOptimizerBorders(updates, launched).length > 0) {
    // What follows the last update is no whole step, so it stays with the step before.
    return findOptimizerBorders(updates.slice(0, -1), launched);
  }
  const exactEnds = findExactStepEnds(launched, setUp, events);
  const similarEnds = findSimilarStepEnds(launched, events);
  // An exact period may start only after the last kernel has loaded, and so miss several steps before that.
  const missesSteps = exactEnds[0] === undefined || (similarEnds[1] ?? Infinity) < exactEnds[0];
  const lastLaunches = permute(launched, missesSteps ? similarEnds : exactEnds);
  // A step begins right after the last launch of the step before, so it includes the preparation of its input.
  return lastLaunches.map((piece) => getLaunchUs(piece) + 1);
}
