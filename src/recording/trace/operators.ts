import { group, sort } from 'd3-array';
import { getEndUs, type HostWork, type Phase, createSpan } from '../timeline';
import { isList } from '../file/json-values';
import { maskOperatorSetting } from '../sharing/private-text';
import { type ApiCall, type HostEvent, readOperatorInputs } from './events';

// A launch belongs to the operator that its thread was in. Older traces have wrong "External id"s, or none.

/** A shorter operator cannot explain a pause of the GPU. */
const LONG_US = 500;

/** The work of the operators nested inside these counts as theirs, so every backend gives the same rows. */
const WHOLE_OPERATOR = /^aten::(convolution|_scaled_dot_product_\w+_attention)(_backward)?$/;

const PHASES_BY_NAME: [RegExp, Phase][] = [
  [/^autograd::engine|Backward\d*$/, 'backward'],
  [/^Optimizer\.step|^aten::(_amp_|_foreach_)/, 'optimizer'],
];
const MACHINERY: [RegExp, string][] = [
  [/_SingleProcessDataLoaderIter/, 'loader'],
  [/_MultiProcessingDataLoaderIter/, 'loader-workers'],
  [/compile_inner|entire_frame_compile|\(dynamo_timed\)/, 'dynamo'],
];

const lookUp = <Value>(table: [RegExp, Value][], name: string) => table.find(([it]) => it.test(name))?.[1];

/** An open operator or annotation on a thread's stack, with what it inherits from the outer ones. */
interface StackEntry {
  event: HostEvent;
  /** The innermost operator: this event, unless it is an annotation or inside a whole operator. */
  operator?: HostEvent;
  phase?: Phase;
  under?: string;
}

/** The operator's inputs, for one piece of its work. Only the first piece counts the operator's call. */
export function readOperatorDetails(operator: HostEvent, isFirst: boolean) {
  const inputs = readOperatorInputs(operator);
  if (!inputs.shapes) return inputs;
  const written = WHOLE_OPERATOR.test(operator.name) && operator.args['Concrete Inputs'];
  return {
    ...inputs,
    ...(isList(written) && { args: written.map(maskOperatorSetting) }),
    calls: Number(isFirst),
  };
}

/** Where each API call was made, and what the CPU spent long stretches in. */
export function readStacks(hostEvents: HostEvent[], apiCalls: ApiCall[]) {
  const frames = new Map<ApiCall, StackEntry>();
  const hostWork = new Map<HostEvent, HostWork>();
  const callsByThread = group(apiCalls, (it) => it.thread);
  for (const [thread, events] of group(hostEvents, (it) => it.thread)) {
    const stack: StackEntry[] = [];
    const frameAt = (atUs: number) => {
      for (let top = stack.at(-1); top && getEndUs(top.event) <= atUs; top = stack.at(-1)) stack.pop();
      return stack.at(-1);
    };
    // The sort is stable, so an operator comes before the call that starts with it.
    const inOrder = sort([...events, ...(callsByThread.get(thread) ?? [])], (it) => it.startUs);
    for (const event of inOrder) {
      const outer = frameAt(event.startUs);
      if (!('isOperator' in event)) {
        if (outer) frames.set(event, outer);
        continue;
      }
      const { name, isOperator } = event;
      const under = outer?.under ?? lookUp(MACHINERY, name);
      const phase = outer?.phase ?? lookUp(PHASES_BY_NAME, name);
      const ownsWork = isOperator && !WHOLE_OPERATOR.test(outer?.operator?.name ?? '');
      stack.push({ event, operator: ownsWork ? event : outer?.operator, phase, under });
      if (event.durationUs < LONG_US || outer?.under) continue;
      // Of nested long events, only the innermost is kept: it names the work most exactly.
      if (outer) hostWork.delete(outer.event);
      hostWork.set(event, { ...createSpan(event.startUs, event.durationUs), name, under });
    }
  }
  return { frames, hostWork: sort(hostWork.values(), (it) => it.startUs) };
}
