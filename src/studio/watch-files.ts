// Refreshes Studio's preview when a file that the props name changes. It polls, because on Node 20 Studio's own
// watcher stops reporting a file once a rename has replaced it.
import { CLONE_FOLDER, fetchBytes, type SeenFiles } from '../video/public-files';

export const POLL_MS = 1000;

/** Once Studio stops, another server may take its port. Only Studio serves our example picture at this URL. */
export async function isStudioServing(): Promise<boolean> {
  const response = await fetch(CLONE_FOLDER.bundled['amdahl.svg'], {
    method: 'HEAD',
    cache: 'no-store',
  }).catch(() => undefined);
  return response?.headers.get('content-type')?.startsWith('image/svg') ?? false;
}

async function hasChanged([url, earlier]: [string, Uint8Array | undefined]): Promise<boolean> {
  const current = await fetchBytes(url);
  return (
    current?.length !== earlier?.length ||
    (current?.some((byte, index) => byte !== earlier?.[index]) ?? false)
  );
}

let watchedFiles: SeenFiles | undefined;

/** Waits for one change, and has Studio run `calculateMetadata` again. A later call ends the earlier one's wait. */
export async function refreshStudioOnChange(files: SeenFiles): Promise<void> {
  watchedFiles = files;
  let needsRefresh = false;
  while (!needsRefresh) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    // A request that fails means that Studio has stopped, and not that the file has changed.
    const changes = await Promise.all([...files].map((file) => hasChanged(file).catch(() => false)));
    needsRefresh = changes.includes(true) && (await isStudioServing());
    if (watchedFiles !== files) return;
  }
  (await import('@remotion/studio')).reevaluateComposition();
}
