// How a browser reads the files that props name, and how Studio follows their changes.
import { staticFile } from 'remotion';
import { ExpectedError } from '../common/errors';
import { COPIES, insidePublic, type Open } from '../films/inline-files';
import { FONT_FILES } from '../parts/typography/faces';

const POLL_MS = 1000;

/** What each address held when it was read: undefined for a file that was missing or could not be read. */
export type SeenFiles = Map<string, Uint8Array | undefined>;

async function bytesAt(url: string): Promise<Uint8Array | undefined> {
  const response = await fetch(url, { cache: 'no-store' });
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

/** Set by the `studio` command outside a checkout, which serves copies of the user's files. */
export const OWN_FILES_VARIABLE = 'REMOTION_GPU_TIMING_OWN_FILES';

/** Where under public/ that command puts its copy of a file. */
export const copyName = (file: string) => `${COPIES}/${file.replace(/\.\.|:/g, '_').replaceAll('\\', '/')}`;

/** A file's address, and how messages call it. */
function locate(file: string, prop: string): [url: string, name: string] {
  if (window.process.env[OWN_FILES_VARIABLE]) return [staticFile(copyName(file)), file];
  try {
    return [staticFile(insidePublic(file)), `public/${insidePublic(file)}`];
  } catch {
    throw new ExpectedError(
      `Invalid prop "${prop}": "${file}" must be a path inside public/. For a file elsewhere, use \`npx gpu-timing-explainer render\`.`,
    );
  }
}

export function publicOpener(seen: SeenFiles): Open {
  return async (file, prop) => {
    const [url, name] = locate(file, prop);
    // Noted before it is read, so that Studio also recovers from a read that fails.
    seen.set(url, undefined);
    const bytes = await bytesAt(url);
    seen.set(url, bytes);
    if (bytes) return { bytes, name };
    const isPicture = prop === 'logo' || prop === 'image';
    const maker = isPicture ? 'Put it there' : 'Make one with `npx gpu-timing-explainer measure`';
    throw new ExpectedError(
      `Cannot read ${name}: there is no such file. ${maker}, or name another in the "${prop}" prop.`,
    );
  };
}

async function hasChanged([url, before]: [string, Uint8Array | undefined]): Promise<boolean> {
  const now = await bytesAt(url);
  if (now?.length === before?.length && !now?.some((byte, at) => byte !== before?.[at])) return false;
  // Once Studio stops, a render or another server may take its port. Only Studio serves our font at this address.
  const { headers } = await fetch(staticFile(FONT_FILES.plain), { method: 'HEAD', cache: 'no-store' });
  return headers.get('content-type') === 'font/woff2';
}

let watched: SeenFiles | undefined;

/**
 * Has Studio prepare the composition again once any of the files changes.
 * It polls, because Studio's own watcher goes deaf on Node 20 after a file is replaced by a rename.
 */
export async function refreshStudioOnChange(files: SeenFiles): Promise<void> {
  watched = files;
  for (let changes: boolean[] = []; !changes.includes(true);) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    // A request that fails means that Studio has stopped, and not that the file has changed.
    changes = await Promise.all([...files].map((file) => hasChanged(file).catch(() => false)));
    if (watched !== files) return;
  }
  (await import('@remotion/studio')).reevaluateComposition();
}
