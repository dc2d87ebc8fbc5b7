// Brings a file into today's shape, whether an older probe or a probe on Windows wrote it. Code that gets a `Run`
// therefore needs no second path for such files.
import { isJsonObject, isList, type JsonObject } from '../common/json-values';
import { isKernelFamily, nameKernel } from './kernel-names';
import type { SavedTimeline, WorkTotal } from './schema/timeline';
import type { TrialFailure } from './schema/trials';
import { normalizeSymbol, normalizeType } from './windows-names';

/** The sentences that older probes wrote into a trial's `failed`, apart from those with a figure or a name. */
const FAILURE_CODES = new Map<string, TrialFailure['code']>([
  ['it could not start', 'could-not-start'],
  ['it changes the type or the shape of the result', 'changes-result-type'],
  ['each call would overwrite the result of the last', 'overwrites-result'],
  ['the GPU ran out of memory', 'out-of-memory'],
  ["it left out the CPU's own work, which new input would need", 'drops-cpu-work'],
]);
const CRASHED = /^its process crashed with status (-?\d{1,10})$/;
const TIMED_OUT =
  /^it took longer than (\d{1,9}(?:\.\d+)?(?:e[+-]\d\d)?) s; raise --trial-time to let it finish$/;
/** The oldest probes wrote the error itself, as in "OSError: no such file". Later ones wrote "it raised OSError". */
const ERROR_TYPE = /^_?[A-Z]\w*(?=:)|(?<=^it raised )\w+$/;

function parseFailure(sentence: string): TrialFailure {
  const code = FAILURE_CODES.get(sentence);
  if (code) return { code };
  const status = CRASHED.exec(sentence)?.[1];
  if (status) return { code: 'crashed', status: Number(status) };
  const seconds = TIMED_OUT.exec(sentence)?.[1];
  if (seconds) return { code: 'timed-out', seconds: Number(seconds) };
  return { code: 'raised', errorType: ERROR_TYPE.exec(sentence)?.[0] };
}

function addFailureCode(pair: unknown): unknown {
  if (!isJsonObject(pair) || typeof pair.failed !== 'string') return pair;
  return { failure: parseFailure(pair.failed), ...pair };
}

function upgradeTrial(trial: unknown): unknown {
  const hasFreshPair = isJsonObject(trial) && 'again' in trial;
  return addFailureCode(hasFreshPair ? { ...trial, again: addFailureCode(trial.again) } : trial);
}

/**
 * Adds the fields that today's probe would have written, and keeps every stored one. It takes a measurement that
 * is not validated yet, so that a props file, which holds the measurement as JSON, gets the same fields as a `Run`.
 */
export function upgradeMeasurement(measurement: JsonObject): JsonObject {
  if (!isList(measurement.trials)) return measurement;
  return { ...measurement, trials: measurement.trials.map(upgradeTrial) };
}

/**
 * The probe made the kernel's short name from the mangled symbol, so the name is made again too. The name of a
 * family stays, because the probe found it in the whole symbol, and the file holds only the symbol's start.
 */
function demangleKernel(total: WorkTotal): WorkTotal {
  const symbol = total.symbol && normalizeSymbol(total.symbol);
  if (!symbol || symbol === total.symbol) return total;
  return { ...total, symbol, name: isKernelFamily(total.name) ? total.name : nameKernel(symbol) };
}

/** Spells the kernels and the types of a timeline from Windows as they are spelt on Linux. */
export function upgradeTimeline(timeline: SavedTimeline): SavedTimeline {
  return {
    ...timeline,
    totals: timeline.totals.map(demangleKernel),
    operators: timeline.operators?.map((row) =>
      row.types ? { ...row, types: row.types.map(normalizeType) } : row,
    ),
  };
}
