import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { chooseRun } from '../measurement/formats/read';
import type { Props } from '../storyboard/props';
import { filled } from './measure-options';
import { defaultPaths, inCheckout, shownPath, typedPath } from './paths';
import {
  addRenderOptions,
  asProp,
  givenProps,
  readDocument,
  type RenderOptions,
  videoPath,
} from './render-options';

/** A counter on a terminal, and a line for each quarter in a log. */
function showProgress(done: number, frames: number): void {
  const line = `Rendering: ${done}/${frames} frames`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === frames ? '\n' : ''}`);
  else if (Math.floor((done * 4) / frames) > Math.floor(((done - 1) * 4) / frames)) console.error(line);
}

/** The measurement's file, unless the props or the composition's defaults are to decide. */
function timingsPath(options: RenderOptions, props: Partial<Props>): string | undefined {
  if (options.timings !== undefined) return typedPath(options.timings);
  if (inCheckout || props.timings !== undefined) return undefined;
  if (existsSync(defaultPaths.timings)) return defaultPaths.timings;
  console.error(
    'There is no timings.json here, so this is the bundled measurement. Run measure to time your own GPU.',
  );
  return undefined;
}

export async function renderWith(options: RenderOptions): Promise<void> {
  const props = await givenProps(options);
  const path = timingsPath(options, props);
  if (path) props.timings = (await readDocument(path)) as Props['timings'];
  const source = path ?? (options.props && typedPath(options.props));
  const timingsName = source ? shownPath(source) : 'The measurement';
  // A bad file is refused here, before a browser starts.
  if (path || typeof props.timings === 'object') chooseRun(props.timings, timingsName, props);

  const { render } = await import('../render/render');
  const { outputPaths } = await import('../render/outputs');
  const output = videoPath(options);
  const { concurrency } = options;
  await render({
    props,
    timingsName,
    output,
    concurrency,
    onNotice: console.error,
    onProgress: showProgress,
  });
  for (const written of outputPaths(output)) console.log(shownPath(written));
}

export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('render a measurement as a video, with subtitles, a cover and the text of a post')
    .option('--timings <file>', `the measurement (default: ${shownPath(defaultPaths.timings)})`, filled)
    .option('--entry <n>', 'which configuration of a summary file, from 1', asProp('entry', Number))
    .option('--gpu-name <name>', 'the GPU, where the file names none', asProp('gpuName'));
  addRenderOptions(command)
    .addHelpText(
      'after',
      `
Beside NAME.mp4 go NAME.srt, NAME.cover.png, NAME.post.txt and NAME.props.json.

Examples:
  render --timings my-gpu.json --locale en --output posts/my-gpu.mp4
  render --props posts/my-gpu.props.json --hold-seconds 4`,
    )
    .action(renderWith);
}
