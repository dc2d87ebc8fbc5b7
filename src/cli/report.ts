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

const SLOWER_STATUS = 3;

/** People share the page, so it shows no folder and no host. Files of one name are told apart by their number. */
function pageName(file: string, at: number, files: string[]): string {
  const name = maskInputName(basename(file));
  return files.some((it) => it !== file && maskInputName(basename(it)) === name)
    ? `${name} (${at + 1})`
    : name;
}

export async function run(files: string[], { json, html, gpuName, failSlower }: ReportOptions) {
  // `report --html a.json b.json` forgets the page's name, and would take a measurement for it.
  if (html !== undefined && !/\.html?$/i.test(html)) {
    throw new UsageError(
      `--html takes the page to write, whose name ends in .html, not ${toPlainText(html)}.`,
    );
  }
  const inputs: InputFile[] = [];
  const forPage: InputFile[] = [];
  const hidden = new NameMasker();
  // One at a time, so that only one large trace is in memory at once.
  for (const [at, file] of files.entries()) {
    const document = await readDocument(resolveUserPath(file), file);
    const recordings = readRecordings(document, file, gpuName);
    inputs.push({ file, recordings });
    const shared = html && maskRecordings(recordings, document, gpuName, hidden);
    if (shared) forPage.push({ file: pageName(file, at, files), recordings: shared });
  }
  const results = buildReport(inputs);
  const check = failSlower === undefined ? undefined : checkSlower(results, failSlower);
  const text = json ? formatJson(results) : formatReport(results, process.stdout.columns || undefined);
  if (html) {
    const [path, page] = [resolveUserPath(html), formatPage(buildReport(forPage))];
    exitOnSignals();
    await checkTargets([{ path, kind: 'page' }], files.map(resolveUserPath));
    history.replace([{ path, content: Buffer.from(page), isReproducible: true }]);
    for (const warning of hidden.listWarnings()) console.error(`Warning: ${warning}`);
  }
  console.log(text);
  for (const message of check?.messages ?? []) console.error(toPlainText(message));
  if (check?.fails) process.exitCode = SLOWER_STATUS;
}
