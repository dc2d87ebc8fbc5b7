// An earlier Studio saved each item of `acts` as a row: { act: 'timer' }, or { act: 'card', title: … }.
import type { RawProps } from '../props/props';

const isRow = (item: unknown): item is RawProps => 'act' in Object(item);
const isFilled = (value: unknown) =>
  value !== undefined && (typeof value !== 'string' || value.trim() !== '');

/** The props as a film takes them. A card that has nothing to show yet is left out. */
export function migrateActRows(props: RawProps): RawProps {
  if (!Array.isArray(props.acts)) return props;
  const acts = props.acts.flatMap((item: unknown) => {
    if (!isRow(item)) return [item];
    if (item.act !== 'card') return [item.act];
    const fields = Object.entries(item).filter(([key, value]) => key !== 'act' && isFilled(value));
    return fields.some(([, value]) => typeof value === 'string') ? [Object.fromEntries(fields)] : [];
  });
  return { ...props, acts };
}
