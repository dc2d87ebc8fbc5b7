// What the report calls each result, and how its headings say which part of a trace they cover.
import { groups } from 'd3-array';
import { formatSizeName } from '../words/report/phrases';
import type { Result } from './result';
import { cutToWidth } from './text-layout';

const WIDEST_NAME_PART = 48;

/** Writes where a result came from, such as "runs/a.json, entry 2". */
export function formatOrigin({ file, entry }: Result): string {
  return entry === undefined ? file : `${file}, entry ${entry}`;
}

/** Writes the origin without its folders, such as "a.json, entry 2". */
export const formatShortOrigin = (result: Result) => formatOrigin(result).replace(/^.*[\\/]/, '');

/** Lists what can tell a result from the others, the most telling first. A part that it lacks is empty. */
function listNameParts(result: Result, index: number): string[] {
  const run = result.kind === 'run' ? result.analysis.run : undefined;
  const parts = [
    run ? run.workload.name : formatShortOrigin(result),
    run ? formatSizeName(run) : '',
    run?.device.name ?? '',
    formatShortOrigin(result),
    formatOrigin(result),
    `no. ${index + 1}`,
  ];
  return parts.map((part) => cutToWidth(WIDEST_NAME_PART, part));
}

/**
 * Gives each result the shortest name that tells it from the others. A part is added only to names that are
 * still equal, and only if it differs between them. Workloads x, x and y become "x, a.json", "x, b.json" and
 * "y".
 */
export function chooseResultNames(results: Result[]): string[] {
  const drafts = results.map((result, index) => ({ result, parts: listNameParts(result, index), name: '' }));
  for (const partIndex of drafts[0]?.parts.keys() ?? []) {
    for (const [name, namesakes] of groups(drafts, (draft) => draft.name)) {
      const distinctParts = new Set(namesakes.map(({ parts }) => parts[partIndex]));
      if (distinctParts.size === 1) continue;
      for (const draft of namesakes) draft.name = [name, draft.parts[partIndex]].filter(Boolean).join(', ');
    }
  }
  return drafts.map(({ result, name }) => name || formatShortOrigin(result));
}

/**
 * Says in a heading which part of a trace its figures cover. A run needs no such note: all are of one call.
 */
export function addTraceScope(
  heading: string,
  { kind }: Result,
  scope: 'one step' | 'the whole trace',
): string {
  return kind === 'trace' ? `${heading}, in ${scope}` : heading;
}
