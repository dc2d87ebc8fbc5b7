// The `measure` command: runs a probe, saves its measurements, and prints their report.
import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { readRecordings } from '../recording/read';
import { measureAndSave, type MeasurePlan, type SavedMeasurement } from '../probe/runner';
import { compareWithBaselines, analyzeFiles } from '../report/report';
import { formatReport } from '../report/terminal';
import { exitOnSignals } from '../system/cleanup';
import type { MeasureOptions } from './measure-options';
import { buildMeasurePlan } from './measure-plan';
import { defaultPaths, formatUserPath, resolveUserPath } from './paths';
import { printSelfTest } from './self-test';

const toInputFile = ({ path, measurement }: SavedMeasurement) => ({
  file: formatUserPath(path),
  recordings: readRecordings(measurement, path),
});

/** Different sizes do different work, so only the two sides of a pair at the same size are compared. */
function printReport(savedBySize: SavedMeasurement[][]): void {
  const analyze = (saved: SavedMeasurement[]) => analyzeFiles(saved.map(toInputFile));
  const hasPairs = savedBySize.some((saved) => saved.length > 1);
  const reports = hasPairs
    ? savedBySize.map((pair) => compareWithBaselines(analyze(pair)))
    : [analyze(savedBySize.flat())];
  console.log(reports.map((it) => formatReport(it, process.stdout.columns || undefined)).join('\n\n'));
}

export async function measureAndReport(plan: MeasurePlan): Promise<SavedMeasurement[]> {
  const savedBySize: SavedMeasurement[][] = [];
  try {
    await measureAndSave(plan, (saved) => savedBySize.push(saved));
  } finally {
    // What was measured is shown even if a larger size fails, or the disk is full.
    if (savedBySize.length > 0) printReport(savedBySize);
  }
  return savedBySize.flat();
}

function checkSelfTestFlags(command: Command, { source }: MeasureOptions): void {
  const allowed = ['self-test', 'device', ...(source === 'driver' ? ['source'] : [])];
  const typed = command.options.filter((it) => command.getOptionValueSource(it.attributeName()) === 'cli');
  const flag = typed.find((it) => !allowed.includes(it.name()))?.name();
  const extra = flag ? `--${flag}` : command.args.length > 0 && 'script';
  if (extra)
    throw new UsageError(
      `--self-test times its own spins through this machine's driver, and takes no ${extra}.`,
    );
}

export async function run(
  _script: string | undefined,
  _arguments: string[],
  options: MeasureOptions & { output?: string; selfTest?: true },
  command: Command,
) {
  exitOnSignals();
  if (options.selfTest) {
    checkSelfTestFlags(command, options);
    await printSelfTest(options.device ?? 0);
  } else {
    const outputPath = resolveUserPath(options.output ?? defaultPaths.timings);
    await measureAndReport(buildMeasurePlan(outputPath, options, command.args));
  }
}
