// Small helpers for objects and lists.

/** Returns an object with the same keys, and each value converted. */
export function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To) {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));
}

/** Joins the lists and drops repeated items. Each item stays where it first appears. */
export const distinct = <Item>(...lists: Item[][]): Item[] => [...new Set(lists.flat())];
