// Turns the props of Remotion's own commands and of Studio into the storyboard that the composition plays.
import { type CalculateMetadataFunction, getInputProps, getRemotionEnvironment } from 'remotion';
import { ExpectedError } from '../common/errors';
import { preparedStoryboard, videoConfigOf } from '../films/storyboard';
import { nearMisses, parseSomeProps, type RawProps } from '../films/props';
import { withActs } from './act-rows';
import { looksOf } from './picture-check';
import { publicOpener, refreshStudioOnChange, type SeenFiles } from './public-files';
import { previewOfThisRender } from './studio-internals';
import { inPropTerms } from './studio-wording';
import { type CheckedDescriptions, resolvedProps, type Sources } from './written-for';

/** Checks the props and reads the measurement, once for a whole render. The composition gets only the storyboard. */
export async function metadataOf(sources: Sources, onChecked?: (descriptions: CheckedDescriptions) => void) {
  const seen: SeenFiles = new Map();
  try {
    const given = parseSomeProps(withActs(sources.given));
    const { props, names, ...descriptions } = await resolvedProps({ ...sources, given }, publicOpener(seen));
    onChecked?.(descriptions);
    const board = await preparedStoryboard(props, names);
    await looksOf(board.pictures);
    board.notices.unshift(...nearMisses(sources.given).map((warning) => `Warning: ${warning}`));
    for (const notice of board.notices) console.warn(inPropTerms(notice));
    // The cover is the first frame.
    const length = props.cover && { durationInFrames: 1 };
    return { ...videoConfigOf(board), ...length, defaultOutName: 'gpu-timing' };
  } catch (error) {
    throw error instanceof ExpectedError
      ? withoutStack(new ExpectedError(inPropTerms(error.message)))
      : error;
  } finally {
    if (getRemotionEnvironment().isStudio) void refreshStudioOnChange(seen);
  }
}

/** Remotion would bury the message under the source of each stack frame. */
const withoutStack = (error: Error) => Object.assign(error, { stack: `Error: ${error.message}` });

/** For a render. It ignores Remotion's merged props, which bring back a saved prop that was switched off. */
export const prepare: CalculateMetadataFunction<RawProps> = async ({ defaultProps }) => {
  const preview = previewOfThisRender();
  if (!preview) return metadataOf({ saved: defaultProps, given: getInputProps(), isFromForm: false });

  // The Render dialog sends its whole form, but takes the frame range from the preview.
  const metadata = await metadataOf({ saved: getInputProps(), given: preview.given, isFromForm: true });
  if (metadata.durationInFrames === preview.frames) return metadata;
  throw withoutStack(
    new ExpectedError(
      `This video has ${metadata.durationInFrames} frames, but the Render dialog was opened for ${preview.frames}. Make the change in the form beside the preview, and press Render again.`,
    ),
  );
};
