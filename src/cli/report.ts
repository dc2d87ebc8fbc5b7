import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { plainText } from '../common/plain-text';
import type { InputFile } from '../report/report';
import { readInputFile } from '../system/read-file';
import { writeFileAtomically } from '../system/write-file';
import { shownPath, typedPath } from './paths';

interface ReportOptions {
  json?: boolean;
  html?: string;
  gpuName?: string;
}

const EXAMPLES = `
Examples:
  report timings.json
  report h100.json a100.json --html compare.html
  report trace.json.gz --json`;

async function report(files: string[], { json, html, gpuName }: ReportOptions): Promise<void> {
  // In `report --html a.json b.json`, the page would replace a measurement.
  if (html !== undefined && !/\.html?$/i.test(html)) {
    throw new UsageError(`--html takes the page to write, whose name ends in .html, not ${plainText(html)}.`);
  }
  const { decodeDocument, readRecordings } = await import('../measurement/formats/read');
  const { buildReport } = await import('../report/report');
  const inputs: InputFile[] = [];
  // One at a time, so that only one large trace is in memory at once.
  for (const file of files) {
    const document = await decodeDocument(await readInputFile(typedPath(file), file), file);
    inputs.push({ file, recordings: readRecordings(document, file, gpuName) });
  }
  const results = buildReport(inputs);
  if (html !== undefined) {
    const { formatPage } = await import('../report/html/page');
    writeFileAtomically(typedPath(html), formatPage(results));
  }
  if (json) console.log((await import('../report/json')).formatJson(results));
  else
    console.log(
      (await import('../report/terminal')).formatReport(results, process.stdout.columns || undefined),
    );
  if (html !== undefined) console.error(`Wrote ${plainText(shownPath(typedPath(html)))}`);
}

export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description('print statistics, throughput and findings; several files stand side by side')
    .argument('<file...>', 'measurements, summaries or torch.profiler traces; the first is the baseline')
    .option('--json', 'print JSON in place of tables')
    .option('--html <file>', 'also write one self-contained page with plots')
    .option('--gpu-name <name>', 'the GPU of files that name none')
    .addHelpText('after', EXAMPLES)
    .action(report);
}
