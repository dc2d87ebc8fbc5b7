import { readdirSync, readFileSync } from 'node:fs';
import { sum } from 'd3-array';

/** Returns a number from a process's status, or 0 if the process has just ended. */
function readStatus(pid: number, field: string): number {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/** The resident memory of a process and all its descendants, now. It needs Linux. */
export function readTreeMemoryMiB(root: number): number {
  const processes = readdirSync('/proc')
    .map(Number)
    .filter(Number.isInteger)
    .map((pid) => ({ pid, parent: readStatus(pid, 'PPid') }));
  const tree = [root];
  for (const pid of tree) tree.push(...processes.filter((it) => it.parent === pid).map((it) => it.pid));
  return Math.round(sum(tree, (pid) => readStatus(pid, 'VmRSS')) / 1024);
}
