// Starts the driver probe, which times a built-in workload through CUDA's driver API and needs no Python.
import { join } from 'node:path';
import { requireResult, runProbe } from '../child-process';
import type { ProbeOptions } from '../options';
import type { DriverRequest } from './main';
import type { SelfTest } from './self-test';

/** Driver calls block, so they run in a child process. The parent can then answer Ctrl-C, and survives a crash. */
async function sendRequest(request: DriverRequest): Promise<unknown> {
  // bin/build.js writes main.ts under this name, beside the rest of the built code.
  const args = [join(import.meta.dirname, 'driver.js')];
  return requireResult(await runProbe({ program: process.execPath, args, request })).results[0];
}

export function runDriverProbe(options: ProbeOptions): Promise<unknown> {
  return sendRequest({ task: 'measure', options });
}

export async function runSelfTest(device: number): Promise<SelfTest> {
  return (await sendRequest({ task: 'self-test', device })) as SelfTest;
}
