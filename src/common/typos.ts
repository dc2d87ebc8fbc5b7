// Finds the name that a user meant to type, for messages of the kind "Did you mean …?".
import { least } from 'd3-array';
import damerauLevenshtein from 'damerau-levenshtein';

/** Counts the letters that must be added, dropped, changed or swapped to turn one word into the other. */
const countEdits = (a: string, b: string): number => damerauLevenshtein(a, b).steps;

/** Only this much of the typed text is compared, so that a huge input does not take long. */
const MAX_COMPARED_LENGTH = 100;

/** Whether `typed` is so close to `name` that it is probably a misspelling of it, rather than another word. */
export const isLikelyTypo = (typed: string, name: string): boolean =>
  typed !== name &&
  typed.length < 20 &&
  countEdits(typed.toLowerCase(), name.toLowerCase()) <= (name.length > 6 ? 2 : 1);

/** Returns the one of `names` that was most likely meant. */
export function findClosestName(typed: string, names: readonly string[]): string {
  const countEditsTo = (name: string) =>
    countEdits(typed.slice(0, MAX_COMPARED_LENGTH).toLowerCase(), name.toLowerCase());
  const closest = least(names, countEditsTo) ?? typed;
  // Someone who types "fps" means "videoFps", although many edits lie between the two.
  const endingWithTyped = names.findLast((name) => name.toLowerCase().endsWith(typed.toLowerCase()));
  return countEditsTo(closest) > 2 ? (endingWithTyped ?? closest) : closest;
}
