import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ExpectedError, messageOf } from '../common/errors';
import { type Measurement, measurementV1 } from '../measurement/formats/measurement-v1';
import { withCleanup } from '../system/cleanup';
import { checkTargets, type Target } from '../system/targets';
import { runDriverProbe } from './driver/launch';
import type { Place, ProbeOptions, Source } from './options';
import { saveDatedCopy, saveMeasurement, saveTrace } from './save';
import { runTorchProbe } from './torch/launch';

/** Everything that one `measure` does. Local paths are absolute. */
export interface Plan {
  source: Source;
  options: Omit<ProbeOptions, 'size'>;
  /** None for the workload's own size; several for a sweep. */
  sizes: number[];
  place: Place;
  outputPath: string;
  tracePath?: string;
  historyFolder: string;
}

export interface Saved {
  path: string;
  measurement: Measurement;
}

/** NAME.json as NAME.TAG.json. */
function tagged(path: string, tag: number | string): string {
  return join(dirname(path), basename(path).replace(/(\.[^.]+)?(\.gz)?$/, `.${tag}$&`));
}

/** Where the second measurement of a pair goes. */
export const versusPath = (path: string) => tagged(path, 'versus');

/** One run of the probe, and its files: one of each, or two for a pair. */
interface Step {
  size?: number;
  paths: string[];
  tracePaths: string[];
}

function stepsOf({ sizes, outputPath, tracePath, options }: Plan): Step[] {
  const isSweep = sizes.length > 1;
  return (isSweep ? sizes : [sizes[0]]).map((size) => {
    const filesFor = (given?: string) => {
      if (given === undefined) return [];
      const path = isSweep ? tagged(given, String(size)) : given;
      return options.versus || options.tune ? [path, versusPath(path)] : [path];
    };
    return { size, paths: filesFor(outputPath), tracePaths: filesFor(tracePath) };
  });
}

/** Every file that the plan writes, but for the dated copies. */
export function targetsOf(plan: Plan): Target[] {
  return stepsOf(plan).flatMap(({ paths, tracePaths }) => [
    ...paths.map((path) => ({ path, kind: 'measurement' as const })),
    ...tracePaths.map((path) => ({ path, kind: 'trace' as const })),
  ]);
}

function validated(result: unknown): Measurement {
  const parsed = measurementV1.safeParse(result);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 3).map((it) => `${it.path.join('.')}: ${it.message}`);
  throw new ExpectedError(
    `The probe's result is not a valid measurement, and was not saved: ${faults.join('; ')}`,
  );
}

function save(plan: Plan, path: string, measurement: Measurement): void {
  // The copy comes first: should the output fail after all, the measurement is not lost.
  try {
    saveDatedCopy(plan.historyFolder, path, measurement);
  } catch (error) {
    console.error(`Warning: no dated copy was kept. ${messageOf(error)}`);
  }
  saveMeasurement(path, measurement);
  if (!measurement.pair && existsSync(versusPath(path))) {
    console.error(
      `Warning: ${basename(versusPath(path))} is from an earlier pair, whose other half this replaces.`,
    );
  }
}

/** A tuning that found no winner gives fewer results than there are paths. */
function saveAll(plan: Plan, paths: string[], results: unknown[]): Saved[] {
  const saved = paths
    .slice(0, results.length)
    .map((path, side) => ({ path, measurement: validated(results[side]) }));
  for (const { path, measurement } of saved) save(plan, path, measurement);
  return saved;
}

/** A tuning that is stopped, or that loses its connection, still saves the trials that it has finished. */
async function runKeepingTrials(plan: Plan, options: ProbeOptions, { paths, tracePaths }: Step) {
  let unfinished: unknown[] = [];
  const keep = () => {
    for (const { path } of saveAll(plan, paths, unfinished))
      console.error(`The finished trials are kept in ${path}`);
  };
  return withCleanup(keep, async () => {
    const result = await runTorchProbe(options, plan.place, tracePaths.length > 0, (it) => (unfinished = it));
    unfinished = [];
    return result;
  });
}

/** Measures each size in a process of its own, and yields its one or two measurements once they are saved. */
export async function* measureAndSave(plan: Plan): AsyncGenerator<Saved[]> {
  const steps = stepsOf(plan);
  await checkTargets(targetsOf(plan));
  for (const [index, step] of steps.entries()) {
    const { size, paths, tracePaths } = step;
    if (steps.length > 1) console.error(`Size ${String(size)}, ${index + 1} of ${steps.length}`);
    const options = { ...plan.options, size };
    const { results, traces } =
      plan.source === 'torch'
        ? await runKeepingTrials(plan, options, step)
        : { results: [await runDriverProbe(options)], traces: [] };
    yield saveAll(plan, paths, results);
    for (const [side, path] of tracePaths.entries()) {
      const trace = traces[side];
      if (!trace) throw new ExpectedError(`torch.profiler gave no trace, so ${path} was not written.`);
      saveTrace(path, trace);
    }
  }
}
