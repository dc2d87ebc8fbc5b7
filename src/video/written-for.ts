// A saved name or code change holds only for the recordings that it was written for.
// `writtenFor` has, for each such prop, a digest of its value and then one of each file's content.
import { random } from 'remotion';
import { type Description, DESCRIPTIONS, type Props } from '../films/props';

export interface CheckedDescriptions {
  /** The saved props that do not apply to these files. */
  leftOut: Description[];
  /** What Studio should save. */
  writtenFor: Record<string, string>;
}

interface Sources {
  saved: Partial<Record<Description, unknown>>;
  /** Props from a file or a flag always apply. */
  given: Partial<Props>;
  /** In Studio's form, a value with no record has just been typed for the files in view. */
  isFromForm: boolean;
}

/** Remotion's `random` is a hash of its seed, the same in Node and in a browser. */
const digestOf = (value: unknown) => random(JSON.stringify(value)).toString(36).slice(2, 9);

/** Leaves out what was saved about other recordings. `inlined` hold the measurements themselves. */
export function withoutOutdated(
  inlined: Props,
  { saved, given, isFromForm }: Sources,
): CheckedDescriptions & { props: Props } {
  const { writtenFor: recorded = {}, ...props } = inlined;
  const inUse = DESCRIPTIONS.filter((name) => saved[name]);
  const writtenFor = Object.fromEntries(
    Object.entries(recorded).filter(([name]) => inUse.includes(name as Description)),
  );
  const toCheck = inUse.filter((name) => props[name] && given[name] === undefined);
  const documents = props.series ?? [props.timings, props.versus].filter(Boolean);
  const files = toCheck.length > 0 ? documents.map(digestOf) : [];

  const leftOut: Description[] = [];
  for (const name of toCheck) {
    const now = [digestOf(props[name]), ...(name === 'workloadName' ? files.slice(0, 1) : files)];
    const then = recorded[name]?.split(' ') ?? [];
    const isRecorded = then[0] === now[0];
    // An added file replaces none. But only the form can say which file a name or a change of "after" is for.
    const mayAdd = isFromForm || (name !== 'versusName' && name !== 'codeChange');
    const isSame = now.every((digest, at) => (at < then.length ? digest === then[at] : mayAdd));
    const applies = isRecorded ? isSame : isFromForm;
    if (!applies) leftOut.push(name);
    else if (!isRecorded || now.length > then.length) writtenFor[name] = now.join(' ');
  }
  for (const name of leftOut) props[name] = undefined;
  return { props, leftOut, writtenFor };
}

export const leftOutWarning = (names: Description[]): string =>
  `Warning: Left out, because Studio did not save them for these recordings: ${names.join(', ')} of src/Root.tsx. To use them, confirm them in Studio, or give them in a props file.`;
