// Remotion's `calculateMetadata` step. It runs once for a whole render, and turns the author's props into the
// storyboard that the composition plays, with the video's size, frame rate and length.
import { getInputProps, getStaticFiles, staticFile } from 'remotion';
import { decodeProps } from '../props/inline-files';
import { hasAllProps, type RawProps } from '../props/props';
import { listMisspeltPropWarnings, parseSomeProps } from '../props/parse-props';
import { migrateActRows } from '../saved-props/act-rows';
import { SAVED_FILE } from '../saved-props/known-files';
import { resolveProps } from '../saved-props/resolve-props';
import { combineDefaults } from '../saved-props/saved-defaults';
import type { CheckedDescriptions, PropSources } from '../saved-props/written-for';
import { getVideoConfig, prepareStoryboard } from '../storyboard/storyboard';
import { removeFlagNames, stripStackTrace } from './messages';
import { inspectPictures } from './picture-check';
import { createOpener, fetchBytes, type PublicFolder, type SeenFiles } from './public-files';

/** What Studio needs to learn on the way, even if the storyboard then fails. */
interface StudioHooks {
  seenFiles: SeenFiles;
  onChecked: (descriptions: CheckedDescriptions) => void;
}

export async function computeMetadata(sources: PropSources, folder: PublicFolder, studio?: StudioHooks) {
  const warnings = listMisspeltPropWarnings(sources.given);
  const given = parseSomeProps(migrateActRows(sources.given));
  const open = createOpener(folder, warnings, studio?.seenFiles);
  const { props, names, descriptions } = await resolveProps({ ...sources, given }, open);
  studio?.onChecked(descriptions);
  const board = await prepareStoryboard(props, names);
  await inspectPictures(board.pictures);
  board.notices.unshift(...warnings.map((warning) => `Warning: ${warning}`));
  for (const notice of board.notices) console.warn(removeFlagNames(notice));
  // The cover is the video's first frame.
  const coverLength = props.cover && { durationInFrames: 1 };
  return { ...getVideoConfig(board), ...coverLength, defaultOutName: 'gpu-timing' };
}

/** Returns what Studio has saved over the defaults of Root.tsx, and the bytes of Studio's file if it exists. */
export async function readSavedProps(rootDefaults: RawProps, { prefix }: PublicFolder) {
  const bytes = await fetchBytes(staticFile(SAVED_FILE));
  const savedFile = bytes && (await decodeProps(bytes, prefix + SAVED_FILE));
  return { props: combineDefaults(rootDefaults, savedFile), bytes };
}

/** Remotion's list of the public folder stops at this many files. */
const MAX_LISTED_FILES = 10_000;

/** Fetching a file that does not exist would print an error in every render. */
function canHaveSavedFile(): boolean {
  const files = getStaticFiles();
  return files.length >= MAX_LISTED_FILES || files.some(({ name }) => name === SAVED_FILE);
}

async function readPropSources(rootDefaults: RawProps, folder: PublicFolder): Promise<PropSources> {
  const { fromStudio, ...given } = getInputProps();
  // Studio's Render button passes what its preview shows.
  if (fromStudio) return fromStudio as PropSources;
  const usesSavedFile = !hasAllProps(given) && canHaveSavedFile();
  const saved = usesSavedFile
    ? (await readSavedProps(rootDefaults, folder)).props
    : combineDefaults(rootDefaults);
  return { saved, given, isFromForm: false };
}

export async function calculateRenderMetadata(rootDefaults: RawProps, folder: PublicFolder) {
  try {
    return await computeMetadata(await readPropSources(rootDefaults, folder), folder);
  } catch (error) {
    throw stripStackTrace(error);
  }
}
