// Studio's form cannot draw a list that mixes names and cards. So it holds each item of `acts` as a row whose key
// `act` tells its kind: { act: 'timer' }, or { act: 'card', title: … }.
import type { RawProps } from '../films/props';

const isRow = (item: unknown): item is RawProps => 'act' in Object(item);
const isFilled = (value: unknown) =>
  value !== undefined && (typeof value !== 'string' || value.trim() !== '');

/** The props as the form holds them. Returns the same object if nothing needs to change. */
export function withRows(props: RawProps): RawProps {
  if (!Array.isArray(props.acts) || props.acts.every(isRow)) return props;
  const rowOf = (item: string | object) =>
    typeof item === 'string' ? { act: item } : { act: 'card', ...item };
  return { ...props, acts: props.acts.map(rowOf) };
}

/** The props as a film takes them. A card that has nothing to show yet is left out. */
export function withActs(props: RawProps): RawProps {
  if (!Array.isArray(props.acts)) return props;
  const acts = props.acts.flatMap((item: unknown) => {
    if (!isRow(item)) return [item];
    if (item.act !== 'card') return [item.act];
    const fields = Object.entries(item).filter(([key, value]) => key !== 'act' && isFilled(value));
    return fields.some(([, value]) => typeof value === 'string') ? [Object.fromEntries(fields)] : [];
  });
  return { ...props, acts };
}
