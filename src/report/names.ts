// What the report calls each result: the least that tells it from the others.
import { groups } from 'd3-array';
import type { Run } from '../recording/run';
import { formatAmount } from '../words/report/quantities';
import type { Result } from './report';
import { cutToWidth } from './text-layout';

const LONGEST_PART = 48;

export const formatOrigin = ({ file, entry }: Result) =>
  entry === undefined ? file : `${file}, entry ${entry}`;
export const formatShortOrigin = (result: Result) => formatOrigin(result).replace(/^.*[\\/]/, '');
export const formatSizeName = ({ workload: { size, items } }: Run) =>
  size === undefined ? '' : `${items === size ? 'batch' : 'size'} ${formatAmount(size)}`;

/** Each aspect is added only to the names that are still equal, and only where it differs between them. */
export function chooseResultNames(all: Result[]): string[] {
  const aspects: ((it: Result) => string | false | undefined)[] = [
    (it) => (it.kind === 'run' ? it.analysis.run.workload.name : formatShortOrigin(it)),
    (it) => it.kind === 'run' && formatSizeName(it.analysis.run),
    (it) => it.kind === 'run' && it.analysis.run.device.name,
    formatShortOrigin,
    formatOrigin,
    (it) => `no. ${all.indexOf(it) + 1}`,
  ];
  const names = new Map(all.map((it) => [it, '']));
  for (const aspect of aspects) {
    const partOf = (it: Result) => cutToWidth(LONGEST_PART, aspect(it) || '');
    for (const [name, alike] of groups(all, (it) => names.get(it))) {
      if (new Set(alike.map(partOf)).size === 1) continue;
      for (const it of alike) names.set(it, [name, partOf(it)].filter(Boolean).join(', '));
    }
  }
  return all.map((it) => names.get(it) || formatShortOrigin(it));
}
