import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { measureTo } from './measure';
import { addMeasureOptions, filled, type MeasureOptions } from './measure-options';
import { defaultPaths, shownPath, typedPath } from './paths';
import { renderWith } from './render';
import { addRenderOptions, givenProps, type RenderOptions, videoPath } from './render-options';

async function regenerate(options: MeasureOptions & RenderOptions): Promise<void> {
  if (options.size && options.size.length > 1) {
    throw new UsageError(
      'A video shows one measurement, so --size takes one value here. For a sweep, use measure.',
    );
  }
  const timings = options.timings === undefined ? defaultPaths.timings : typedPath(options.timings);
  const { checkCanRender } = await import('../render/render');
  const { outputPaths } = await import('../render/outputs');
  if (outputPaths(videoPath(options)).includes(timings)) {
    throw new UsageError('--timings must name another file than the video and its companions.');
  }
  // Whatever would stop the render is found before the GPU's time is spent.
  await givenProps(options);
  await checkCanRender(videoPath(options));
  await measureTo(timings, options);
  await renderWith({ ...options, timings });
}

export function addRegenerateCommand(program: Command): void {
  const command = program
    .command('regenerate')
    .description('measure, then render; if measuring fails, nothing is rendered')
    .option(
      '--timings <file>',
      `where to write the measurement (default: ${shownPath(defaultPaths.timings)})`,
      filled,
    );
  addMeasureOptions(command.optionsGroup('Measuring:'));
  addRenderOptions(command.optionsGroup('Rendering:'))
    .addHelpText(
      'after',
      '\nExample:\n  regenerate --workload model.py:make --name "My model" --code "net(images)"',
    )
    .action(regenerate);
}
