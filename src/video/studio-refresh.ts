import { staticFile } from 'remotion';
import { FONT_FILES } from '../parts/typography/faces';

const POLL_MS = 1000;

export interface Watched {
  read: () => Promise<Uint8Array | undefined>;
  /** Undefined for a file that was missing or could not be read. */
  seen: Uint8Array | undefined;
}

let stopWatching: (() => void) | undefined;

function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a?.length === b?.length && (a?.every((byte, index) => byte === b?.[index]) ?? true);
}

/** Once Studio stops, a render or another server may take its port. Only Studio has our fonts at this address. */
async function isStudioServing(): Promise<boolean> {
  const { headers } = await fetch(staticFile(FONT_FILES.plain), { method: 'HEAD', cache: 'no-store' });
  return headers.get('content-type') === 'font/woff2';
}

/** A file that cannot even be asked for has not changed: Studio has stopped. */
const hasChanged = ({ read, seen }: Watched) =>
  read()
    .then((current) => !sameBytes(seen, current) && isStudioServing())
    .catch(() => false);

/**
 * Has Studio prepare the composition again once any of the files changes.
 * It polls, because Studio's own watcher goes deaf on Node 20 after a file is replaced by a rename.
 */
export function refreshStudioOnChange(files: Watched[]): void {
  stopWatching?.();
  let stopped = false;
  stopWatching = () => (stopped = true);

  async function poll(): Promise<void> {
    const changes = await Promise.all(files.map(hasChanged));
    if (stopped) return;
    if (changes.includes(true)) (await import('@remotion/studio')).reevaluateComposition();
    else setTimeout(() => void poll(), POLL_MS);
  }
  setTimeout(() => void poll(), POLL_MS);
}
