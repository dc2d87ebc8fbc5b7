import { ExpectedError } from '../common/errors';
import { isJsonObject } from '../recording/file/json-values';
import { NameMasker } from '../recording/sharing/name-masker';
import { decodeDocument } from '../recording/read';
import { reduceTraceToStep } from '../recording/trace/saved-step';
import { maskDocument } from '../recording/sharing/mask-recordings';
import { embedPicture, isEmbedded, type PictureProp } from '../parts/picture/picture';
import type { Props, RawProps } from './props';

/** The props that can name a file. */
type FileProp = 'timings' | 'versus' | 'series' | PictureProp;

export interface FileNames {
  timings?: string;
  versus?: string;
  series?: (string | undefined)[];
  /** The key is the picture's data URL. */
  pictures?: Map<string, string>;
  /** The props came with their measurement inside, as a render saves them. */
  areSaved?: boolean;
  /** Why some names in the measurements are not shown. */
  warnings?: string[];
}

/** How messages call a measurement that came with no file. */
export const TIMINGS_PROP = 'The "timings" prop';
export const VERSUS_PROP = 'The "versus" prop';

/** Finds the file that a prop names. `name` is how messages call it. */
export type OpenFile = (file: string, prop: FileProp) => Promise<{ bytes: Uint8Array; name: string }>;

/** A props file as it stands, with its values unchecked. */
export async function decodeProps(bytes: Uint8Array, name: string): Promise<RawProps> {
  const document = await decodeDocument(bytes, name);
  if (isJsonObject(document)) return document;
  throw new ExpectedError(`${name}: Props must be one JSON object.`);
}

/** A prop may name a file under public/ with or without that folder. */
export const stripPublicFolder = (file: string): string => file.replace(/^(\.[/\\])?(public[/\\])?/, '');

/** Replaces each file's name with its contents. A measurement keeps only the fields that may be shared. */
export async function inlineFiles(given: Props, open: OpenFile): Promise<{ props: Props; names: FileNames }> {
  const props = { ...given };
  const names: FileNames = { pictures: new Map(), areSaved: typeof given.timings !== 'string' };
  const hidden = new NameMasker();
  async function read(file: Props['timings'], prop: FileProp): Promise<[Props['timings'], string?]> {
    if (!file || typeof file !== 'string') return [file];
    const { bytes, name } = await open(file, prop);
    // A file that holds only `null` or `0` is refused as a measurement, and does not pass for none.
    return [((await decodeDocument(bytes, name)) || {}) as Props['timings'], name];
  }

  // Studio's form starts a new item of a list as an empty text.
  const series = given.series?.filter(Boolean) ?? [];
  if (series.length > 0) {
    const files = [];
    for (const file of series) files.push(await read(file, 'series'));
    props.series = files.map(([document]) => maskDocument(document, hidden));
    names.series = files.map(([, name]) => name);
    // A series replaces `timings` and `versus`, so the saved props must not name their files.
    props.timings = {};
    delete props.versus;
    // The name stays, for the warning that `versus` is ignored.
    if (given.versus) names.versus = VERSUS_PROP;
  } else {
    delete props.series;
    for (const prop of ['timings', 'versus'] as const) {
      const [document, name] = await read(given[prop] ?? '', prop);
      if (name) [props[prop], names[prop]] = [document, name];
    }
    if (props.versus) props.versus = maskDocument(props.versus, hidden);
    else props.timings = reduceTraceToStep(props.timings, names.timings ?? TIMINGS_PROP);
    props.timings = maskDocument(props.timings, hidden);
  }
  names.warnings = hidden.listWarnings();
  async function embed(file: string | undefined, prop: PictureProp) {
    if (!file || isEmbedded(file)) return file;
    const { bytes, name } = await open(file, prop);
    const dataUrl = embedPicture(bytes, name, prop);
    names.pictures?.set(dataUrl, name);
    return dataUrl;
  }
  props.logo &&= await embed(given.logo, 'logo');
  props.acts &&= await Promise.all(
    props.acts.map(async (act) =>
      typeof act === 'string' || !act.image ? act : { ...act, image: await embed(act.image, 'image') },
    ),
  );
  return { props, names };
}
