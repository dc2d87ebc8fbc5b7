import { decodeDocument } from '../measurement/formats/read';
import { embedLogo, isEmbedded } from '../storyboard/logo';
import type { Props } from '../storyboard/props';

/** The props that can name a file. */
export type FileProp = 'timings' | 'versus' | 'logo';

export type FileNames = Partial<Record<FileProp, string>>;

/** Finds the file that a prop names. `name` is how messages call it. */
export type Open = (file: string, prop: FileProp) => Promise<{ bytes: Uint8Array; name: string }>;

/** A prop may name a file under public/ with or without that folder. */
export const insidePublic = (file: string): string => file.replace(/^(\.\/)?public[/\\]/, '');

/** Puts what the files hold in place of their names. */
export async function inlineFiles(given: Props, open: Open): Promise<{ props: Props; names: FileNames }> {
  const props = { ...given };
  const names: FileNames = {};
  for (const prop of ['timings', 'versus'] as const) {
    const file = given[prop];
    if (!file || typeof file !== 'string') continue;
    const { bytes, name } = await open(file, prop);
    // A file that holds only `null` or `0` is refused as a measurement, and does not pass for none.
    props[prop] = ((await decodeDocument(bytes, name)) || {}) as Props['timings'];
    names[prop] = name;
  }
  if (given.logo && !isEmbedded(given.logo)) {
    const { bytes, name } = await open(given.logo, 'logo');
    props.logo = embedLogo(bytes, name);
  }
  return { props, names };
}
