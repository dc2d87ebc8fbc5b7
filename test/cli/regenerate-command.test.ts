import { readdirSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addMeasureOptions } from '../../src/cli/measure-options';
import { buildMeasurePlan } from '../../src/cli/measure-plan';
import { checkPlanSuitsFilm } from '../../src/cli/planned-film';
import { ACT_NAMES } from '../../src/storyboard/acts';
import { FILM_NAMES } from '../../src/props/film-names';
import { parseProps } from '../../src/props/parse-props';
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { example, fixture } from '../recording/documents';
import { Folder } from '../probe/harness';
import { DEFAULT_PROPS } from '../support/cases';
import { COMMAND } from '../support/command';

/** A real call that has a cure and a costly line, and one that has layers and peaks. */
const rich = fixture('models/tutorial_step');
const layered = fixture('everyday/conv3d_patches');
const withoutTimeline = {
  ...fixture('models/triton_recompile'),
  timeline: undefined,
  kernels: undefined,
  conditions: { profiled: true },
};
const codeChange = { before: 'a', after: 'b' };
const sweep = [1, 8].map((size) => fixture(`sweep/resnet50-batch.${size}`));

function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (!/^The (act|film) "\w+" needs/.test((error as Error).message)) throw error;
    return false;
  }
}

test.each([
  ['--cache warm', [{ timings: rich }, { timings: layered }]],
  ['--source driver', [{ timings: fixture('recorded/driver-matmul') }]],
  ['--nsight', [{ timings: withoutTimeline }]],
  [
    '--versus a.py:f',
    [
      { timings: rich, versus: fixture('calls/linear'), codeChange },
      { timings: layered, versus: layered },
      { timings: example('cuda_graph'), versus: example('cuda_graph.versus') },
    ],
  ],
  [
    '--tune',
    [{ timings: example('tuned'), versus: example('tuned.versus') }, { timings: rich }, { timings: layered }],
  ],
  [
    '--size 1 8',
    [
      { series: sweep },
      ...[rich, layered].map((it) => ({ series: sweep.map(({ workload }) => ({ ...it, workload })) })),
    ],
  ],
])('regenerate %s refuses just what its recording could not fill', (line, results) => {
  const plan = buildMeasurePlan(
    'a.json',
    addMeasureOptions(new Command()).parse(line.split(' '), { from: 'user' }).opts(),
  );
  const asked = [...FILM_NAMES.map((film) => ({ film })), ...ACT_NAMES.map((act) => ({ acts: [act] }))];
  const planned = { ...DEFAULT_PROPS, timings: {}, versus: plan.options.versus && {} };
  const canFill = (choice: object) =>
    results.some((it) => succeeds(() => buildStoryboard(parseProps({ ...planned, ...it, ...choice }))));
  const allowed = asked.filter((it) =>
    succeeds(() => checkPlanSuitsFilm(plan, parseProps({ ...planned, ...it }))),
  );
  expect(allowed).toEqual(asked.filter(canFill));
});

test.each([
  [['--acts', 'ranking'], 'The act "ranking" needs'],
  [['--size', Array.from({ length: 65 }, (_, at) => at + 1).join()], 'up to 64 sizes'],
])('regenerate %j refuses before it measures', async (args, message) => {
  const folder = new Folder();
  const command = [COMMAND, 'regenerate', '--python', 'never-started'];
  const { status, stderr } = await folder.run(process.execPath, [...command, ...args]);
  expect([status, stderr, readdirSync(folder.path)]).toEqual([2, expect.stringContaining(message), []]);
});
