import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PACKAGE_ROOT } from '../src/system/package-root';

/** Starts Studio in a user's folder, and returns once it has said where it listens. */
export async function startStudio(folder: string) {
  const command = [join(PACKAGE_ROOT, 'bin/gpu-timing-explainer.js'), 'studio', '--no-open'];
  const studio = spawn(process.execPath, command, { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  for await (const line of createInterface(studio.stdout)) {
    const [address] = /http:\/\/localhost:\d+/.exec(line) ?? [];
    if (address) return { studio, address };
  }
  throw new Error('Studio ended before it was ready.');
}
