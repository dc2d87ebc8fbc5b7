import { groups, sort } from 'd3-array';
import type { Run } from '../recording/run';

/** A number that is not part of a word, as in fp32 or ResNet-50. Those of 1024x1024 and seq=1024 count. */
const NUMBER = /(?<=^|[^\p{L}\d.-]|\dx)\d+(?:\.\d+)?(?=$|[^\p{L}\d]|x\d)/gu;

/** Runs with no recording id belong to one sweep only if they were measured this close together. */
const LONGEST_PAUSE_MS = 15 * 60_000;

/** One workload on one GPU, measured at several sizes. */
export interface Sweep<Item> {
  /** The workload's name, with N for each number that changes with the size. */
  name: string;
  /** When its last size was measured. */
  measuredAtMs: number;
  /** In order of size, and each size once. */
  members: { item: Item; size: number }[];
}

/** The runs of one sweep share a GPU, a probe, a side of their pairs, and a name but for its numbers. */
function makeSweepKey({ workload: { name, size }, device, source, pair }: Run): string {
  // A number after "=" that is not the size is a setting, as in heads=8. Runs that differ in it are two sweeps.
  const isSetting = (number: string, at: number) => name[at - 1] === '=' && Number(number) !== size;
  const pattern = name.replace(NUMBER, (number, at: number) => (isSetting(number, at) ? number : 'N'));
  return JSON.stringify([pattern, device.name, source, pair?.side === 'after']);
}

function findSharedName(names: string[]): string {
  const numbers = names.map((name) => name.match(NUMBER) ?? []);
  let place = -1;
  return (names[0] ?? '').replace(NUMBER, (number) => {
    place++;
    return numbers.every((it) => it[place] === number) ? number : 'N';
  });
}

/** Whether the runs are one workload at several sizes, whenever each was recorded. */
export function areSizesOfOneWorkload(runs: Run[]): boolean {
  const sizes = runs.map(({ workload }) => workload.size);
  return sizes.every(Boolean) && new Set(sizes).size > 1 && new Set(runs.map(makeSweepKey)).size === 1;
}

const readMeasuredAtMs = ({ measuredAt }: Run) => (measuredAt === undefined ? 0 : Date.parse(measuredAt));

function makeRecordingKey({ recordingId, software, device }: Run): string {
  return JSON.stringify(recordingId ?? [software, device.driver]);
}

export const isDuplicateRun = (a: Run, b: Run) =>
  a.workload.size === b.workload.size &&
  a.measuredAt === b.measuredAt &&
  a.eventMs.median === b.eventMs.median;

/** Starts a new sweep where a size repeats or, with no recording id, after a long pause. Copies are dropped. */
function splitIntoSessions<Member extends { run: Run }>(members: Member[]): Member[][] {
  const sittings: Member[][] = [];
  for (const member of sort(members, ({ run }) => readMeasuredAtMs(run))) {
    const { run } = member;
    if (sittings.flat().some((it) => isDuplicateRun(it.run, run))) continue;
    const isNear = (other: Run) =>
      run.recordingId ?? readMeasuredAtMs(run) - readMeasuredAtMs(other) <= LONGEST_PAUSE_MS;
    const last = sittings.at(-1);
    if (last?.some((it) => isNear(it.run)) && last.every((it) => it.run.workload.size !== run.workload.size))
      last.push(member);
    else sittings.push([member]);
  }
  return sittings;
}

/** Groups runs into sweeps by their recorded size and their recording. A number in a name is never taken for a size. */
export function findSweeps<Item>(items: Item[], runOf: (item: Item) => Run): Sweep<Item>[] {
  const sized = items.flatMap((item) => {
    const run = runOf(item);
    return run.workload.size ? { item, run, size: run.workload.size } : [];
  });
  return groups(sized, ({ run }) => makeSweepKey(run) + makeRecordingKey(run))
    .flatMap(([, kin]) => splitIntoSessions(kin))
    .filter((members) => members.length > 1)
    .map((members) => ({
      name: findSharedName(members.map(({ run }) => run.workload.name)),
      measuredAtMs: Math.max(...members.map(({ run }) => readMeasuredAtMs(run))),
      members: members.sort((a, b) => a.size - b.size),
    }));
}
