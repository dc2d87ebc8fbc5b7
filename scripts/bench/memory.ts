import { readdirSync, readFileSync } from 'node:fs';

export interface Memory {
  /** Each shared page counted once. */
  pssMiB: number;
  /** Each shared page counted in every process that maps it. */
  rssMiB: number;
}

/** Empty for a process that has just ended. */
function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const field = (text: string, name: string) => new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(text)?.[1];

/** The memory of a process and all its descendants, now. Linux only. */
export function memoryOfTree(root: number): Memory {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid, parent: field(readProc(pid, 'status'), 'PPid') }));
  const tree = [String(root)];
  for (const pid of tree) tree.push(...parents.filter((it) => it.parent === pid).map((it) => it.pid));
  const maps = tree.map((pid) => readProc(pid, 'smaps_rollup'));
  const total = (name: string) => maps.reduce((sum, text) => sum + Number(field(text, name) ?? 0), 0) / 1024;
  return { pssMiB: total('Pss'), rssMiB: total('Rss') };
}
