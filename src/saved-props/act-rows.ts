// An earlier Studio saved each item of `acts` as a row, such as { act: 'timer' } or { act: 'card', title: 'Hello' }.
// This turns such rows into the items that the schema takes: 'timer' and { title: 'Hello' }.
import type { RawProps } from '../props/props';

const isRow = (item: unknown): item is RawProps => 'act' in Object(item);
const isBlank = (value: unknown) => value === undefined || (typeof value === 'string' && value.trim() === '');

export function migrateActRows(props: RawProps): RawProps {
  if (!Array.isArray(props.acts)) return props;
  const acts = props.acts.flatMap((item: unknown) => {
    if (!isRow(item)) return [item];
    if (item.act !== 'card') return [item.act];
    const fields = Object.entries(item).filter(([key, value]) => key !== 'act' && !isBlank(value));
    const hasContent = fields.some(([, value]) => typeof value === 'string');
    return hasContent ? [Object.fromEntries(fields)] : [];
  });
  return { ...props, acts };
}
