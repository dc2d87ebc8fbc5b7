import { decodeDocument } from '../measurement/formats/read';
import { embedLogo, isEmbedded } from '../storyboard/logo';
import type { Props } from '../storyboard/props';

/** The props that can name a file. */
export type FileProp = 'timings' | 'logo';

/** Finds the file that a prop names. `name` is how messages call it. */
export type Open = (file: string, prop: FileProp) => Promise<{ bytes: Uint8Array; name: string }>;

/** Puts what the files hold in place of their names. */
export async function inlineFiles(given: Props, open: Open): Promise<{ props: Props; timingsName?: string }> {
  const props = { ...given };
  let timingsName: string | undefined;
  if (typeof given.timings === 'string') {
    const { bytes, name } = await open(given.timings, 'timings');
    props.timings = (await decodeDocument(bytes, name)) as Props['timings'];
    timingsName = name;
  }
  if (given.logo && !isEmbedded(given.logo)) {
    const { bytes, name } = await open(given.logo, 'logo');
    props.logo = embedLogo(bytes, name);
  }
  return { props, timingsName };
}
