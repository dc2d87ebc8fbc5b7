import { groups } from 'd3-array';
import type { Run } from '../measurement/run';
import type { RunResult } from './report';

/** A number that is not part of a word, as in fp32 or ResNet-50. Those of 1024x1024 and seq=1024 count. */
const NUMBER = /(?<=^|[^\p{L}\d.-]|\dx)\d+(?:\.\d+)?(?=$|[^\p{L}\d]|x\d)/gu;

export interface Sweep {
  name: string;
  /** In order of size. */
  members: { result: RunResult; size: number }[];
}

/** Runs of one sweep share a GPU, and a name but for its numbers. */
function patternOf({ workload, device }: Run): string {
  // Beside a recorded size, another number after "=" is a setting, which makes another sweep.
  const isSetting = (number: string, at: number) =>
    workload.name[at - 1] === '=' && workload.size !== undefined && Number(number) !== workload.size;
  const name = workload.name.replace(NUMBER, (number, at: number) => (isSetting(number, at) ? number : 'N'));
  return device.name === undefined ? name : `${name} · ${device.name}`;
}

/** The recorded sizes or, as from a notebook, the first number that differs between the names. */
function sizesOf(runs: Run[]): (number | undefined)[] {
  if (runs.some(({ workload }) => workload.size !== undefined))
    return runs.map(({ workload }) => workload.size);
  const numbers = runs.map(({ workload }) => workload.name.match(NUMBER)?.map(Number) ?? []);
  const place = numbers[0]?.findIndex((first, index) => numbers.some((it) => it[index] !== first)) ?? -1;
  return numbers.map((it) => it[place]);
}

export function sweepsOf(results: RunResult[]): Sweep[] {
  return groups(results, ({ analysis }) => patternOf(analysis.run)).flatMap(([name, alike]) => {
    const sizes = sizesOf(alike.map(({ analysis }) => analysis.run));
    const members = alike.flatMap((result, index) => (sizes[index] ? { result, size: sizes[index] } : []));
    return new Set(members.map((it) => it.size)).size > 1
      ? { name, members: members.sort((a, b) => a.size - b.size) }
      : [];
  });
}

export function areSizesOfOneSweep(baseline: RunResult, result: RunResult): boolean {
  return !result.comparison?.paired && sweepsOf([baseline, result]).length > 0;
}
