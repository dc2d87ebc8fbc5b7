// What the report calls each result, and how its headings say which part of a trace they cover.
import { groups, max } from 'd3-array';
import { formatSizeName } from '../words/report/phrases';
import type { Result } from './result';
import { cutToWidth } from './text-layout';

const WIDEST_NAME_PART = 48;

/** Splits a workload's name or a kernel's symbol into words, each with the punctuation that follows it. */
const splitWords = (name: string) => name.split(/(?<=[\s_:<(/])(?![\s:])/);

const trimPunctuation = (word = '') => word.replace(/[\s,]+$/, '');

/** It is -1 if the other name has all of these words, as an equal name does. */
const findFirstOwnWord = (words: string[], otherWords: string[]) =>
  words.findIndex((word, index) => trimPunctuation(word) !== trimPunctuation(otherWords[index]));

/**
 * Drops all but the first of the words with which another name also starts, so that cutting off the end keeps
 * the difference: "BERT-base, …autocast bf16 + torch.compile".
 */
export function skipSharedStart(name: string, allNames: string[]): string {
  const words = splitWords(name);
  const firstOwn = max(allNames, (other) => findFirstOwnWord(words, splitWords(other))) ?? 0;
  // A number means little without the word before it, as in "batch 64".
  const start = /^\d/.test(words[firstOwn] ?? '') ? firstOwn - 1 : firstOwn;
  return start > 1 ? `${words[0] ?? ''}…${words.slice(start).join('')}` : name;
}

/** Writes where a result came from, such as "runs/a.json, entry 2". */
export function formatOrigin({ file, entry }: Result): string {
  return entry === undefined ? file : `${file}, entry ${entry}`;
}

/** Writes the origin without its folders, such as "a.json, entry 2". */
export const formatShortOrigin = (result: Result) => formatOrigin(result).replace(/^.*[\\/]/, '');

/** Lists what can tell a result from the others, the most telling first. A part that it lacks is empty. */
function listNameParts(result: Result, index: number): string[] {
  const run = result.kind === 'run' ? result.analysis.run : undefined;
  return [
    run ? run.workload.name : formatShortOrigin(result),
    run ? formatSizeName(run) : '',
    run?.device.name ?? '',
    formatShortOrigin(result),
    formatOrigin(result),
    `no. ${index + 1}`,
  ];
}

/** `rivals` are the same part of every result's name. */
function shortenNamePart(part: string, rivals: string[]): string {
  const fits = cutToWidth(WIDEST_NAME_PART, part) === part;
  return fits ? part : cutToWidth(WIDEST_NAME_PART, skipSharedStart(part, rivals));
}

/**
 * Gives each result the shortest name that tells it from the others. A part is added only to names that are
 * still equal, and only if it differs between them. Workloads x, x and y become "x, a.json", "x, b.json" and
 * "y".
 */
export function chooseResultNames(results: Result[]): string[] {
  const allParts = results.map(listNameParts);
  const listRivals = (partIndex: number) => allParts.map((parts) => parts[partIndex] ?? '');
  const drafts = results.map((result, index) => {
    const parts = (allParts[index] ?? []).map((part, at) => shortenNamePart(part, listRivals(at)));
    return { result, parts, name: '' };
  });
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
