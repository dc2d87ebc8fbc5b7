import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { readRecordings } from '../recording/read';
import { measureAndSave, type MeasurePlan, type SavedMeasurement } from '../probe/runner';
import { compareWithBaselines, analyzeFiles } from '../report/report';
import { formatReport } from '../report/terminal';
import { exitOnSignals } from '../system/cleanup';
import { type MeasureOptions, buildMeasurePlan } from './measure-options';
import { defaultPaths, formatUserPath, resolveUserPath } from './paths';
import { printSelfTest } from './self-test';

const asInput = ({ path, measurement }: SavedMeasurement) => ({
  file: formatUserPath(path),
  recordings: readRecordings(measurement, path),
});

/** Different sizes do different work, so only the two sides of a pair at one size are compared. */
function printReport(steps: SavedMeasurement[][]): void {
  const report = (saved: SavedMeasurement[]) => analyzeFiles(saved.map(asInput));
  const arePairs = steps.some((step) => step.length > 1);
  const reports = arePairs ? steps.map((pair) => compareWithBaselines(report(pair))) : [report(steps.flat())];
  console.log(reports.map((it) => formatReport(it, process.stdout.columns || undefined)).join('\n\n'));
}

/** Measures, writes the plan's files, and prints the report. */
export async function measureAndReport(plan: MeasurePlan): Promise<SavedMeasurement[]> {
  const saved: SavedMeasurement[][] = [];
  try {
    await measureAndSave(plan, (each) => saved.push(each));
  } finally {
    // What was measured is shown even if a larger size fails, or the disk is full.
    if (saved.length > 0) printReport(saved);
  }
  return saved.flat();
}

export async function run(options: MeasureOptions & { output?: string; selfTest?: true }, command: Command) {
  exitOnSignals();
  if (!options.selfTest) {
    await measureAndReport(
      buildMeasurePlan(resolveUserPath(options.output ?? defaultPaths.timings), options),
    );
    return;
  }
  const allowed = ['self-test', 'device', ...(options.source === 'driver' ? ['source'] : [])];
  const typed = command.options.filter((it) => command.getOptionValueSource(it.attributeName()) === 'cli');
  const extra = typed.find((it) => !allowed.includes(it.name()))?.name();
  if (extra)
    throw new UsageError(
      `--self-test times its own spins through this machine's driver, and takes no --${extra}.`,
    );
  await printSelfTest(options.device);
}
