import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findWinningTrial } from '../../src/analysis/trials';
import { PACKAGE_ROOT } from '../../src/system/package-root';
import { Folder, succeeded } from '../probe/harness';

export const WORKLOADS = join(PACKAGE_ROOT, 'test/gpu/workloads.py');
/** What these tests measure stays here. test/fixtures holds copies. */
const KEPT = join(PACKAGE_ROOT, 'out/gpu-test');

export function keep(folder: Folder, file: string) {
  mkdirSync(KEPT, { recursive: true });
  copyFileSync(join(folder.path, file), join(KEPT, file));
  return folder.analyze(file);
}

export async function recording(name: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const folder = new Folder(env);
  await succeeded(folder.measure('--output', `${name}.json`, ...args));
  return keep(folder, `${name}.json`);
}

/** Many runs of the Python probe by itself, with PyTorch imported once. Each gets its analysis by name. */
export async function recordMany(runs: Record<string, string[]>, ...flags: string[]) {
  const folder = new Folder();
  const jobs = Object.entries(runs).map(([name, args]) => ['--output', `${name}.json`, ...args]);
  const script = join(PACKAGE_ROOT, 'test/gpu/record_many.py');
  await succeeded(folder.python(script, folder.write('jobs.json', JSON.stringify(jobs)), ...flags));
  return (name: string) => keep(folder, `${name}.json`);
}

/** Options for a short measurement of one function in workloads.py. */
export function workload(name: string, title: string, ...more: string[]): string[] {
  return ['--workload', `${WORKLOADS}:${name}`, '--name', title, '--samples', '30', ...more];
}

export async function tuned(name: string, workload: string, flags: string[] = [], folder = new Folder()) {
  const args = ['--workload', workload, '--tune', '--samples', '20', '--output', `${name}.json`, ...flags];
  const { stdout } = await succeeded(folder.measure(...args));
  console.log(stdout);
  const trials = keep(folder, `${name}.json`).trials!;
  return { stdout, trials, winner: findWinningTrial(trials) };
}
