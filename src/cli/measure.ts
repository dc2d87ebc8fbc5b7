import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import type { Saved } from '../probe/runner';
import { addMeasureOptions, filled, type MeasureOptions, planOf } from './measure-options';
import { defaultPaths, shownPath, typedPath } from './paths';

/** Sizes are unlike work, so only the two sides of one size are compared. */
async function printReport(steps: Saved[][]): Promise<void> {
  const { readRecordings } = await import('../measurement/formats/read');
  const { comparedWithFirst, resultsOf } = await import('../report/report');
  const { formatReport } = await import('../report/terminal');
  const report = (saved: Saved[]) =>
    resultsOf(
      saved.map(({ path, measurement }) => ({
        file: shownPath(path),
        recordings: readRecordings(measurement, path),
      })),
    );
  const arePairs = steps.some((step) => step.length > 1);
  const reports = arePairs ? steps.map((pair) => comparedWithFirst(report(pair))) : [report(steps.flat())];
  console.log(reports.map((it) => formatReport(it, process.stdout.columns || undefined)).join('\n\n'));
}

/** Measures, writes `outputPath` (absolute) or a sweep's files beside it, and prints the report. */
export async function measureTo(outputPath: string, options: MeasureOptions): Promise<Saved[]> {
  const plan = planOf(outputPath, options);
  const { measureAndSave } = await import('../probe/runner');
  const saved: Saved[][] = [];
  try {
    await measureAndSave(plan, (each) => saved.push(each));
  } finally {
    // What was measured is shown even if a larger size fails, or the disk is full.
    if (saved.length > 0) await printReport(saved);
  }
  return saved.flat();
}

function refuseOptionsBesideSelfTest(command: Command, { source }: MeasureOptions): void {
  const allowed = ['selfTest', 'device', ...(source === 'driver' ? ['source'] : [])];
  for (const option of command.options) {
    const key = option.attributeName();
    if (command.getOptionValueSource(key) === 'cli' && !allowed.includes(key)) {
      throw new UsageError(
        `--self-test times its own spins through this machine's driver, and takes no --${option.name()}.`,
      );
    }
  }
}

export function addMeasureCommand(program: Command): void {
  const command = program
    .command('measure')
    .description('time a workload on a real GPU, save the measurement and print its findings')
    .option('--output <file>', `where to write (default: ${shownPath(defaultPaths.timings)})`, filled);
  addMeasureOptions(command)
    .option('--self-test', 'print the error of event timing on spins of known length')
    .addHelpText(
      'after',
      `
Examples:
  measure --workload model.py:make --name "My model"
  measure --workload model.py:before --versus model.py:after
  measure --workload model.py:make --tune
  measure --size 1024 2048 4096 --output sweep.json    writes sweep.1024.json and so on
  measure --ssh gpu-box --remote-dir project --python .venv/bin/python --workload model.py:make`,
    )
    .action(async (options: MeasureOptions & { output?: string; selfTest?: boolean }) => {
      if (!options.selfTest) {
        await measureTo(options.output ? typedPath(options.output) : defaultPaths.timings, options);
        return;
      }
      refuseOptionsBesideSelfTest(command, options);
      const { printSelfTest } = await import('./self-test');
      await printSelfTest(options.device);
    });
}
