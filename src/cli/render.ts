// The `render` command: turns props into a storyboard, and renders it with no browser.
import { ExpectedError, UsageError } from '../common/errors';
import type { Props } from '../props/props';
import { prepareStoryboard } from '../storyboard/storyboard';
import { getCompanionPath, listOutputTargets, warnOfStaleCompanions } from '../render/outputs';
import { renderVideo } from '../render/render';
import { GIF_MAX_FPS, isGif } from '../render/settings';
import { exitOnSignals } from '../system/cleanup';
import { checkTargets } from '../system/targets';
import { defaultPaths, history, formatUserPath, resolveUserPath } from './paths';
import { readGivenProps, loadCommandProps } from './command-props';
import type { RenderOptions } from './render-options';

/** Returns the video's path, and every file that a render of this many acts writes. */
export function planRenderOutputs(options: RenderOptions, { videoFps = 0 }: Props, actCount: number) {
  const output = resolveUserPath(options.output ?? defaultPaths.video);
  if (isGif(output) && videoFps > GIF_MAX_FPS) {
    throw new UsageError(`A GIF plays ${GIF_MAX_FPS} frames a second at most. Lower --fps, or write an MP4.`);
  }
  return { output, targets: listOutputTargets(output, options.cards ? actCount : 0) };
}

export async function renderGivenProps(options: RenderOptions, given: Partial<Props>): Promise<void> {
  const { props, names, inputPaths } = await loadCommandProps(options, given);
  const board = await prepareStoryboard(props, names);
  // Too long a post stops the render. A NAME.props.json must always make its video, so it only loses its post.
  if (board.postRefusal && !names.areSaved) throw new ExpectedError(board.postRefusal);
  const { output, targets } = planRenderOutputs(options, props, board.acts.length);
  exitOnSignals();
  // The props file is not among the inputs, so that a render may replace the NAME.props.json that it was given.
  await checkTargets(targets, inputPaths);
  for (const notice of board.notices) console.error(notice);
  console.error(`Acts: ${board.acts.map(({ kind }) => kind).join(',')}`);

  const { concurrency, cards: savesActPictures = false } = options;
  await renderVideo({ board, props, output, savesActPictures, concurrency, history });
  const refusedPost = board.postRefusal && getCompanionPath(output, '.post.txt');
  for (const { path } of targets) if (path !== refusedPost) console.log(formatUserPath(path));
  warnOfStaleCompanions(output);
}

export const run = async (options: RenderOptions) => renderGivenProps(options, await readGivenProps(options));
