// Reads the places where the CPU spends its time: the user's lines in a measurement, and operators in a trace.
import { sort, sum } from 'd3-array';
import type { Run } from '../recording/run';
import type { CallLine } from './lines';

/** A share of the CPU's time. A measurement gives the user's line, and a trace only the operator, as `inside`. */
export type CpuCost = { share: number } & Partial<Pick<CallLine, 'file' | 'inside' | 'under'>>;

/** The costliest comes first. */
export function listCpuCosts(lines: CallLine[]): CpuCost[] {
  const costs = lines.map(({ cpuShare, file, inside, under }) => ({ share: cpuShare, file, inside, under }));
  return sort(costs, (cost) => -cost.share);
}

/** A line, an operator or a library is named as a cause once it takes this share of the CPU's time. */
export const LARGE_CPU_SHARE = 0.3;

/** Whether the matching places together take enough of the CPU's time to be named as a cause. */
export function isLargeCpuShare(costs: CpuCost[], matches: (cost: CpuCost) => unknown): boolean {
  return sum(costs.filter(matches), (cost) => cost.share) >= LARGE_CPU_SHARE;
}

/** Whether the time goes to a DataLoader, be it one with workers or one without. */
export const isInLoader = ({ under }: Pick<CpuCost, 'under'>): boolean =>
  under === 'loader' || under === 'loader-workers';

export const sumLoaderShare = (costs: CpuCost[]): number =>
  sum(costs.filter(isInLoader), (cost) => cost.share);

export type Compiler = 'dynamo' | 'triton' | 'jax' | 'cudnn';

/** The compiler that takes a large share of the CPU's time, if any does. */
export function findBusyCompiler(costs: CpuCost[], execution: Run['execution']): Compiler | undefined {
  // A Python stack does not show cuDNN, only the layer that calls it. With `benchmark` on, cuDNN searches for
  // each new shape, so time anywhere in the forward or backward pass is put down to it.
  const cudnnCaller = execution?.cudnnBenchmark ? /forward|backward|conv/i : /conv/i;
  if (execution?.shapesChange && isLargeCpuShare(costs, (cost) => cudnnCaller.test(cost.inside ?? '')))
    return 'cudnn';
  return (['dynamo', 'triton', 'jax'] as const).find((compiler) =>
    isLargeCpuShare(costs, (cost) => cost.under?.startsWith(compiler)),
  );
}
