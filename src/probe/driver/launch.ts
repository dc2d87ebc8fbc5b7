import { join } from 'node:path';
import { requireResult, runProbe } from '../child-process';
import type { ProbeOptions } from '../options';
import type { DriverRequest } from './main';
import type { SelfTest } from './self-test';

/** In a child, because driver calls block: the parent stays free to answer Ctrl-C, and survives a crash. */
async function ask(request: DriverRequest): Promise<unknown> {
  // bin/build.js writes main.ts under this name, beside the rest of the built code.
  const args = [join(import.meta.dirname, 'driver.js')];
  return requireResult(await runProbe({ program: process.execPath, args, request })).results[0];
}

export function runDriverProbe(options: ProbeOptions): Promise<unknown> {
  return ask({ task: 'measure', options });
}

export async function runSelfTest(device: number): Promise<SelfTest> {
  return (await ask({ task: 'self-test', device })) as SelfTest;
}
