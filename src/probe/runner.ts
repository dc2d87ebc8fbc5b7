import { basename, dirname, join } from 'node:path';
import { ExpectedError, messageOf } from '../common/errors';
import { type Measurement, measurementV1 } from '../measurement/formats/measurement-v1';
import { runDriverProbe } from './driver/launch';
import type { Place, ProbeOptions, Source } from './options';
import { checkWritable, saveDatedCopy, saveMeasurement, saveTrace } from './save';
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

function withSize(path: string, size: number): string {
  return join(dirname(path), basename(path).replace(/(\.[^.]+)?(\.gz)?$/, `.${size}$&`));
}

function stepsOf({
  sizes,
  outputPath,
  tracePath,
}: Plan): { size?: number; path: string; tracePath?: string }[] {
  if (sizes.length <= 1) return [{ size: sizes[0], path: outputPath, tracePath }];
  return sizes.map((size) => ({
    size,
    path: withSize(outputPath, size),
    tracePath: tracePath && withSize(tracePath, size),
  }));
}

function validated(result: unknown): Measurement {
  const parsed = measurementV1.safeParse(result);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.slice(0, 3).map((it) => `${it.path.join('.')}: ${it.message}`);
  throw new ExpectedError(
    `The probe's result is not a valid measurement, and was not saved: ${faults.join('; ')}`,
  );
}

/** Measures each size in a process of its own, and yields it once it is saved. */
export async function* measureAndSave(plan: Plan): AsyncGenerator<Saved> {
  const steps = stepsOf(plan);
  for (const { path, tracePath } of steps) {
    checkWritable(path);
    if (tracePath) checkWritable(tracePath);
  }
  for (const [index, { size, path, tracePath }] of steps.entries()) {
    if (steps.length > 1) console.error(`Size ${String(size)}, ${index + 1} of ${steps.length}`);
    const options = { ...plan.options, size };
    const { result, trace } =
      plan.source === 'torch'
        ? await runTorchProbe(options, plan.place, tracePath !== undefined)
        : { result: await runDriverProbe(options), trace: undefined };
    const measurement = validated(result);
    // The copy comes first: should the output fail after all, the measurement is not lost.
    try {
      saveDatedCopy(plan.historyFolder, path, measurement);
    } catch (error) {
      console.error(`Warning: no dated copy was kept. ${messageOf(error)}`);
    }
    saveMeasurement(path, measurement);
    yield { path, measurement };
    if (!tracePath) continue;
    if (!trace) throw new ExpectedError(`torch.profiler gave no trace, so ${tracePath} was not written.`);
    saveTrace(tracePath, trace);
  }
}
