import damerauLevenshtein from 'damerau-levenshtein';

/** How many letters must be added, dropped, changed or swapped to turn one word into the other. */
export const editDistance = (a: string, b: string): number => damerauLevenshtein(a, b).steps;

const LONGEST_NAME = 100;

/** The name that was most likely meant. */
export function nearest(typed: string, names: readonly string[]): string {
  const distance = (name: string) =>
    editDistance(typed.slice(0, LONGEST_NAME).toLowerCase(), name.toLowerCase());
  const closest = names.reduce((best, name) => (distance(name) < distance(best) ? name : best));
  // "fps" is far from "videoFps" by its letters.
  const longer = names.findLast((name) => name.toLowerCase().endsWith(typed.toLowerCase()));
  return distance(closest) > 2 ? (longer ?? closest) : closest;
}
