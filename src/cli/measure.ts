import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { readRecordings } from '../measurement/formats/read';
import { measureAndSave, type Plan, type Saved } from '../probe/runner';
import { comparedWithFirst, resultsOf } from '../report/report';
import { formatReport } from '../report/terminal';
import { exitOnSignals } from '../system/cleanup';
import { type MeasureOptions, planOf } from './measure-options';
import { defaultPaths, shownPath, typedPath } from './paths';
import { printSelfTest } from './self-test';

const asInput = ({ path, measurement }: Saved) => ({
  file: shownPath(path),
  recordings: readRecordings(measurement, path),
});

/** Different sizes do different work, so only the two sides of a pair at one size are compared. */
function printReport(steps: Saved[][]): void {
  const report = (saved: Saved[]) => resultsOf(saved.map(asInput));
  const arePairs = steps.some((step) => step.length > 1);
  const reports = arePairs ? steps.map((pair) => comparedWithFirst(report(pair))) : [report(steps.flat())];
  console.log(reports.map((it) => formatReport(it, process.stdout.columns || undefined)).join('\n\n'));
}

/** Measures, writes the plan's files, and prints the report. */
export async function measure(plan: Plan): Promise<Saved[]> {
  const saved: Saved[][] = [];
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
    await measure(planOf(typedPath(options.output ?? defaultPaths.timings), options));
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
