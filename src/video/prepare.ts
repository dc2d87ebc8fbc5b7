import { type CalculateMetadataFunction, getInputProps, getRemotionEnvironment } from 'remotion';
import { ExpectedError } from '../common/errors';
import { inlineFiles, type Open } from '../films/inline-files';
import { storyboardOf, videoConfigOf } from '../films/storyboard';
import { laidOver, nearMisses, parseProps, parseSomeProps } from '../films/props';
import { checkLogo } from './logo-check';
import { fetchPublic, publicName } from './public-file';
import { previewOfThisRender } from './studio-internals';
import { refreshStudioOnChange, type Watched } from './studio-refresh';
import { type CheckedDescriptions, leftOutWarning, withoutOutdated } from './written-for';

function opener(watched: Watched[]): Open {
  return async (file, prop) => {
    // Watched before it is read, so that Studio also recovers from a read that fails.
    const source: Watched = { read: () => fetchPublic(file, prop), seen: undefined };
    watched.push(source);
    source.seen = await source.read();
    const name = publicName(file);
    if (source.seen) return { bytes: source.seen, name };
    const maker = prop === 'logo' ? 'Put it there' : 'Make one with `npm run measure`';
    throw new ExpectedError(
      `Cannot read ${name}: there is no such file. ${maker}, or name another in the "${prop}" prop.`,
    );
  };
}

type RawProps = Record<string, unknown>;

interface Sources {
  /** The defaults of Root.tsx, or what Studio's form holds in their place. */
  saved: RawProps;
  /** Those of `--props`. */
  given: RawProps;
  isFromForm: boolean;
  onChecked?: (descriptions: CheckedDescriptions) => void;
}

/** Checks the props and reads the measurement, once for a whole render. The composition gets only the storyboard. */
export async function metadataOf({ saved, given: raw, isFromForm, onChecked }: Sources) {
  const watched: Watched[] = [];
  try {
    const given = parseSomeProps(raw);
    const { props: inlined, names } = await inlineFiles(parseProps(laidOver(saved, given)), opener(watched));
    const { props, ...descriptions } = withoutOutdated(inlined, { saved, given, isFromForm });
    onChecked?.(descriptions);
    if (descriptions.leftOut.length > 0) console.warn(leftOutWarning(descriptions.leftOut));
    const board = storyboardOf(props, names);
    if (board.logo) await checkLogo(board.logo);
    board.notices.unshift(...nearMisses(raw).map((warning) => `Warning: ${warning}`));
    for (const notice of board.notices) console.warn(notice);
    // The cover is the first frame.
    return {
      ...videoConfigOf(board),
      ...(props.cover && { durationInFrames: 1 }),
      defaultOutName: 'gpu-timing',
    };
  } catch (error) {
    throw error instanceof ExpectedError ? withoutStack(error) : error;
  } finally {
    if (getRemotionEnvironment().isStudio) refreshStudioOnChange(watched);
  }
}

/** Remotion would bury the message under the source of each stack frame. */
const withoutStack = (error: Error) => Object.assign(error, { stack: `Error: ${error.message}` });

/** For a render. Remotion's own merge of the props is no use: it brings back a saved prop that was switched off. */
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
