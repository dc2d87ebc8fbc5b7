// Writes a trace from nested parts. Each kernel runs as soon as it is launched.
import { traceEvent } from './documents';

interface Part {
  cat: string;
  name: string;
  inside: Part[];
  args?: object;
  us?: number;
}

export const kernel = (name: string, us: number): Part => ({ cat: 'kernel', name, us, inside: [] });
export const label = (name: string, ...inside: Part[]): Part => ({ cat: 'user_annotation', name, inside });
export const module = (name: string, ...inside: Part[]): Part => ({
  cat: 'python_function',
  name: `nn.Module: ${name}`,
  inside,
});
export const operator = (name: string, args: object, ...inside: Part[]): Part => ({
  cat: 'cpu_op',
  name,
  args,
  inside,
});
export const backward = (sequence: number, ...inside: Part[]): Part =>
  operator(
    'autograd::engine::evaluate_function: MmBackward0',
    { 'Sequence number': sequence, 'Fwd thread id': 1 },
    ...inside,
  );
export const times = <Each>(length: number, make: (at: number) => Each) =>
  Array.from({ length }, (_, at) => make(at));

export function traceOf(...parts: Part[]) {
  let now = 0;
  function eventsOf({ cat, name, inside, args, us = 1 }: Part, outerThread: number, outerId = 0): object[] {
    const tid = name.startsWith('autograd::') ? 2 : outerThread;
    const start = now;
    now += us;
    // The profiler gives a kernel the "External id" of the innermost operator around its launch.
    const id = cat === 'cpu_op' ? start + 1 : outerId;
    const inner = inside.flatMap((it) => eventsOf(it, tid, id));
    const event = traceEvent(cat, name, start, now - start, { ...args, 'External id': id });
    if (cat !== 'kernel') return [{ ...event, tid }, ...inner];
    const launch = traceEvent('cuda_runtime', 'cudaLaunchKernel', start, 1, { correlation: start });
    return [
      { ...launch, tid },
      { ...event, args: { ...event.args, ...launch.args } },
    ];
  }
  return { traceEvents: parts.flatMap((it) => eventsOf(it, 1)) };
}
