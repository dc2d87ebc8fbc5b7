import { basename } from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../common/errors';
import { plainText } from '../common/plain-text';
import type { InputFile } from '../report/report';
import { interruptibly } from '../system/cleanup';
import { readDocument } from '../system/read-file';
import { checkTargets } from '../system/targets';
import { writeFileAtomically } from '../system/write-file';
import { numberThat } from './measure-options';
import { shownPath, typedPath } from './paths';

interface ReportOptions {
  json?: boolean;
  html?: string;
  gpuName?: string;
  failSlower?: number;
}

const SLOWER_STATUS = 3;

const EXAMPLES = `
Examples:
  report timings.json
  report h100.json a100.json --html compare.html
  report main.json branch.json --fail-slower 5
  report trace.json.gz --json`;

/** A page is passed on, so it shows no folder. Files of one name are told apart by their number. */
function pageName(file: string, at: number, files: string[]): string {
  const name = basename(file);
  return files.some((it) => it !== file && basename(it) === name) ? `${name} (${at + 1})` : name;
}

/** `shared` is what a page may show of the same files. */
async function readResults(files: string[], { gpuName, html }: ReportOptions) {
  const { readRecordings } = await import('../measurement/formats/read');
  const { shareableRecordings } = await import('../measurement/formats/shareable');
  const { buildReport } = await import('../report/report');
  const inputs: InputFile[] = [];
  const shared: InputFile[] = [];
  // One at a time, so that only one large trace is in memory at once.
  for (const [at, file] of files.entries()) {
    const document = await readDocument(typedPath(file), file);
    const recordings = readRecordings(document, file, gpuName);
    inputs.push({ file, recordings });
    if (html !== undefined)
      shared.push({
        file: pageName(file, at, files),
        recordings: shareableRecordings(recordings, document, gpuName),
      });
  }
  return { results: buildReport(inputs), shared: buildReport(shared) };
}

async function report(files: string[], { json, html, gpuName, failSlower }: ReportOptions): Promise<void> {
  // In `report --html a.json b.json`, the page's name was forgotten.
  if (html !== undefined && !/\.html?$/i.test(html)) {
    throw new UsageError(`--html takes the page to write, whose name ends in .html, not ${plainText(html)}.`);
  }
  const { check, page, text } = await interruptibly(async () => {
    const { results, shared } = await readResults(files, { gpuName, html });
    return {
      check:
        failSlower === undefined
          ? undefined
          : (await import('../report/slower-check')).checkSlower(results, failSlower),
      page: html === undefined ? undefined : (await import('../report/html/page')).formatPage(shared),
      text: json
        ? (await import('../report/json')).formatJson(results)
        : (await import('../report/terminal')).formatReport(results, process.stdout.columns || undefined),
    };
  });
  if (html !== undefined && page !== undefined) {
    const path = typedPath(html);
    await checkTargets([{ path, kind: 'page' }], files.map(typedPath));
    writeFileAtomically(path, page);
    console.error(`Wrote ${plainText(shownPath(path))}`);
  }
  console.log(text);
  for (const message of check?.messages ?? []) console.error(plainText(message));
  if (check?.fails) process.exitCode = SLOWER_STATUS;
}

export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description('print a verdict, statistics and findings; several files are compared')
    .argument('<file...>', 'measurements, summaries or torch.profiler traces; the first is the baseline')
    .option('--json', 'print JSON in place of tables')
    .option('--html <file>', 'also write one self-contained page with plots')
    .option('--gpu-name <name>', 'the GPU of files that name none')
    .option(
      '--fail-slower <percent>',
      `exit with ${SLOWER_STATUS} if a run is slower than the first by more than this, beyond noise`,
      (text) => numberThat((it) => it >= 0, 'a percentage, 0 or more')(text.replace(/%$/, '')),
    )
    .addHelpText('after', EXAMPLES)
    .action(report);
}
