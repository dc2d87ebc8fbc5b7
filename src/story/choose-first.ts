/** The name in the first row whose condition holds. */
export function chooseFirst<Name>(rows: [Name, boolean | undefined][], otherwise: Name): Name {
  return rows.find(([, holds]) => holds)?.[0] ?? otherwise;
}
