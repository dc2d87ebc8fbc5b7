/** How many letters must be added, dropped, changed or swapped to turn one word into the other. */
export function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number) => rows[row]?.[column] ?? Infinity;
  for (let row = 1; row <= a.length; row++) {
    const costs = (rows[row] = [row]);
    for (let column = 1; column <= b.length; column++) {
      const changed = at(row - 1, column - 1) + Number(a[row - 1] !== b[column - 1]);
      const isSwap = a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      const swapped = isSwap ? at(row - 2, column - 2) + 1 : Infinity;
      costs.push(Math.min(changed, swapped, at(row - 1, column) + 1, at(row, column - 1) + 1));
    }
  }
  return at(a.length, b.length);
}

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
