// Builds a `Trace` from the events of a profiler's file. The other files of this folder each do one step of that.
// The probe reads traces by the same rules, and test/recording/probe-agreement.test.ts holds the two together.
import { measureCoveredUs } from '../intervals';
import { nameKernel } from '../kernel-names';
import { fusableOptimizerSchema } from '../schema/measurement';
import { createSpan, type GpuWork, isHostCopy, type Phase, type Trace } from '../timeline';
import { classifyApiCalls } from './api-calls';
import { splitIntoCalls } from './calls';
import type { ApiCall, HostEvent, TraceEvents, WorkEvent } from './events';
import { readLayers } from './layers';
import { readOperatorDetails, readStacks, type StackEntry } from './operators';
import { findSetUpSpans, separateSetUp } from './set-up';
import { sumTraceWork } from './totals';
import { markUpdateWork } from './update-phase';

const COMPILED_CODE = /^(Torch-Compiled Region|CompiledFunction)/;

/** PyTorch labels each update with its optimizer's class, as in "Optimizer.step#AdamW.step". */
function findFusableOptimizer(hostEvents: HostEvent[]): Trace['execution']['fusableOptimizer'] {
  if (hostEvents.some((event) => event.name.startsWith('aten::_fused_'))) return undefined;
  const classes = hostEvents.flatMap((event) => /^Optimizer\.step#(\w+)/.exec(event.name)?.[1] ?? []);
  // Many releases of PyTorch fuse Adagrad on the CPU alone, and a trace does not record its release.
  const allFusable = fusableOptimizerSchema.exclude(['Adagrad']).array().safeParse(classes);
  return allFusable.data?.[0];
}

/** Gives each kernel, copy and fill its short name, and the operator, phase and layer that launched it. */
function describeWork(
  events: TraceEvents,
  launchByCorrelation: Map<string | undefined, ApiCall>,
  stackByCall: Map<ApiCall, StackEntry>,
  isTraining: boolean,
): GpuWork[] {
  const symbols = new Set(events.work.map((event) => event.symbol));
  const kernelNames = new Map([...symbols].map((symbol) => [symbol, nameKernel(symbol)]));
  const placeByCall = readLayers(events);
  const seenOperators = new Set<HostEvent | undefined>();

  function findPhase(event: WorkEvent, stack?: StackEntry): Phase | undefined {
    if (!isTraining) return undefined;
    return isHostCopy(event) ? 'copy' : (stack?.phase ?? 'forward');
  }

  return events.work.map((event) => {
    const { kind, symbol, bytes, device, stream, startUs, durationUs } = event;
    const launch = launchByCorrelation.get(event.correlation);
    const stack = launch && stackByCall.get(launch);
    // The operator around the replay of a CUDA graph is not the one that asked for the graph's kernels.
    const operator = launch?.name.includes('GraphLaunch') ? undefined : stack?.operator;
    const isFirstOfOperator = !seenOperators.has(operator);
    seenOperators.add(operator);
    return {
      kind,
      name: kind === 'kernel' ? (kernelNames.get(symbol) ?? kind) : kind,
      operator: operator?.name,
      phase: findPhase(event, stack),
      details: { symbol, bytes, ...(operator && readOperatorDetails(operator, isFirstOfOperator)) },
      place: launch && placeByCall.get(launch),
      device,
      stream,
      launchUs: launch?.startUs,
      ...createSpan(startUs, durationUs),
    };
  });
}

export function buildTrace(events: TraceEvents): Omit<Trace, 'kind' | 'device'> {
  const { hostEvents } = events;
  const { launches, graphLaunches, waits: allWaits, launchByCorrelation } = classifyApiCalls(events);
  const { stackByCall, hostWork } = readStacks(hostEvents, events.apiCalls);
  const isTraining =
    [...stackByCall.values()].some((stack) => stack.phase === 'backward') ||
    hostEvents.some((event) => event.name.startsWith('Optimizer.step'));
  const describedWork = describeWork(events, launchByCorrelation, stackByCall, isTraining);
  const setUpSpans = findSetUpSpans(events, hostWork);
  const { calls, waits } = splitIntoCalls(events, describedWork, allWaits, setUpSpans);
  const work = markUpdateWork(describedWork, calls, hostEvents);
  const setUp = separateSetUp(setUpSpans, calls, work, events.apiCalls);
  return {
    timeline: {
      calls: setUp.calls,
      waits,
      work,
      launches,
      // The profiler makes the launch of a graph about ten times slower, because it prepares to trace every node.
      overhead: [...events.overhead, ...graphLaunches, ...setUp.allocations],
      ...sumTraceWork(work),
      busyUs: measureCoveredUs(work),
    },
    hostWork,
    setUpUntilUs: setUp.untilUs,
    execution: {
      // Older releases of PyTorch do not label compiled code, so a missing label leaves the question open.
      compiled: hostEvents.some((event) => COMPILED_CODE.test(event.name)) || undefined,
      graphed: graphLaunches.length > 0,
      // In training, only anomaly detection runs this operator, to test each gradient for NaN.
      anomalyMode: isTraining && hostEvents.some((event) => event.name === 'aten::_is_any_true'),
      fusableOptimizer: findFusableOptimizer(hostEvents),
    },
  };
}
