import { type CalculateMetadataFunction, getRemotionEnvironment } from 'remotion';
import { ExpectedError } from '../common/errors';
import { plainText } from '../common/plain-text';
import { inlineFiles, type Open } from '../films/inline-files';
import { storyboardOf, videoConfigOf } from '../films/storyboard';
import { nearMisses, parseProps } from '../storyboard/props';
import { checkLogo } from './logo-check';
import { fetchPublic, publicName } from './public-file';
import { refreshStudioOnChange, type Watched } from './studio-refresh';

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

/** Checks the props and reads the measurement, once for a whole render. The composition gets only the storyboard. */
export const prepare: CalculateMetadataFunction<Record<string, unknown>> = async ({ props: raw }) => {
  const watched: Watched[] = [];
  try {
    const { props, names } = await inlineFiles(parseProps(raw), opener(watched));
    const board = storyboardOf(props, names);
    if (board.logo) await checkLogo(board.logo);
    if (props.workloadName)
      board.notices.unshift(
        `Note: workloadName calls these numbers "${plainText(props.workloadName)}". Clear it if the file is now of other work.`,
      );
    board.notices.unshift(...nearMisses(raw).map((warning) => `Warning: ${warning}`));
    for (const notice of board.notices) console.warn(notice);
    // The cover is the first frame.
    return {
      ...videoConfigOf(board),
      ...(props.cover && { durationInFrames: 1 }),
      defaultOutName: 'gpu-timing',
    };
  } catch (error) {
    // Remotion would bury the message under the source of each stack frame.
    if (error instanceof ExpectedError) error.stack = `Error: ${error.message}`;
    throw error;
  } finally {
    if (getRemotionEnvironment().isStudio) refreshStudioOnChange(watched);
  }
};
