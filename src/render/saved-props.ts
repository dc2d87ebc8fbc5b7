import { PROP_NAMES, type Props } from '../storyboard/props';

/** Far deeper than any field that we read, and far from the depth at which writing JSON overflows the stack. */
const DEEPEST = 50;

function pruned(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > DEEPEST) return null;
  if (Array.isArray(value)) return value.map((item) => pruned(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, pruned(item, depth + 1)]));
}

function jsonOf(value: unknown, indent: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    return JSON.stringify(pruned(value, 0), null, indent);
  }
}

/** NAME.props.json: easy to edit, with each measurement on one line at its end. */
export function savedProps(props: Props): string {
  const isBulky = ([name]: [string, unknown]) => ['timings', 'versus', 'series', 'logo'].includes(name);
  const entries = PROP_NAMES.map((name): [string, unknown] => [name, props[name as keyof Props]]).filter(
    ([, value]) => value !== undefined,
  );
  const lines = [...entries.filter((it) => !isBulky(it)), ...entries.filter(isBulky)].map((entry) => {
    const json = jsonOf(entry[1], isBulky(entry) ? 0 : 2);
    return `  "${entry[0]}": ${json.replaceAll('\n', '\n  ')}`;
  });
  return `{\n${lines.join(',\n')}\n}\n`;
}
