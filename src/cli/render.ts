import { type Command, Option } from 'commander';
import { UsageError } from '../common/errors';
import type { Props } from '../films/props';
import { refuseAddressLimit } from '../system/address-limit';
import { interruptibly } from '../system/cleanup';
import { checkTargets, type Target } from '../system/targets';
import { filled } from './measure-options';
import { defaultPaths, history, shownPath } from './paths';
import { inlinedProps } from './render-files';
import { addRenderOptions, asProp, givenProps, type RenderOptions, videoPath } from './render-options';

/** How many cards to expect while the film is still unknown. */
const USUAL_ACTS = 4;

/** A counter on a terminal, and a line for each quarter in a log. */
function showProgress(done: number, frames: number): void {
  const line = `Rendering: ${done}/${frames} frames`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === frames ? '\n' : ''}`);
  else if (Math.floor((done * 4) / frames) > Math.floor(((done - 1) * 4) / frames)) console.error(line);
}

/** The props of a render, with their files inline, once it is known that all can be read and written. */
export async function checkedInputs(options: RenderOptions, given: Partial<Props>, toCome: Target[] = []) {
  const [{ outputTargets }, { GIF_MAX_FPS, isGif }, { checkedActName }] = await Promise.all([
    import('../render/outputs'),
    import('../render/encoder'),
    import('../films/acts'),
  ]);
  const { props, names, read } = await inlinedProps(options, given);
  for (const act of props.acts ?? []) if (typeof act === 'string') checkedActName(act);

  const output = videoPath(options);
  if (isGif(output) && (props.videoFps ?? 0) > GIF_MAX_FPS) {
    throw new UsageError(`A GIF plays ${GIF_MAX_FPS} frames a second at most. Lower --fps, or write an MP4.`);
  }
  // The props file is not among the inputs: one that render wrote may be written again, and its kind guards the rest.
  const checkOutputs = (acts: number) =>
    checkTargets([...outputTargets(output, options.cards ? acts : 0), ...toCome], read);
  await checkOutputs(props.acts?.length ?? USUAL_ACTS);
  return { props, names, checkOutputs };
}

export async function renderWith(options: RenderOptions, given: Partial<Props>): Promise<void> {
  refuseAddressLimit();
  const { props, names, checkOutputs } = await checkedInputs(options, given);
  const [{ storyboardOf }, { render }, { outputPaths, staleWarning }] = await Promise.all([
    import('../films/storyboard'),
    import('../render/render'),
    import('../render/outputs'),
  ]);
  const board = await interruptibly(() => storyboardOf(props, names));
  const output = videoPath(options);
  await checkOutputs(board.acts.length);
  for (const notice of board.notices) console.error(notice);

  const { concurrency, cards = false } = options;
  await render({ board, props, output, cards, concurrency, history, onProgress: showProgress });
  const written = outputPaths(output, cards ? board.acts.length : 0);
  for (const path of written) console.log(shownPath(path));
  const stale = staleWarning(output, written);
  if (stale) console.error(stale);
}

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('render a measurement as a video, with subtitles, a cover and the text of a post')
    .option(
      '--timings <file>',
      `the measurement, or a torch.profiler trace (default: ${shownPath(defaultPaths.timings)})`,
      filled,
    )
    .option('--versus <file>', 'a second measurement: makes the film of before and after', filled)
    .option('--versus-name <text>', 'what to call the second one', filled)
    .addOption(
      new Option(
        '--series <files...>',
        'several measurements: makes a ranking, or the curve of a sweep',
      ).conflicts(['timings', 'versus']),
    )
    .option('--entry <n>', 'which configuration of a summary file, from 1', asProp('entry', Number))
    .option('--gpu-name <name>', 'the GPU, where the file names none', filled)
    .option('--name <text>', "what to call the work, in place of the file's own name for it", filled);
  addRenderOptions(command)
    .addHelpText(
      'after',
      `
Beside NAME.mp4 go NAME.srt, NAME.cover.png, NAME.post.txt and NAME.props.json.

Examples:
  render --timings my-gpu.json --locale en --output posts/my-gpu.mp4
  render --timings model.json --film profile
  render --timings before.json --versus after.json
  render --series eager.json graph.json compiled.json
  render --props posts/my-gpu.props.json --hold-seconds 4
  render --props channel.json --shape vertical --fps 30`,
    )
    .action(async (options: RenderOptions) => renderWith(options, await givenProps(options)));
}
