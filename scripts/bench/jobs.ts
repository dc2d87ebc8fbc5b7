// Runs a benchmark's commands through the shell, as a user would, and takes their time and memory.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { readTreeMemoryMiB } from './memory';

export interface Job {
  name: string;
  command: string;
  cwd: string;
}

export interface Cost {
  seconds: number;
  /** The peak of all the command's processes together. */
  memoryMiB?: number;
}

interface Watching {
  /** Sampling the memory takes time from the command, unless there is a core to spare. */
  memory?: boolean;
  /** Prints each line of the command's progress with its time. */
  progress?: boolean;
}

export const COMMAND = 'node bin/gpu-timing-explainer.js';

/** A folder for the benchmark's inputs and outputs, which is removed at exit. */
export const scratchFolder = mkdtempSync(join(tmpdir(), 'bench-'));
process.on('exit', () => rmSync(scratchFolder, { recursive: true, force: true }));

export const countSecondsSince = (start: number) => (performance.now() - start) / 1000;

export async function runJob({ name, command, cwd }: Job, watching: Watching = {}): Promise<Cost> {
  const start = performance.now();
  const child = spawn(command, { shell: true, cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const messages: string[] = [];
  createInterface(child.stderr).on('line', (line) => {
    messages.push(line);
    if (watching.progress) console.error(`${countSecondsSince(start).toFixed(1).padStart(7)} s  ${line}`);
  });
  let memoryMiB: number | undefined;
  const sampling = setInterval(() => {
    if (watching.memory && child.pid && process.platform === 'linux')
      memoryMiB = Math.max(memoryMiB ?? 0, readTreeMemoryMiB(child.pid));
  }, 100);
  await once(child, 'close');
  clearInterval(sampling);
  if (child.exitCode !== 0) throw new Error(`${command} failed:\n${messages.join('\n')}`);
  const seconds = countSecondsSince(start);
  console.error(`${name}: ${seconds.toFixed(2)} s`);
  return { seconds, memoryMiB };
}
