import { ExpectedError, UsageError } from '../common/errors';
import type { Props } from '../films/props';
import { preparedStoryboard } from '../films/storyboard';
import { GIF_MAX_FPS, isGif } from '../render/encoder';
import { beside, outputTargets, warnOfStaleCompanions } from '../render/outputs';
import { render } from '../render/render';
import { exitOnSignals } from '../system/cleanup';
import { checkTargets } from '../system/targets';
import { defaultPaths, history, shownPath, typedPath } from './paths';
import { givenProps, inlinedProps } from './render-files';
import type { RenderOptions } from './render-options';

/** The video's path, and every file that a render of this many acts writes. */
export function outputsOf(options: RenderOptions, { videoFps = 0 }: Props, acts: number) {
  const output = typedPath(options.output ?? defaultPaths.video);
  if (isGif(output) && videoFps > GIF_MAX_FPS) {
    throw new UsageError(`A GIF plays ${GIF_MAX_FPS} frames a second at most. Lower --fps, or write an MP4.`);
  }
  return { output, targets: outputTargets(output, options.cards ? acts : 0) };
}

export async function renderWith(options: RenderOptions, given: Partial<Props>): Promise<void> {
  const { props, names, read } = await inlinedProps(options, given);
  const board = await preparedStoryboard(props, names);
  // Props that a render has saved must always make their video again, so with them only the post is refused.
  if (board.postRefusal && !names.areSaved) throw new ExpectedError(board.postRefusal);
  const { output, targets } = outputsOf(options, props, board.acts.length);
  exitOnSignals();
  // `read` leaves out the props file, so that a render may replace the NAME.props.json that it was given.
  await checkTargets(targets, read);
  for (const notice of board.notices) console.error(notice);
  console.error(`Acts: ${board.acts.map(({ kind }) => kind).join(',')}`);

  const { concurrency, cards = false } = options;
  await render({ board, props, output, cards, concurrency, history });
  const refused = board.postRefusal && beside(output, '.post.txt');
  for (const { path } of targets) if (path !== refused) console.log(shownPath(path));
  warnOfStaleCompanions(output);
}

export const run = async (options: RenderOptions) => renderWith(options, await givenProps(options));
