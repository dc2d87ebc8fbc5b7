import { fetchTimings } from './timings-file';

const POLL_MS = 1000;

let stopWatching: (() => void) | undefined;

function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a?.length === b?.length && (a?.every((byte, index) => byte === b?.[index]) ?? true);
}

/**
 * Has Studio prepare the composition again once `file` differs from `seen` (undefined for a missing file).
 * It polls, because Studio's own watcher goes deaf on Node 20 after a file is replaced by a rename.
 */
export function refreshStudioOnChange(file: string, seen: Uint8Array | undefined): void {
  stopWatching?.();
  let stopped = false;
  stopWatching = () => (stopped = true);

  async function poll(): Promise<void> {
    const current = await fetchTimings(file).catch(() => undefined);
    if (stopped) return;
    if (sameBytes(seen, current)) setTimeout(() => void poll(), POLL_MS);
    else (await import('@remotion/studio')).reevaluateComposition();
  }
  setTimeout(() => void poll(), POLL_MS);
}
