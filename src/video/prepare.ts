// Turns the props of Remotion's own commands and of Studio into the storyboard that the composition plays.
import {
  type CalculateMetadataFunction,
  getInputProps,
  getRemotionEnvironment,
  getStaticFiles,
  staticFile,
} from 'remotion';
import { ExpectedError } from '../common/errors';
import { decodeProps } from '../films/inline-files';
import { areComplete, nearMisses, parseSomeProps, type RawProps } from '../films/props';
import { preparedStoryboard, videoConfigOf } from '../films/storyboard';
import { withActs } from './act-rows';
import { looksOf } from './picture-check';
import {
  CLONE_FOLDER,
  createOpener,
  fetchBytes,
  type PublicFolder,
  refreshStudioOnChange,
  type SeenFiles,
} from './public-files';
import { combineDefaults, SAVED_FILE } from './saved-defaults';
import { inPropTerms } from './studio-wording';
import { type CheckedDescriptions, resolvedProps, type Sources } from './written-for';

/** Remotion would bury the message under the source of each stack frame. */
export function withoutStack(error: unknown): unknown {
  if (!(error instanceof ExpectedError)) return error;
  const message = inPropTerms(error.message);
  return Object.assign(new ExpectedError(message), { stack: `Error: ${message}` });
}

/** Checks the props and reads the measurement, once for a whole render. The composition gets only the storyboard. */
export async function computeMetadata(
  sources: Sources,
  folder: PublicFolder,
  onChecked?: (descriptions: CheckedDescriptions) => void,
) {
  const seen: SeenFiles = new Map();
  const notes = nearMisses(sources.given);
  try {
    const given = parseSomeProps(withActs(sources.given));
    const open = createOpener(folder, seen, notes);
    const { props, names, ...descriptions } = await resolvedProps({ ...sources, given }, open);
    onChecked?.(descriptions);
    const board = await preparedStoryboard(props, names);
    await looksOf(board.pictures);
    board.notices.unshift(...notes.map((note) => `Warning: ${note}`));
    for (const notice of board.notices) console.warn(inPropTerms(notice));
    // The cover is the first frame.
    const length = props.cover && { durationInFrames: 1 };
    return { ...videoConfigOf(board), ...length, defaultOutName: 'gpu-timing' };
  } catch (error) {
    throw withoutStack(error);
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
export const createPrepare =
  (folder: PublicFolder): CalculateMetadataFunction<RawProps> =>
  async ({ defaultProps }) => {
    const { fromStudio, ...given } = getInputProps();
    if (fromStudio) return computeMetadata(fromStudio as Sources, folder);
    try {
      const isFileUsed = !areComplete(given) && mayHaveSavedFile();
      const saved = isFileUsed ? (await readSavedProps(defaultProps, folder)).props : defaultProps;
      return await computeMetadata({ saved, given, isFromForm: false }, folder);
    } catch (error) {
      throw withoutStack(error);
    }
  };

export const prepare = createPrepare(CLONE_FOLDER);
