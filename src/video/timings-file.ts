import { staticFile } from 'remotion';
import { ExpectedError } from '../common/errors';

export const publicName = (file: string): string => `public/${file}`;

export async function fetchTimings(file: string): Promise<Uint8Array> {
  let url: string;
  try {
    url = staticFile(file);
  } catch (error) {
    throw new ExpectedError(
      `Invalid prop "timings": "${file}" must be a path inside public/, such as "timings.json". ` +
        'For a file elsewhere, use `npm run render -- --timings FILE`.',
      { cause: error },
    );
  }
  const response = await fetch(url, { cache: 'no-store' });
  if (!response.ok) {
    throw new ExpectedError(
      `Cannot read ${publicName(file)}: there is no such file. Make one with \`npm run measure\`, or name another in the "timings" prop.`,
    );
  }
  return new Uint8Array(await response.arrayBuffer());
}
