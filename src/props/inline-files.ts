// Replaces the file names in the props with the files' contents, so that the props alone can make the video.
// Such props may be shared, so each recording keeps only the fields and names that are safe to share.
import { ExpectedError } from '../common/errors';
import { embedPicture, isEmbedded, type PictureProp } from '../parts/picture/picture';
import { isJsonObject } from '../common/json-values';
import type { OnRepeatedKey } from '../recording/file/parse-json';
import { decodeDocument } from '../recording/read';
import { maskDocument } from '../recording/sharing/mask-recordings';
import { NameMasker } from '../recording/sharing/name-masker';
import { reduceTraceToStep } from '../recording/trace/saved-step';
import { type Props, type RawProps, replaceCardImages } from './props';

/** The props that can name a file. */
type FileProp = 'timings' | 'versus' | 'series' | PictureProp;

/** What messages need to know about the files, once the props no longer name them. */
export interface FileNames {
  timings?: string;
  versus?: string;
  series?: (string | undefined)[];
  /** The name of each picture's file, by the picture's data URL. */
  pictures?: Map<string, string>;
  /** Whether the props came with their recording inside, which is how a render saves them. */
  areSaved?: boolean;
  /** Warnings that say why some names in the recordings are hidden. */
  warnings?: string[];
}

/** What messages call a recording that did not come from a file. */
export const TIMINGS_PROP = 'The "timings" prop';
export const VERSUS_PROP = 'The "versus" prop';

/** Reads the file that a prop names. `name` is what messages call the file. */
export type OpenFile = (file: string, prop: FileProp) => Promise<{ bytes: Uint8Array; name: string }>;

/** Decodes a props file, without checking its values. */
export async function decodeProps(
  bytes: Uint8Array,
  name: string,
  onRepeatedKey?: OnRepeatedKey,
): Promise<RawProps> {
  const document = await decodeDocument(bytes, name, onRepeatedKey);
  if (isJsonObject(document)) return document;
  throw new ExpectedError(`${name}: Props must be one JSON object.`);
}

/** A prop may name a file in public/ with or without that folder. */
export function stripPublicFolder(file: string): string {
  return file.replace(/^(\.[/\\])?(public[/\\])?/, '');
}

type RecordingValue = Props['timings'];
type InlinedProps = { props: Props; names: FileNames };

/** Loads the file that a prop names. A prop that holds the recording itself has no file name. */
async function loadRecording(
  value: RecordingValue,
  prop: FileProp,
  open: OpenFile,
): Promise<{ document: RecordingValue; name?: string }> {
  if (!value || typeof value !== 'string') return { document: value };
  const { bytes, name } = await open(value, prop);
  // A file that holds only `null` or `0` must not pass for a prop that is not set. As `{}`, it gets an error later.
  return { document: ((await decodeDocument(bytes, name)) || {}) as RecordingValue, name };
}

async function inlineSeries(
  given: Props,
  series: RecordingValue[],
  open: OpenFile,
  masker: NameMasker,
): Promise<InlinedProps> {
  const files = [];
  for (const value of series) files.push(await loadRecording(value, 'series', open));
  // A series replaces `timings` and `versus`, so the saved props must not name their files.
  const props = {
    ...given,
    timings: {},
    series: files.map(({ document }) => maskDocument(document, masker)),
  };
  delete props.versus;
  // `versus` keeps a name, so that the author can be warned that it is ignored.
  const versus = given.versus ? VERSUS_PROP : undefined;
  return { props, names: { series: files.map(({ name }) => name), versus } };
}

async function inlineTimingsAndVersus(
  given: Props,
  open: OpenFile,
  masker: NameMasker,
): Promise<InlinedProps> {
  const timings = await loadRecording(given.timings, 'timings', open);
  const versus = await loadRecording(given.versus ?? '', 'versus', open);
  const props = { ...given };
  delete props.series;
  if (versus.document) {
    props.versus = maskDocument(versus.document, masker);
    props.timings = maskDocument(timings.document, masker);
  } else {
    // A trace may be huge, and a film needs only its typical step.
    props.timings = maskDocument(reduceTraceToStep(timings.document, timings.name ?? TIMINGS_PROP), masker);
  }
  return { props, names: { timings: timings.name, versus: versus.name } };
}

/** Replaces the logo's and the cards' file names in `props` with data URLs. It returns each URL's file name. */
async function embedPictures(props: Props, open: OpenFile): Promise<Map<string, string>> {
  const fileNames = new Map<string, string>();
  async function embed(file: string, prop: PictureProp): Promise<string> {
    if (isEmbedded(file)) return file;
    const { bytes, name } = await open(file, prop);
    const dataUrl = embedPicture(bytes, name, prop);
    fileNames.set(dataUrl, name);
    return dataUrl;
  }
  props.logo &&= await embed(props.logo, 'logo');
  await replaceCardImages(props, (image) => embed(image, 'image'));
  return fileNames;
}

export async function inlineFiles(given: Props, open: OpenFile): Promise<InlinedProps> {
  const masker = new NameMasker();
  // Studio's form starts a new item of a list as an empty text.
  const series = given.series?.filter(Boolean) ?? [];
  const { props, names } =
    series.length > 0
      ? await inlineSeries(given, series, open, masker)
      : await inlineTimingsAndVersus(given, open, masker);
  const pictures = await embedPictures(props, open);
  const areSaved = typeof given.timings !== 'string';
  return { props, names: { ...names, pictures, areSaved, warnings: masker.listWarnings() } };
}
