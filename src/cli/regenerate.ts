import { UsageError } from '../common/errors';
import { formulasOf } from '../films/storyboard';
import { versusPath } from '../probe/file-names';
import { targetsOf } from '../probe/runner';
import { exitOnSignals } from '../system/cleanup';
import { checkTargets } from '../system/targets';
import { measure } from './measure';
import { type MeasureOptions, planOf } from './measure-options';
import { defaultPaths, typedPath } from './paths';
import { refuseUnfilmable } from './planned-film';
import { outputsOf, renderWith } from './render';
import { givenProps, inlinedProps } from './render-files';
import type { RenderOptions } from './render-options';

/** How many cards to expect while the film is still unknown. */
const USUAL_ACTS = 4;

export async function run(options: MeasureOptions & RenderOptions): Promise<void> {
  const timings = typedPath(options.timings ?? defaultPaths.timings);
  const plan = planOf(timings, options);
  const isSweep = plan.sizes.length > 1;
  if (isSweep && (options.versus || options.tune))
    throw new UsageError(
      'A film shows a sweep or a pair, and not both. Give --size one value, or use measure.',
    );
  const recordings = targetsOf(plan);
  const series = recordings.flatMap(({ kind, path }) => (kind === 'measurement' ? path : []));
  const files = isSweep
    ? { timings: undefined, series }
    : { timings, versus: options.versus && versusPath(timings) };
  const given = await givenProps({ ...options, ...files });

  // Whatever would stop the render is found before the GPU's time is spent.
  const unmeasured = { ...given, timings: {}, series: undefined, ...(options.versus && { versus: {} }) };
  const { props, read } = await inlinedProps(options, unmeasured);
  refuseUnfilmable(plan, props);
  await formulasOf(props);
  exitOnSignals();
  const { targets } = outputsOf(options, props, props.acts?.length ?? USUAL_ACTS);
  await checkTargets([...targets, ...recordings], read);

  const [, winner] = await measure(plan);
  await renderWith(options, { ...given, ...(options.tune && { versus: winner?.path }), logo: props.logo });
}
