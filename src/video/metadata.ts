// Turns the props of Remotion's own commands and of Studio into the storyboard that the composition plays.
import {
  type CalculateMetadataFunction,
  getInputProps,
  getRemotionEnvironment,
  getStaticFiles,
  staticFile,
} from 'remotion';
import { ExpectedError } from '../common/errors';
import { decodeProps } from '../props/inline-files';
import { hasAllProps, listMisspeltPropWarnings, parseSomeProps, type RawProps } from '../props/props';
import { prepareStoryboard, getVideoConfig } from '../storyboard/storyboard';
import { migrateActRows } from '../saved-props/act-rows';
import { inspectPictures } from './picture-check';
import {
  CLONE_FOLDER,
  createOpener,
  fetchBytes,
  type PublicFolder,
  refreshStudioOnChange,
  type SeenFiles,
} from './public-files';
import { combineDefaults, SAVED_FILE } from '../saved-props/saved-defaults';
import { removeFlagNames } from './studio-wording';
import { type CheckedDescriptions, resolveProps, type PropSources } from '../saved-props/written-for';

/** Remotion would bury the message under the source of each stack frame. */
export function stripStackTrace(error: unknown): unknown {
  if (!(error instanceof ExpectedError)) return error;
  const message = removeFlagNames(error.message);
  return Object.assign(new ExpectedError(message), { stack: `Error: ${message}` });
}

/** Checks the props and reads the measurement, once for a whole render. The composition gets only the storyboard. */
export async function computeMetadata(
  sources: PropSources,
  folder: PublicFolder,
  onChecked?: (descriptions: CheckedDescriptions) => void,
) {
  const seen: SeenFiles = new Map();
  const notes = listMisspeltPropWarnings(sources.given);
  try {
    const given = parseSomeProps(migrateActRows(sources.given));
    const open = createOpener(folder, seen, notes);
    const { props, names, ...descriptions } = await resolveProps({ ...sources, given }, open);
    onChecked?.(descriptions);
    const board = await prepareStoryboard(props, names);
    await inspectPictures(board.pictures);
    board.notices.unshift(...notes.map((note) => `Warning: ${note}`));
    for (const notice of board.notices) console.warn(removeFlagNames(notice));
    // The cover is the first frame.
    const length = props.cover && { durationInFrames: 1 };
    return { ...getVideoConfig(board), ...length, defaultOutName: 'gpu-timing' };
  } catch (error) {
    throw stripStackTrace(error);
  } finally {
    if (getRemotionEnvironment().isStudio) void refreshStudioOnChange(seen);
  }
}

/** What Studio has saved, over the defaults of Root.tsx, and the bytes of its file if there is one. */
export async function readSavedProps(rootDefaults: RawProps, { prefix }: PublicFolder) {
  const bytes = await fetchBytes(staticFile(SAVED_FILE));
  const file = bytes && (await decodeProps(bytes, prefix + SAVED_FILE));
  return { props: combineDefaults(rootDefaults, file), bytes };
}

/** Remotion lists no more files than this. */
const MOST_LISTED = 10_000;

/** Asking for a file that is not there would print an error in every render. */
function mayHaveSavedFile(): boolean {
  const files = getStaticFiles();
  return files.length >= MOST_LISTED || files.some(({ name }) => name === SAVED_FILE);
}

/** For a render. Studio's Render button passes what its preview shows as `fromStudio`. */
export const createMetadataCalculator =
  (folder: PublicFolder): CalculateMetadataFunction<RawProps> =>
  async ({ defaultProps }) => {
    const { fromStudio, ...given } = getInputProps();
    if (fromStudio) return computeMetadata(fromStudio as PropSources, folder);
    try {
      const isFileUsed = !hasAllProps(given) && mayHaveSavedFile();
      const saved = isFileUsed ? (await readSavedProps(defaultProps, folder)).props : defaultProps;
      return await computeMetadata({ saved, given, isFromForm: false }, folder);
    } catch (error) {
      throw stripStackTrace(error);
    }
  };

export const calculateCloneMetadata = createMetadataCalculator(CLONE_FOLDER);
