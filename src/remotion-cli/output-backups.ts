// Remotion's own commands overwrite their output without asking, so the earlier file is first copied to the history.
import { subscribe } from 'node:diagnostics_channel';
import { existsSync, readFileSync, statSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { resolve } from 'node:path';
import { getErrorMessage } from '../common/errors';
import type { History } from '../system/history';
import { warnOfStaleCompanions } from '../render/outputs';

const MEDIA_FILE = /\.(mp4|gif|webm|mkv|mov|png|jpe?g|webp|pdf)$/i;
const STALE_ADVICE = ' `npx gpu-timing-explainer render` makes them together.';

/** Lists the files that `remotion render` or `remotion still` may write with these arguments. */
function listPossibleOutputs([command, ...args]: string[]): string[] {
  const typed = args.filter((arg) => MEDIA_FILE.test(arg)).map((arg) => arg.replace(/^--[\w-]+=/, ''));
  const defaultExtensions = command === 'still' ? ['png', 'jpeg'] : ['mp4', 'gif', 'webm', 'mkv', 'mov'];
  const paths =
    typed.length > 0 ? typed : defaultExtensions.map((extension) => `out/gpu-timing.${extension}`);
  return paths.map((path) => resolve(path));
}

function backUpOrExit(outputs: string[], history: History): void {
  try {
    history.backUp([], outputs);
  } catch (error) {
    console.error(`Error: ${getErrorMessage(error)}`);
    process.exit(1);
  }
}

/** Remotion has no hook for Studio's Render button, so this watches the requests that its server receives. */
export function backUpStudioOutputs(history: History): void {
  subscribe('http.server.request.start', (message) => {
    const { request } = message as { request: IncomingMessage };
    if (request.method !== 'POST' || request.url !== '/api/render') return;
    const chunks: Buffer[] = [];
    // Unlike on(), prependListener() does not start the stream before Remotion reads it.
    request.prependListener('data', (chunk: Buffer) => chunks.push(chunk));
    request.prependListener('end', () => {
      const { outName } = JSON.parse(Buffer.concat(chunks).toString()) as { outName: string };
      if (MEDIA_FILE.test(outName)) backUpOrExit([resolve(outName)], history);
    });
  });
}

export function backUpCommandOutputs(args: string[], history: History): void {
  const outputs = listPossibleOutputs(args);
  const startedAt = Date.now();
  backUpOrExit(outputs, history);
  process.on('exit', (status) => {
    if (status !== 0) return;
    const written = outputs.filter((path) => existsSync(path) && statSync(path).mtimeMs >= startedAt);
    for (const path of written) {
      history.recordWritten([{ path, content: readFileSync(path), isReproducible: true }]);
      // Remotion writes only the video, which leaves an earlier cover and post beside it out of date.
      warnOfStaleCompanions(path, STALE_ADVICE);
    }
  });
}
