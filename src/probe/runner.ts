// Does the work of `measure`: runs a probe once for each size, and saves what it returns.
import { randomUUID } from 'node:crypto';
import { ExpectedError, getErrorMessage } from '../common/errors';
import { type Measurement, measurementSchema } from '../recording/schema/measurement';
import { withCleanup } from '../system/cleanup';
import type { History } from '../system/history';
import { checkTargets, type Target } from '../system/targets';
import { runDriverProbe } from './driver/launch';
import { findEarlierTags, findEarlierTraces, insertTag, makeVersusPath } from './file-names';
import { DEFAULTS, type ProbeKind, type PythonLocation, type TorchOptions } from './options';
import { makeMeasurementFile, makeTraceFile } from './file-contents';
import { runTorchProbe } from './torch/launch';

/** Everything that one `measure` does. Local paths are absolute. */
export interface MeasurePlan {
  source: ProbeKind;
  options: Omit<TorchOptions, 'size'>;
  /** This is empty for the workload's own size, and has several sizes for a sweep. */
  sizes: number[];
  place: PythonLocation;
  outputPath: string;
  tracePath?: string;
  history: History;
}

export interface SavedMeasurement {
  path: string;
  measurement: Measurement;
}

/** Lists each run of the probe with its files: a measurement and perhaps a trace, or two of each for a pair. */
function listProbeRuns({ sizes, outputPath, tracePath, options }: MeasurePlan) {
  const isSweep = sizes.length > 1;
  return (isSweep ? sizes : [sizes[0]]).map((size) => {
    const filesFor = (given?: string) => {
      if (given === undefined) return [];
      const path = isSweep ? insertTag(given, String(size)) : given;
      return options.versus || options.tune ? [path, makeVersusPath(path)] : [path];
    };
    return { size, paths: filesFor(outputPath), tracePaths: filesFor(tracePath) };
  });
}

/** Lists every file that the plan writes, except the copies in the history. */
export function listPlannedFiles(plan: MeasurePlan): Target[] {
  return listProbeRuns(plan).flatMap(({ paths, tracePaths }) => [
    ...paths.map((path) => ({ path, kind: 'measurement' as const })),
    ...tracePaths.map((path) => ({ path, kind: 'trace' as const })),
  ]);
}

function validateMeasurement(result: unknown): Measurement {
  const parsed = measurementSchema.safeParse(result);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 3).map((it) => `${it.path.join('.')}: ${it.message}`);
  throw new ExpectedError(
    `The probe's result is not a valid measurement, and was not saved: ${faults.join('; ')}`,
  );
}

function saveMeasurements({ history }: MeasurePlan, saved: SavedMeasurement[], outdated: string[]): void {
  const files = saved.map(({ path, measurement }) => {
    const file = makeMeasurementFile(path, measurement);
    try {
      history.add(file, new Date(measurement.measuredAt));
    } catch (error) {
      console.error(`Warning: no dated copy was kept. ${getErrorMessage(error)}`);
    }
    return file;
  });
  history.replace(files, outdated);
}

/** A tuning that is stopped, or that loses its connection, still saves the trials that it has finished. */
async function runKeepingTrials(
  plan: MeasurePlan,
  options: TorchOptions,
  saveResults: (results: unknown[]) => void,
) {
  let unfinished: unknown[] = [];
  const saveUnfinished = () => {
    if (unfinished.length === 0) return;
    try {
      saveResults(unfinished);
      console.error('The finished trials are kept.');
    } catch (error) {
      console.error(getErrorMessage(error));
    }
  };
  return withCleanup(saveUnfinished, async () => {
    const wantsTrace = plan.tracePath !== undefined;
    const result = await runTorchProbe(options, plan.place, wantsTrace, (it) => (unfinished = it));
    unfinished = [];
    return result;
  });
}

/** The files of an earlier pair or sweep of this name, which would pass for a part of the new recording. */
async function findOutdatedFiles({ outputPath, tracePath }: MeasurePlan): Promise<string[]> {
  const tags = findEarlierTags(outputPath);
  const traces = tracePath === undefined ? [] : await findEarlierTraces(tracePath, tags);
  return [...tags.map((tag) => insertTag(outputPath, tag)), ...traces];
}

/** Measures each size in a process of its own. `onMeasured` comes before the saving, which may fail. */
export async function measureAndSave(
  plan: MeasurePlan,
  onMeasured: (saved: SavedMeasurement[]) => void,
): Promise<void> {
  const probeRuns = listProbeRuns(plan);
  await checkTargets(listPlannedFiles(plan));
  const recordingId = randomUUID().replaceAll('-', '');
  for (const [index, { size, paths, tracePaths }] of probeRuns.entries()) {
    if (probeRuns.length > 1) console.error(`Size ${String(size)}, ${index + 1} of ${probeRuns.length}`);
    const outdated = index === 0 ? await findOutdatedFiles(plan) : [];
    const saveResults = (results: unknown[]) => {
      // A tuning that found no winner gives fewer results than there are paths.
      const saved = paths
        .slice(0, results.length)
        .map((path, side) => ({ path, measurement: { ...validateMeasurement(results[side]), recordingId } }));
      onMeasured(saved);
      saveMeasurements(plan, saved, outdated);
    };
    const options = { ...plan.options, size };
    const { results, traces } =
      plan.source === 'torch'
        ? await runKeepingTrials(plan, options, saveResults)
        : {
            results: [
              await runDriverProbe({
                ...options,
                device: options.device ?? 0,
                samples: options.samples ?? DEFAULTS.samples,
              }),
            ],
            traces: [],
          };
    if (results.length === 0) return; // Under torchrun, only rank 0 records.
    const traceFiles = tracePaths.flatMap((path, side) =>
      traces[side] ? makeTraceFile(path, traces[side]) : [],
    );
    try {
      saveResults(results);
    } catch (error) {
      throw new ExpectedError(
        [getErrorMessage(error), ...traceFiles.map((it) => plan.history.rescue(it))].join('\n'),
      );
    }
    plan.history.replace(traceFiles);
    const missing = tracePaths.find((_, side) => !traces[side]);
    if (missing) throw new ExpectedError(`torch.profiler gave no trace, so ${missing} was not written.`);
  }
}
