export function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To) {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, convert(value)]));
}

/** The items of all the lists, each once, in the order in which they first appear. */
export const distinct = <Item>(...lists: Item[][]): Item[] => [...new Set(lists.flat())];
