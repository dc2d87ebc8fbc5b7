// The `regenerate` command: `measure` followed by `render`.
import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { typesetCardFormulas } from '../storyboard/storyboard';
import { makeVersusPath } from '../probe/file-names';
import { listPlannedFiles } from '../probe/runner';
import { exitOnSignals } from '../system/cleanup';
import { checkTargets } from '../system/targets';
import { measureAndReport } from './measure';
import type { MeasureOptions } from './measure-options';
import { buildMeasurePlan } from './measure-plan';
import { defaultPaths, resolveUserPath } from './paths';
import { checkPlanSuitsFilm } from './planned-film';
import { planRenderOutputs, renderGivenProps } from './render';
import { readGivenProps, loadCommandProps } from './command-props';
import type { RenderOptions } from './render-options';

/** The film is unknown before measuring, so with --cards, the paths of this many acts' pictures are checked. */
const USUAL_ACT_COUNT = 4;

export async function run(
  _script: string | undefined,
  _arguments: string[],
  options: MeasureOptions & RenderOptions,
  command: Command,
): Promise<void> {
  const timings = resolveUserPath(options.timings ?? defaultPaths.timings);
  const plan = buildMeasurePlan(timings, options, command.args);
  const isSweep = plan.sizes.length > 1;
  if (isSweep && (options.versus || options.tune))
    throw new UsageError(
      'A film shows a sweep or a pair, and not both. Give --size one value, or use measure.',
    );
  const plannedFiles = listPlannedFiles(plan);
  const series = plannedFiles.flatMap(({ kind, path }) => (kind === 'measurement' ? path : []));
  const files = isSweep
    ? { timings: undefined, series }
    : { timings, versus: options.versus && makeVersusPath(timings) };
  const given = await readGivenProps({ ...options, ...files });

  // Whatever would stop the render is found before the GPU's time is spent. `{}` stands for a measurement to come.
  const unmeasured = { ...given, timings: {}, series: undefined, ...(options.versus && { versus: {} }) };
  const { props, inputPaths } = await loadCommandProps(options, unmeasured);
  checkPlanSuitsFilm(plan, props);
  await typesetCardFormulas(props);
  exitOnSignals();
  const actCount = (props.acts?.length ?? USUAL_ACT_COUNT) + (props.cards?.length ?? 0);
  const { targets } = planRenderOutputs(options, props, actCount);
  await checkTargets([...targets, ...plannedFiles], inputPaths);

  // With --tune, the second file is the winning trial, if there is one.
  const [measured, winner] = await measureAndReport(plan);
  if (!measured) return; // Under torchrun, only rank 0 records.
  await renderGivenProps(options, {
    ...given,
    ...(options.tune && { versus: winner?.path }),
    logo: props.logo, // It has been read above. A second reading would repeat any warning about its file.
  });
}
