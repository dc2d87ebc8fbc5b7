// The driver probe's child process, which launch.ts starts. It reads one request from stdin and prints one reply.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { ExpectedError } from '../../common/errors';
import type { ProbeOptions } from '../options';
import { type Reply, REPLY_MARKER } from '../protocol';
import { withGpu } from './gpu';
import { recordMeasurement } from './record';
import { timeKnownSpins } from './self-test';

export type DriverRequest =
  { task: 'measure'; options: ProbeOptions } | { task: 'self-test'; device: number };

function handleRequest(request: DriverRequest): Reply {
  try {
    const result =
      request.task === 'measure'
        ? withGpu(request.options.device, (gpu) => recordMeasurement(gpu, request.options))
        : withGpu(request.device, timeKnownSpins);
    return { results: [{ ...result }] };
  } catch (error) {
    if (error instanceof ExpectedError) return { failure: error.message, cause: 'other' };
    throw error;
  }
}

const [line] = (await once(createInterface({ input: process.stdin }), 'line')) as [string];
process.stdin.destroy();
console.log(REPLY_MARKER + JSON.stringify(handleRequest(JSON.parse(line) as DriverRequest)));
