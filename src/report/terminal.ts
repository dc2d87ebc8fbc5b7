import type { Analysis } from '../measurement/analysis/analyze';
import { plainText } from '../measurement/plain-text';
import { formatDuration } from '../measurement/units';

export function formatRuns(entries: { file: string; analysis: Analysis }[]): string {
  return entries
    .flatMap(({ file, analysis: { run, findings } }) => [
      `${file}: ${run.workload.name} on ${run.device.name ?? 'an unknown GPU'}`,
      `  submit ${formatDuration(run.submitMs.median)}`,
      `  events ${formatDuration(run.eventMs.median)}`,
      `  wall   ${formatDuration(run.wallMs.median)}`,
      ...findings.map(({ code, message }) => `  ${code}: ${message}`),
    ])
    .map(plainText)
    .join('\n');
}
