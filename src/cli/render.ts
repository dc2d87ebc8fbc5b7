import { ExpectedError, UsageError } from '../common/errors';
import type { Props } from '../props/props';
import { prepareStoryboard } from '../storyboard/storyboard';
import { GIF_MAX_FPS, isGif } from '../render/encoder';
import { getCompanionPath, listOutputTargets, warnOfStaleCompanions } from '../render/outputs';
import { renderVideo } from '../render/render';
import { exitOnSignals } from '../system/cleanup';
import { checkTargets } from '../system/targets';
import { defaultPaths, history, formatUserPath, resolveUserPath } from './paths';
import { readGivenProps, loadCommandProps } from './command-props';
import type { RenderOptions } from './render-options';

/** The video's path, and every file that a render of this many acts writes. */
export function planRenderOutputs(options: RenderOptions, { videoFps = 0 }: Props, acts: number) {
  const output = resolveUserPath(options.output ?? defaultPaths.video);
  if (isGif(output) && videoFps > GIF_MAX_FPS) {
    throw new UsageError(`A GIF plays ${GIF_MAX_FPS} frames a second at most. Lower --fps, or write an MP4.`);
  }
  return { output, targets: listOutputTargets(output, options.cards ? acts : 0) };
}

export async function renderGivenProps(options: RenderOptions, given: Partial<Props>): Promise<void> {
  const { props, names, read } = await loadCommandProps(options, given);
  const board = await prepareStoryboard(props, names);
  // Props that a render has saved must always make their video again, so with them only the post is refused.
  if (board.postRefusal && !names.areSaved) throw new ExpectedError(board.postRefusal);
  const { output, targets } = planRenderOutputs(options, props, board.acts.length);
  exitOnSignals();
  // `read` leaves out the props file, so that a render may replace the NAME.props.json that it was given.
  await checkTargets(targets, read);
  for (const notice of board.notices) console.error(notice);
  console.error(`Acts: ${board.acts.map(({ kind }) => kind).join(',')}`);

  const { concurrency, cards = false } = options;
  await renderVideo({ board, props, output, cards, concurrency, history });
  const refused = board.postRefusal && getCompanionPath(output, '.post.txt');
  for (const { path } of targets) if (path !== refused) console.log(formatUserPath(path));
  warnOfStaleCompanions(output);
}

export const run = async (options: RenderOptions) => renderGivenProps(options, await readGivenProps(options));
