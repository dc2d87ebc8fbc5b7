import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { measureTo } from './measure';
import { addMeasureOptions, filled, type MeasureOptions, planOf } from './measure-options';
import { defaultPaths, shownPath, typedPath } from './paths';
import { checkedInputs, renderWith } from './render';
import { addRenderOptions, givenProps, type RenderOptions } from './render-options';

async function regenerate(options: MeasureOptions & RenderOptions): Promise<void> {
  if (options.size && options.size.length > 1) {
    throw new UsageError(
      'A video shows one measurement, so --size takes one value here. For a sweep, use measure.',
    );
  }
  const timings = options.timings === undefined ? defaultPaths.timings : typedPath(options.timings);
  const [{ targetsOf, versusPath }, { obtainBrowser }] = await Promise.all([
    import('../probe/runner'),
    import('../render/session'),
  ]);
  const given = await givenProps({ ...options, timings, versus: options.versus && versusPath(timings) });
  // Whatever would stop the render is found before the GPU's time is spent.
  const unmeasured = { ...given, timings: {}, ...(options.versus && { versus: {} }) };
  const { props } = await checkedInputs(options, unmeasured, targetsOf(planOf(timings, options)));
  await obtainBrowser(process.cwd());
  const [, winner] = await measureTo(timings, options);
  // A NAME.versus.json may be left from an earlier run, so only this run's winner is filmed.
  await renderWith(options, { ...given, ...(options.tune && { versus: winner?.path }), logo: props.logo });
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
      `
Examples:
  regenerate --workload model.py:make --name "My model" --code "net(images)"
  regenerate --workload model.py:make --tune
  regenerate --workload model.py:before --versus model.py:after`,
    )
    .action(regenerate);
}
