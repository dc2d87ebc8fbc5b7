import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { versusPath } from '../probe/file-names';
import { refuseAddressLimit } from '../system/address-limit';
import { measureTo } from './measure';
import { addMeasureOptions, filled, type MeasureOptions, planOf } from './measure-options';
import { defaultPaths, shownPath, typedPath } from './paths';
import { checkedInputs, renderWith } from './render';
import { addRenderOptions, givenProps, type RenderOptions } from './render-options';

async function regenerate(options: MeasureOptions & RenderOptions): Promise<void> {
  const isSweep = new Set(options.size).size > 1;
  if (isSweep && (options.versus || options.tune)) {
    throw new UsageError(
      'A film shows a sweep or a pair, and not both. Give --size one value, or use measure.',
    );
  }
  refuseAddressLimit();
  const timings = options.timings === undefined ? defaultPaths.timings : typedPath(options.timings);
  const [{ targetsOf }, { obtainBrowser }] = await Promise.all([
    import('../probe/runner'),
    import('../render/session'),
  ]);
  const targets = targetsOf(planOf(timings, options));
  const files = isSweep
    ? {
        timings: undefined,
        series: targets.flatMap(({ kind, path }) => (kind === 'measurement' ? path : [])),
      }
    : { timings, versus: options.versus && versusPath(timings) };
  const given = await givenProps({ ...options, ...files });
  // Whatever would stop the render is found before the GPU's time is spent.
  const unmeasured = { ...given, timings: {}, series: undefined, ...(options.versus && { versus: {} }) };
  const { props } = await checkedInputs(options, unmeasured, targets);
  await obtainBrowser(process.cwd());
  const [, winner] = await measureTo(timings, options);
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
  regenerate --workload model.py:before --versus model.py:after
  regenerate --workload model.py:make --size 1 8 64`,
    )
    .action(regenerate);
}
