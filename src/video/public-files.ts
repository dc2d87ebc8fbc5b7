// How a browser reads the files that props name, and how Studio follows their changes.
import { staticFile } from 'remotion';
import { ExpectedError } from '../common/errors';
import { stripPublicFolder, type OpenFile } from '../props/inline-files';
import { describeBundledFile, type EXAMPLE_FILES } from '../saved-props/saved-defaults';

export const POLL_MS = 1000;
const LONGEST_SHOWN_NAME = 120;

export interface PublicFolder {
  /** What messages put before the name of a file in it. */
  prefix: string;
  /** The addresses of our own files, which stand in where the folder has none of that name. */
  bundled: Record<string, string>;
}

const EXAMPLE_PICTURE = new URL('../../examples/amdahl.svg', import.meta.url).href;

export const CLONE_FOLDER: PublicFolder = {
  prefix: 'public/',
  bundled: {
    'cuda_graph.json': new URL('../../examples/cuda_graph.json', import.meta.url).href,
    'cuda_graph.versus.json': new URL('../../examples/cuda_graph.versus.json', import.meta.url).href,
    'amdahl.svg': EXAMPLE_PICTURE,
  } satisfies Record<(typeof EXAMPLE_FILES)[number], string>,
};

/** What each address held when it was read: undefined for a file that was missing or could not be read. */
export type SeenFiles = Map<string, Uint8Array<ArrayBuffer> | undefined>;

export async function fetchBytes(url: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const response = await fetch(url, { cache: 'no-store' });
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

/** Once Studio stops, a render or another server may take its port. Only Studio serves our picture at this address. */
export async function isStudioServing(): Promise<boolean> {
  const { headers } = await fetch(EXAMPLE_PICTURE, { method: 'HEAD', cache: 'no-store' });
  return headers.get('content-type')?.startsWith('image/svg') ?? false;
}

export function createOpener({ prefix, bundled }: PublicFolder, seen: SeenFiles, notes: string[]): OpenFile {
  return async (file, prop) => {
    const path = (prefix ? stripPublicFolder(file) : file).replaceAll('\\', '/').replace(/^\.\//, '');
    const name = prefix + (path.length > LONGEST_SHOWN_NAME ? `${path.slice(0, LONGEST_SHOWN_NAME)}…` : path);
    if (/^(\/|\w+:\/)|(^|\/)\.\.(\/|$)/.test(path)) {
      throw new ExpectedError(
        `Invalid prop "${prop}": "${file}" must be a path inside ${prefix || 'the folder that Studio started in'}. For a file elsewhere, use \`npx gpu-timing-explainer render\`.`,
      );
    }
    // staticFile() refuses some names, such as one that starts with "public/", which a user's folder may hold.
    const url = `${staticFile('_').slice(0, -1)}${path.split('/').map(encodeURIComponent).join('/')}`;
    // Noted before it is read, so that Studio also recovers from a read that fails.
    seen.set(url, undefined);
    const bytes = await fetchBytes(url);
    seen.set(url, bytes);
    if (bytes) return { bytes, name };
    const standIn = Object.hasOwn(bundled, path) && (await fetchBytes(bundled[path] as string));
    if (standIn) {
      notes.push(describeBundledFile(path));
      return { bytes: standIn, name };
    }
    const isPicture = prop === 'logo' || prop === 'image';
    const maker = isPicture ? 'Put it there' : 'Make one with `npx gpu-timing-explainer measure`';
    throw new ExpectedError(
      `Cannot read ${name}: there is no such file. ${maker}, or name another in the "${prop}" prop.`,
    );
  };
}

async function hasChanged([url, before]: [string, Uint8Array | undefined]): Promise<boolean> {
  const now = await fetchBytes(url);
  if (now?.length === before?.length && !now?.some((byte, at) => byte !== before?.[at])) return false;
  return isStudioServing();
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
