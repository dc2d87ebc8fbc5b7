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
  function eventsOf({ cat, name, inside, args, us = 1 }: Part, outerThread: number): object[] {
    const tid = name.startsWith('autograd::') ? 2 : outerThread;
    const start = now;
    now += us;
    const inner = inside.flatMap((it) => eventsOf(it, tid));
    if (cat !== 'kernel') return [{ ...traceEvent(cat, name, start, now - start, args), tid }, ...inner];
    const launch = traceEvent('cuda_runtime', 'cudaLaunchKernel', start, 1, { correlation: start });
    return [{ ...launch, tid }, traceEvent(cat, name, start, us, launch.args)];
  }
  return { traceEvents: parts.flatMap((it) => eventsOf(it, 1)) };
}
