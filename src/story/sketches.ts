import type { DrawnCall, CpuSpan, GpuSpan } from '../parts/timeline/drawn-call';
import type { RunWording } from './run-wording';

const kernel = (launched: number, from: number, to: number): GpuSpan => ({
  kind: 'kernel',
  launched,
  from,
  to,
});
const cpu = (doing: CpuSpan['doing'], from: number, to: number): CpuSpan => ({ doing, from, to });
const times = <Item>(count: number, item: (start: number) => Item) =>
  Array.from({ length: count }, (_, index) => item(index / count));

function sketch(stretches: CpuSpan[], ...streams: DrawnCall['streams']): DrawnCall {
  return {
    cpu: stretches,
    streams,
    launches: streams.flat().length,
    returned: stretches.at(-1)?.to ?? 0,
    end: 1,
  };
}

const starved = sketch(
  [cpu('launch', 0, 1)],
  times(16, (at) => kernel(at + 0.03, at + 0.03, at + 0.04)),
);
const waiting = [cpu('launch', 0, 0.06), cpu('wait', 0.06, 0.94), cpu('launch', 0.94, 1)];
const hiddenSync = sketch(waiting, [kernel(0.03, 0.06, 0.94)]);

/** A typical call of each kind, for a file that holds no timeline. Not to scale. */
export const SKETCHES: Partial<Record<RunWording['call'], DrawnCall>> = {
  launches: starved,
  hostWork: sketch([cpu('work', 0, 0.52), cpu('launch', 0.52, 0.58)], [kernel(0.55, 0.58, 1)]),
  hiddenSync,
  cheapSync: hiddenSync,
  blockingCopy: sketch(waiting, [{ ...kernel(0.03, 0.06, 0.94), kind: 'copy' }]),
  tooShort: sketch([cpu('launch', 0, 0.7)], [kernel(0.62, 0.76, 0.86)]),
  launchBlocking: sketch(
    times(3, (at) => [cpu('launch', at, at + 0.04), cpu('wait', at + 0.04, at + 1 / 3)]).flat(),
    times(3, (at) => kernel(at + 0.02, at + 0.04, at + 0.32)),
  ),
};
