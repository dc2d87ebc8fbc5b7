import { staticFile } from 'remotion';
import { ExpectedError } from '../common/errors';
import { type FileProp, insidePublic } from '../films/inline-files';

export const publicName = (file: string): string => `public/${insidePublic(file)}`;

/** Nothing where there is no such file. */
export async function fetchPublic(file: string, prop: FileProp): Promise<Uint8Array | undefined> {
  let url: string;
  try {
    url = staticFile(insidePublic(file));
  } catch (error) {
    throw new ExpectedError(
      `Invalid prop "${prop}": "${file}" must be a path inside public/. For a file elsewhere, use \`npm run render\`.`,
      { cause: error },
    );
  }
  const response = await fetch(url, { cache: 'no-store' });
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}
