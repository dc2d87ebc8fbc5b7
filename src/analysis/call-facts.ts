// Gathers all that is known of one call, be it a measurement's or a typical step of a trace. The rules for
// findings and cures read nothing else, so each rule serves both kinds of recording.
import type { Clock, Run } from '../recording/run';
import type { SyncSite } from '../recording/schema/lines';
import {
  countEvents,
  countTimelineKernels,
  type GpuWork,
  type LayerTotal,
  type OperatorTotal,
} from '../recording/timeline';
import type { Step } from '../recording/trace/typical-step';
import type { Breakdown } from './breakdown';
import { chooseCoveringClock, type ClockPattern } from './clock-pattern';
import { isGpuShared } from './clocks';
import { type CpuCost, listCpuCosts } from './cpu-costs';
import { findGpuGeneration } from './gpu-generation';
import { shareOutWaits } from './line-waits';
import { type CallLine, type CallLines, listSlowLines, listUsualLines } from './lines';
import { listOperations, type Operation, type Peaks } from './roofline';
import { findSlowTail, type SlowTail } from './slow-tail';

/** A fact that the recording lacks is absent or an empty list, and a rule that needs it then finds nothing. */
export interface CallFacts extends CallLines {
  /** The measurement, with every field of its file. A trace has none. */
  run?: Run;
  /** What the measurement's three clocks show together. */
  clockPattern?: ClockPattern;
  /** The measurement's clock that covers all of the work. */
  clock?: Clock;
  slowTail?: SlowTail;
  /** The typical step of a trace. A measurement has none. */
  step?: Step;
  isTrace: boolean;
  /** How long the call takes: the median of `clock`, or the length of `step`. */
  callMs: number;
  /** Where that time goes. It is absent where the file holds only clocks. */
  breakdown?: Breakdown;

  /** The GPU's work, with one row for each kernel under each operator. */
  operators: OperatorTotal[];
  /** The same work, in the order in which it ran. */
  work: GpuWork[];
  /** The part of that work whose FLOPs and bytes can be counted. */
  operations: Operation[];
  layers: LayerTotal[];
  kernelCount?: number;
  /** The launches in the timeline. The replay of a CUDA graph is one launch of many kernels. */
  launchCount: number;
  /** How often the CPU waits for the GPU. */
  waitCount: number;
  /** The user's lines that wait for the GPU, each with its own part of the breakdown's waiting. */
  syncs: SyncSite[];
  /** Where the CPU spends a usual call, the costliest place first. */
  cpuCosts: CpuCost[];
  /** The user's lines in one of the slow calls. */
  slowLines: CallLine[];

  /** How the call runs, as recorded. A trace records only a few of these facts. */
  execution: NonNullable<Run['execution']>;
  /** The call runs code from torch.compile, as recorded or as the names of its kernels show. */
  isCompiled: boolean;
  /** The call replays a CUDA graph, as recorded or as its launches show. */
  isGraphed: boolean;
  device: Run['device'];
  /** The major compute capability: 7 brought tensor cores, and 8 brought TF32 and bf16. */
  generation?: number;
  /** The card's measured peak rates, where they can be trusted. */
  peaks?: Peaks;
  memory?: Run['memory'];
}

/** The kernels that torch.compile generates are named like "triton_poi_fused_add_0". */
const INDUCTOR_KERNEL = /^triton_(poi|red|per|tem)_/;

type Recorded = Pick<Run, 'device' | 'timeline' | 'execution' | 'syncs' | 'kernels' | 'memory'>;

/** The facts that a measurement and a trace have in common. */
function collectCommonFacts(recorded: Recorded, breakdown?: Breakdown) {
  const { device, timeline, execution = {}, memory } = recorded;
  const operators = timeline?.operators ?? [];
  const syncs = shareOutWaits(recorded.syncs ?? [], breakdown?.hiddenSync?.waitMs ?? breakdown?.cpu?.waitMs);
  const kernelCount = timeline ? countTimelineKernels(timeline) : recorded.kernels?.count;
  const launchCount = countEvents(timeline?.launches ?? []);
  return {
    breakdown,
    operators,
    work: timeline?.work ?? [],
    operations: listOperations(operators),
    layers: timeline?.layers ?? [],
    kernelCount,
    launchCount,
    waitCount: countEvents(timeline?.waits ?? syncs),
    syncs,
    lines: [],
    lineSpans: [],
    slowLines: [],
    execution,
    isCompiled: execution.compiled ?? operators.some((row) => INDUCTOR_KERNEL.test(row.symbol ?? '')),
    isGraphed: execution.graphed ?? (launchCount > 0 && (kernelCount ?? 0) > 2 * launchCount),
    device,
    generation: findGpuGeneration(device, operators),
    memory,
  };
}

export function collectRunFacts(run: Run, clockPattern: ClockPattern, breakdown?: Breakdown): CallFacts {
  const clock = chooseCoveringClock(run, clockPattern);
  const timing = { run, clockPattern, clock, callMs: clock.median, isTrace: false };
  // Where the clocks contradict each other, there is no true time for the other facts to explain.
  if (clockPattern.kind === 'inconsistent-clocks')
    return { ...timing, ...collectCommonFacts({ device: run.device }), cpuCosts: [] };
  const common = collectCommonFacts(run, breakdown);
  const usual = listUsualLines(run, common.syncs, breakdown);
  return {
    ...timing,
    ...common,
    ...usual,
    slowLines: listSlowLines(run),
    slowTail: findSlowTail(run, clock),
    cpuCosts: listCpuCosts(usual.lines),
    // On a shared GPU, the peaks were measured while the other process took its turns, so they are too low.
    peaks: isGpuShared(run) ? undefined : run.peaks,
  };
}

export function collectStepFacts(step: Step, breakdown: Breakdown): CallFacts {
  return {
    ...collectCommonFacts(step, breakdown),
    step,
    isTrace: true,
    callMs: breakdown.totalMs,
    cpuCosts: step.cpuCosts,
  };
}
