// Masks a whole `Trace`, for the page. No file stores a `Trace`, so it has no schema, and the kinds of its strings
// are declared here. The type check fails if a string of `Trace` is missing from the table.
import type { StringKind } from '../schema/values';
import type { Trace } from '../timeline';
import { createMaskingRules, maskStrings } from './mask-strings';
import type { NameMasker } from './name-masker';

/** A kind for each free string in `Value`. It is `never` for a number, a boolean, an enum or a list of those. */
type KindsFor<Value> = Value extends (infer Item)[]
  ? KindsFor<Item>
  : Value extends object
    ? KindsForFields<Value>
    : string extends Value
      ? StringKind
      : never;

type KindsForFields<Fields> = {
  [Key in keyof Fields as [KindsFor<Fields[Key]>] extends [never] ? never : Key]-?: KindsFor<Fields[Key]>;
};

const ORIGIN = { name: 'kernel name', operator: 'label' } as const;
const DETAILS = { symbol: 'symbol', types: 'keyword', args: 'operator setting' } as const;

const TRACE_STRING_KINDS: KindsFor<Trace> = {
  device: { name: 'device name', capability: 'version' },
  execution: {},
  hostWork: { name: 'label', under: 'keyword' },
  timeline: {
    calls: {},
    work: {
      ...ORIGIN,
      device: 'keyword',
      stream: 'keyword',
      details: DETAILS,
      place: { layer: 'layer path' },
    },
    launches: {},
    waits: {},
    overhead: {},
    totals: { name: 'kernel name', symbol: 'symbol' },
    operators: { ...ORIGIN, ...DETAILS, layer: 'layer path' },
    layers: { name: 'layer path' },
  },
};

export function maskTrace(trace: Trace, masker: NameMasker): Trace {
  return maskStrings(trace, TRACE_STRING_KINDS, createMaskingRules(masker, trace.timeline)) as Trace;
}
