// Finds the sweeps among many runs. A sweep is one workload on one GPU, measured at several sizes in one go.
import { groups, sort } from 'd3-array';
import type { Run } from '../recording/run';

/** Matches a number that stands alone, as in "1024x1024" or "seq=1024", but not that of "fp32" or "ResNet-50". */
const FREE_NUMBER = /(?<=^|[^\p{L}\d.-]|\dx)\d+(?:\.\d+)?(?=$|[^\p{L}\d]|x\d)/gu;

/** Runs with no recording id belong to one sweep only if they were measured this close together. */
const LONGEST_PAUSE_MS = 15 * 60_000;

export interface Sweep<Item> {
  /** The workload's name, with N for each number that changes with the size. */
  name: string;
  /** When its last size was measured. */
  measuredAtMs: number;
  /** Each size stands once, the smallest first. */
  members: { item: Item; size: number }[];
}

/** The runs of one sweep share a GPU, a probe, a side of their pairs, and a name but for its numbers. */
function makeSweepKey({ workload: { name, size }, device, source, pair }: Run): string {
  const namePattern = name.replace(FREE_NUMBER, (number, position: number) => {
    // A number after "=" that is not the size is a setting, as in heads=8. Runs that differ in it are two sweeps.
    const isSetting = name[position - 1] === '=' && Number(number) !== size;
    return isSetting ? number : 'N';
  });
  return JSON.stringify([namePattern, device.name, source, pair?.side === 'after']);
}

/** For "net 8x64" and "net 16x64", this is "net Nx64". */
function findSharedName(names: string[]): string {
  const numbersByName = names.map((name) => name.match(FREE_NUMBER) ?? []);
  let index = -1;
  return (names[0] ?? '').replace(FREE_NUMBER, (number) => {
    index++;
    return numbersByName.every((numbers) => numbers[index] === number) ? number : 'N';
  });
}

/** Whether the runs are one workload at several sizes, whenever each was recorded. */
export function areSizesOfOneWorkload(runs: Run[]): boolean {
  const sizes = runs.map(({ workload }) => workload.size);
  return sizes.every(Boolean) && new Set(sizes).size > 1 && new Set(runs.map(makeSweepKey)).size === 1;
}

const readMeasuredAtMs = ({ measuredAt }: Run) => (measuredAt === undefined ? 0 : Date.parse(measuredAt));

/** Runs with no recording id can be from one recording only if their software and driver are the same. */
function makeRecordingKey({ recordingId, software, device }: Run): string {
  return JSON.stringify(recordingId ?? [software, device.driver]);
}

/** Two files have the same key if they hold the same measurement, as a file and its copy in the history do. */
export const makeRunKey = ({ workload, measuredAt, eventMs }: Run): string =>
  `${workload.size} ${measuredAt} ${eventMs.median}`;

/** With no recording id, a long pause shows that another sweep has begun. */
const followsPause = (run: Run, previous: Run) =>
  run.recordingId === undefined && readMeasuredAtMs(run) - readMeasuredAtMs(previous) > LONGEST_PAUSE_MS;

/** Splits the runs of one workload where a size repeats or a pause comes, and drops duplicates. */
function splitIntoSweeps<Member extends { run: Run; size: number }>(members: Member[]): Member[][] {
  const sweeps: Map<number, Member>[] = [];
  const seenKeys = new Set<string>();
  let previous: Run | undefined;
  for (const member of sort(members, ({ run }) => readMeasuredAtMs(run))) {
    const { run, size } = member;
    if (seenKeys.has(makeRunKey(run))) continue;
    seenKeys.add(makeRunKey(run));
    if (!previous || followsPause(run, previous) || sweeps.at(-1)?.has(size)) sweeps.push(new Map());
    sweeps.at(-1)?.set(size, member);
    previous = run;
  }
  return sweeps.map((memberBySize) => [...memberBySize.values()]);
}

/** Only a recorded size counts. A number in a workload's name is never taken for one. */
export function findSweeps<Item>(items: Item[], getRun: (item: Item) => Run): Sweep<Item>[] {
  const sizedItems = items.flatMap((item) => {
    const run = getRun(item);
    return run.workload.size ? { item, run, size: run.workload.size } : [];
  });
  return groups(sizedItems, ({ run }) => makeSweepKey(run) + makeRecordingKey(run))
    .flatMap(([, sameWorkload]) => splitIntoSweeps(sameWorkload))
    .filter((members) => members.length > 1)
    .map((members) => ({
      name: findSharedName(members.map(({ run }) => run.workload.name)),
      measuredAtMs: Math.max(...members.map(({ run }) => readMeasuredAtMs(run))),
      members: members.sort((a, b) => a.size - b.size),
    }));
}
