import damerauLevenshtein from 'damerau-levenshtein';

/** How many letters must be added, dropped, changed or swapped to turn one word into the other. */
const editDistance = (a: string, b: string): number => damerauLevenshtein(a, b).steps;

const LONGEST_NAME = 100;

/** Whether `typed` is too near to `name` to be another word. */
export const isLikelyTypo = (typed: string, name: string): boolean =>
  typed !== name &&
  typed.length < 20 &&
  editDistance(typed.toLowerCase(), name.toLowerCase()) <= (name.length > 6 ? 2 : 1);

/** The name that was most likely meant. */
export function findClosestName(typed: string, names: readonly string[]): string {
  const distance = (name: string) =>
    editDistance(typed.slice(0, LONGEST_NAME).toLowerCase(), name.toLowerCase());
  const closest = names.reduce((best, name) => (distance(name) < distance(best) ? name : best));
  // "fps" is far from "videoFps" by its letters.
  const longer = names.findLast((name) => name.toLowerCase().endsWith(typed.toLowerCase()));
  return distance(closest) > 2 ? (longer ?? closest) : closest;
}
