// Reads the files that props name in a browser, which can reach only Remotion's public folder.
import { staticFile } from 'remotion';
import { ExpectedError } from '../common/errors';
import { type OpenFile, stripPublicFolder } from '../props/inline-files';
import { describeBundledFile, type EXAMPLE_FILES } from '../saved-props/known-files';

const MAX_SHOWN_PATH_LENGTH = 120;
/** An absolute path, a URL, or a path with `..` in it. */
const OUTSIDE_PATH = /^(\/|\w+:\/)|(^|\/)\.\.(\/|$)/;

export interface PublicFolder {
  /** What messages put before the name of a file in the folder. */
  prefix: string;
  /** The URLs of our own files, by name. One is used when the folder has no file of that name. */
  bundled: Record<string, string>;
}

export const CLONE_FOLDER = {
  prefix: 'public/',
  bundled: {
    'cuda_graph.json': new URL('../../examples/cuda_graph.json', import.meta.url).href,
    'cuda_graph.versus.json': new URL('../../examples/cuda_graph.versus.json', import.meta.url).href,
    'amdahl.svg': new URL('../../examples/amdahl.svg', import.meta.url).href,
  } satisfies Record<(typeof EXAMPLE_FILES)[number], string>,
};

/** What each URL held when it was read. A file that was missing or could not be read has undefined. */
export type SeenFiles = Map<string, Uint8Array | undefined>;

export async function fetchBytes(url: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const response = await fetch(url, { cache: 'no-store' });
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

/** staticFile() refuses some paths that a user's folder may hold, such as one that starts with "public/". */
function makePublicUrl(path: string): string {
  const folderUrl = staticFile('_').slice(0, -1);
  return folderUrl + path.split('/').map(encodeURIComponent).join('/');
}

/** The returned function adds to `warnings` and to `seenFiles` as it reads. */
export function createOpener(
  { prefix, bundled }: PublicFolder,
  warnings: string[],
  seenFiles?: SeenFiles,
): OpenFile {
  return async (file, prop) => {
    const path = (prefix ? stripPublicFolder(file) : file).replaceAll('\\', '/').replace(/^\.\//, '');
    const name =
      prefix + (path.length > MAX_SHOWN_PATH_LENGTH ? `${path.slice(0, MAX_SHOWN_PATH_LENGTH)}…` : path);
    if (OUTSIDE_PATH.test(path)) {
      throw new ExpectedError(
        `Invalid prop "${prop}": "${file}" must be a path inside ${prefix || 'the folder that Studio started in'}. For a file elsewhere, use \`npx gpu-timing-explainer render\`.`,
      );
    }
    const url = makePublicUrl(path);
    // The URL is noted before it is read, so that Studio watches it even if the read fails.
    seenFiles?.set(url, undefined);
    const bytes = await fetchBytes(url);
    seenFiles?.set(url, bytes);
    if (bytes) return { bytes, name };

    const bundledBytes = Object.hasOwn(bundled, path) && (await fetchBytes(bundled[path] as string));
    if (bundledBytes) {
      warnings.push(describeBundledFile(path));
      return { bytes: bundledBytes, name };
    }
    const isPicture = prop === 'logo' || prop === 'image';
    const advice = isPicture ? 'Put it there' : 'Make one with `npx gpu-timing-explainer measure`';
    throw new ExpectedError(
      `Cannot read ${name}: there is no such file. ${advice}, or name another in the "${prop}" prop.`,
    );
  };
}
