import { type CalculateMetadataFunction, getRemotionEnvironment } from 'remotion';
import { ExpectedError } from '../common/errors';
import { decodeDocument } from '../measurement/formats/read';
import { parseProps, type Props } from '../storyboard/props';
import { storyboardOf } from '../films/storyboard';
import { refreshStudioOnChange } from './studio-refresh';
import { fetchTimings, publicName } from './timings-file';

async function readTimings(file: string): Promise<Props['timings']> {
  let bytes: Uint8Array | undefined;
  try {
    bytes = await fetchTimings(file);
    return (await decodeDocument(bytes, publicName(file))) as Props['timings'];
  } finally {
    if (getRemotionEnvironment().isStudio) refreshStudioOnChange(file, bytes);
  }
}

async function resolve(raw: Record<string, unknown>) {
  const given = parseProps(raw);
  const file = typeof given.timings === 'string' ? given.timings : undefined;
  const props = file === undefined ? given : { ...given, timings: await readTimings(file) };
  const { timeline, notices } = storyboardOf(props, file && publicName(file));
  for (const notice of notices) console.warn(notice);
  return { props, durationInFrames: props.cover ? 1 : timeline.durationInFrames };
}

/** Checks the props and puts the measurement itself in place of its file's name, once for a whole render. */
export const prepare: CalculateMetadataFunction<Props> = async ({ props }) => {
  try {
    return { ...(await resolve(props)), defaultOutName: 'gpu-timing' };
  } catch (error) {
    // Remotion would bury the message under the source of each stack frame.
    if (error instanceof ExpectedError) error.stack = `Error: ${error.message}`;
    throw error;
  }
};
