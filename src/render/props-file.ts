// Writes the text of NAME.props.json, from which the same video can be rendered again.
import { PROP_NAMES, type Props } from '../props/props';

/** These hold whole files. Each goes on a single line at the end, so that the other props are easy to edit. */
const BULKY_PROPS: string[] = ['timings', 'versus', 'series', 'logo'];

export function formatPropsFile(props: Props): string {
  const names = [...PROP_NAMES.filter((name) => !BULKY_PROPS.includes(name)), ...BULKY_PROPS];
  const entries = names.flatMap((name) => {
    const value = props[name as keyof Props];
    if (value === undefined) return [];
    const json = JSON.stringify(value, null, BULKY_PROPS.includes(name) ? 0 : 2);
    return `  "${name}": ${json.replaceAll('\n', '\n  ')}`;
  });
  return `{\n${entries.join(',\n')}\n}\n`;
}
