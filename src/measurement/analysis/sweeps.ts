import { groups } from 'd3-array';
import type { Run } from '../run';

/** A number that is not part of a word, as in fp32 or ResNet-50. Those of 1024x1024 and seq=1024 count. */
const NUMBER = /(?<=^|[^\p{L}\d.-]|\dx)\d+(?:\.\d+)?(?=$|[^\p{L}\d]|x\d)/gu;

/** One workload on one GPU, measured at several sizes. */
export interface Sweep<Item> {
  /** The workload's name, with N for each number that changes with the size. */
  name: string;
  /** In order of size, and each size once. */
  members: { item: Item; size: number }[];
}

/** The runs of one sweep share a GPU, a probe, a side of their pairs, and a name but for its numbers. */
function kinOf({ workload: { name, size }, device, source, pair }: Run): string {
  // Beside the size, another number after "=" is a setting, which makes another sweep.
  const isSetting = (number: string, at: number) => name[at - 1] === '=' && Number(number) !== size;
  const pattern = name.replace(NUMBER, (number, at: number) => (isSetting(number, at) ? number : 'N'));
  return JSON.stringify([pattern, device.name, source, pair?.side]);
}

function sharedName(names: string[]): string {
  const numbers = names.map((name) => name.match(NUMBER) ?? []);
  let place = -1;
  return (names[0] ?? '').replace(NUMBER, (number) => {
    place++;
    return numbers.every((it) => it[place] === number) ? number : 'N';
  });
}

/** Only recorded sizes make a sweep. Sizes that were measured twice make two. */
export function sweepsOf<Item>(items: Item[], runOf: (item: Item) => Run): Sweep<Item>[] {
  const sized = items.flatMap((item) => {
    const { size } = runOf(item).workload;
    return size ? { item, size } : [];
  });
  return groups(sized, ({ item }) => kinOf(runOf(item)))
    .flatMap(([, kin]) => groups(kin, (it) => kin.filter(({ size }) => size === it.size).indexOf(it)))
    .filter(([, members]) => members.length > 1)
    .map(([, members]) => ({
      name: sharedName(members.map(({ item }) => runOf(item).workload.name)),
      members: members.sort((a, b) => a.size - b.size),
    }));
}
