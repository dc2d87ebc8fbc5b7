import { PROP_NAMES, type Props } from '../films/props';

/** NAME.props.json: easy to edit, with each measurement on one line at its end. */
export function savedProps(props: Props): string {
  const isBulky = ([name]: [string, unknown]) => ['timings', 'versus', 'series', 'logo'].includes(name);
  const entries = PROP_NAMES.map((name): [string, unknown] => [name, props[name as keyof Props]]).filter(
    ([, value]) => value !== undefined,
  );
  const lines = [...entries.filter((it) => !isBulky(it)), ...entries.filter(isBulky)].map((entry) => {
    const json = JSON.stringify(entry[1], null, isBulky(entry) ? 0 : 2);
    return `  "${entry[0]}": ${json.replaceAll('\n', '\n  ')}`;
  });
  return `{\n${lines.join(',\n')}\n}\n`;
}
