import { PROP_NAMES, type Props } from '../props/props';

const BULKY: string[] = ['timings', 'versus', 'series', 'logo'];

/** NAME.props.json: easy to edit, with each measurement on one line at its end. */
export function formatPropsFile(props: Props): string {
  const lines = [...PROP_NAMES.filter((name) => !BULKY.includes(name)), ...BULKY].flatMap((name) => {
    const value = props[name as keyof Props];
    if (value === undefined) return [];
    return `  "${name}": ${JSON.stringify(value, null, BULKY.includes(name) ? 0 : 2).replaceAll('\n', '\n  ')}`;
  });
  return `{\n${lines.join(',\n')}\n}\n`;
}
