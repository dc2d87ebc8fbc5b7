// The `report` command: analyses files, prints tables or JSON, and can write an HTML page.
import { basename } from 'node:path';
import { UsageError } from '../common/errors';
import { toPlainText } from '../common/plain-text';
import { NameMasker } from '../recording/sharing/name-masker';
import { readRecordings } from '../recording/read';
import { maskRecordings } from '../recording/sharing/mask-recordings';
import { maskInputName } from '../recording/sharing/file-names';
import { formatPage } from '../report/html/page';
import { formatJson } from '../report/json';
import { buildReport, type InputFile } from '../report/report';
import { checkSlower } from '../report/slower-check';
import { formatReport } from '../report/terminal';
import { exitOnSignals } from '../system/cleanup';
import { readDocument } from '../system/read-file';
import { checkTargets } from '../system/targets';
import { history, resolveUserPath } from './paths';

interface ReportOptions {
  json?: boolean;
  html?: string;
  gpuName?: string;
  failSlower?: number;
}

const SLOWER_EXIT_STATUS = 3;

/** People share the page, so it shows no folder and no host. Files that share a name also get their number. */
function nameFileOnPage(file: string, index: number, files: string[]): string {
  const name = maskInputName(basename(file));
  const isAmbiguous = files.some((other) => other !== file && maskInputName(basename(other)) === name);
  return isAmbiguous ? `${name} (${index + 1})` : name;
}

export async function run(files: string[], { json, html, gpuName, failSlower }: ReportOptions) {
  // In `report --html a.json b.json`, the page's name was forgotten, and a measurement would be taken for it.
  if (html !== undefined && !/\.html?$/i.test(html)) {
    throw new UsageError(
      `--html takes the page to write, whose name ends in .html, not ${toPlainText(html)}.`,
    );
  }
  const inputs: InputFile[] = [];
  // The page has a report of its own, made from masked copies, so that no private text can reach it.
  const maskedInputs: InputFile[] = [];
  const masker = new NameMasker();
  // The files are read one at a time, so that only one large trace is in memory at once.
  for (const [index, file] of files.entries()) {
    const document = await readDocument(resolveUserPath(file), file);
    const recordings = readRecordings(document, file, gpuName);
    inputs.push({ file, recordings });
    const masked = html && maskRecordings(recordings, document, gpuName, masker);
    if (masked) maskedInputs.push({ file: nameFileOnPage(file, index, files), recordings: masked });
  }
  const results = buildReport(inputs);
  const check = failSlower === undefined ? undefined : checkSlower(results, failSlower);
  const text = json ? formatJson(results) : formatReport(results, process.stdout.columns || undefined);
  if (html) {
    const path = resolveUserPath(html);
    const page = formatPage(buildReport(maskedInputs));
    exitOnSignals();
    await checkTargets([{ path, kind: 'page' }], files.map(resolveUserPath));
    history.replace([{ path, content: Buffer.from(page), isReproducible: true }]);
    for (const warning of masker.listWarnings()) console.error(`Warning: ${warning}`);
  }
  console.log(text);
  for (const message of check?.messages ?? []) console.error(toPlainText(message));
  if (check?.fails) process.exitCode = SLOWER_EXIT_STATUS;
}
