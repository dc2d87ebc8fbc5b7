// Finds the operator behind each of the CPU's calls to CUDA: it is the one that the call's thread was inside.
// The profiler's "External id" would say the same, but older traces have wrong ids or none.
import { group, sort } from 'd3-array';
import { isList } from '../../common/json-values';
import { maskOperatorSetting } from '../sharing/private-text';
import { createSpan, getEndUs, type GpuWork, type HostWork, type Phase } from '../timeline';
import { normalizeType } from '../windows-names';
import { type ApiCall, type HostEvent, readId } from './events';

/** A shorter operator cannot explain a pause of the GPU. */
const MIN_HOST_WORK_US = 500;

/** These operators own the work of the operators inside them, so that every backend gives the same rows. */
const COMPOSITE_OPERATOR = /^aten::(convolution|_scaled_dot_product_\w+_attention)(_backward)?$/;

const PHASES_BY_NAME: [RegExp, Phase][] = [
  [/^autograd::engine|Backward\d*$/, 'backward'],
  [/^Optimizer\.step|^aten::(_amp_|_foreach_)/, 'optimizer'],
];
/** The values of `under`: the loaders and the compiler, in which the CPU does other work than launching. */
const UNDER_BY_NAME: [RegExp, string][] = [
  [/_SingleProcessDataLoaderIter/, 'loader'],
  [/_MultiProcessingDataLoaderIter/, 'loader-workers'],
  [/compile_inner|entire_frame_compile|\(dynamo_timed\)/, 'dynamo'],
];

function lookUp<Value>(table: [RegExp, Value][], name: string): Value | undefined {
  return table.find(([pattern]) => pattern.test(name))?.[1];
}

/** An open operator or label on a thread's stack, with what it inherits from those around it. */
export interface StackEntry {
  event: HostEvent;
  /** The innermost operator. That is `event`, unless `event` is a label or lies inside a composite operator. */
  operator?: HostEvent;
  phase?: Phase;
  under?: string;
}

const isShape = (value: unknown): value is number[] =>
  isList(value) && value.every((size) => typeof size === 'number');

/**
 * The operator's inputs, if the profiler recorded them, for one kernel or copy that it launched. Only the first of
 * these counts the operator's call.
 */
export function readOperatorDetails({ name, args }: HostEvent, isFirst: boolean): GpuWork['details'] {
  const { 'Input Dims': shapes, 'Input type': types, 'Concrete Inputs': settings } = args;
  if (!isList(shapes) || !isList(types)) return {};
  // The arguments of any other operator may be the user's data.
  const hasSettings = COMPOSITE_OPERATOR.test(name) && isList(settings);
  return {
    // An input that is a list of tensors has a list of shapes, and gets an empty shape here.
    shapes: shapes.map((shape) => (isShape(shape) ? shape : [])),
    types: types.map((type) => normalizeType(readId(type) ?? '')),
    ...(hasSettings && { args: settings.map(maskOperatorSetting) }),
    calls: Number(isFirst),
  };
}

function createStackEntry(event: HostEvent, outer?: StackEntry): StackEntry {
  const ownsWork = event.isOperator && !COMPOSITE_OPERATOR.test(outer?.operator?.name ?? '');
  return {
    event,
    operator: ownsWork ? event : outer?.operator,
    phase: outer?.phase ?? lookUp(PHASES_BY_NAME, event.name),
    under: outer?.under ?? lookUp(UNDER_BY_NAME, event.name),
  };
}

/** Replays each thread's stack. It returns where each API call was made, and where the CPU spent long stretches. */
export function readStacks(hostEvents: HostEvent[], apiCalls: ApiCall[]) {
  const stackByCall = new Map<ApiCall, StackEntry>();
  const hostWork = new Map<HostEvent, HostWork>();
  const callsByThread = group(apiCalls, (call) => call.thread);
  for (const [thread, threadEvents] of group(hostEvents, (event) => event.thread)) {
    const stack: StackEntry[] = [];
    // The sort is stable, so an operator comes before an API call that starts at the same time.
    const inOrder = sort([...threadEvents, ...(callsByThread.get(thread) ?? [])], (event) => event.startUs);
    for (const event of inOrder) {
      stack.length = stack.findLastIndex((open) => getEndUs(open.event) > event.startUs) + 1;
      const outer = stack.at(-1);
      const isApiCall = !('isOperator' in event);
      if (isApiCall) {
        if (outer) stackByCall.set(event, outer);
        continue;
      }
      const entry = createStackEntry(event, outer);
      stack.push(entry);
      if (event.durationUs < MIN_HOST_WORK_US || outer?.under) continue;
      // Of nested long events only the innermost is kept, because it names the work most exactly.
      if (outer) hostWork.delete(outer.event);
      hostWork.set(event, {
        ...createSpan(event.startUs, event.durationUs),
        name: event.name,
        under: entry.under,
      });
    }
  }
  return { stackByCall, hostWork: sort(hostWork.values(), (span) => span.startUs) };
}
