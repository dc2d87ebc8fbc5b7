import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../system/package-root';
import { resultOf, runProbe } from '../child';
import type { ProbeOptions } from '../options';
import type { DriverRequest } from './main';
import type { SelfTest } from './self-test';

/** In a child, because driver calls block: the parent stays free to answer Ctrl-C, and survives a crash. */
async function ask(request: DriverRequest): Promise<unknown> {
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
  const args = ['--import', tsx, fileURLToPath(new URL('main.ts', import.meta.url))];
  // tsx reads the tsconfig.json of the working folder, which must not be the user's.
  return resultOf(await runProbe({ program: process.execPath, args, cwd: PACKAGE_ROOT, request })).results[0];
}

export function runDriverProbe(options: ProbeOptions): Promise<unknown> {
  return ask({ task: 'measure', options });
}

export async function runSelfTest(device: number): Promise<SelfTest> {
  return (await ask({ task: 'self-test', device })) as SelfTest;
}
