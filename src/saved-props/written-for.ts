// A saved name or code change holds only for the recordings that it was written for.
// For each such prop, `writtenFor` holds a digest of the prop's value, followed by a digest of each file.
import { inlineFiles, type OpenFile } from '../props/inline-files';
import {
  hasAllProps,
  type RecordingProp,
  RECORDING_PROPS,
  mergeProps,
  parseProps,
  type Props,
  type RawProps,
} from '../props/props';
import { migrateActRows } from './act-rows';
import { dropUnsuitedActs } from './saved-acts';

export interface PropSources {
  /** What Studio has saved, or what its form holds now. */
  saved: RawProps;
  /** Props from a file or a flag, which always apply. */
  given: Partial<Props>;
  /** In Studio's form, a value with no record has just been typed for the files in view. */
  isFromForm: boolean;
}

export type CheckedDescriptions = Omit<ReturnType<typeof dropOutdatedDescriptions>, 'props'>;

/** A string hash, mixed by Mulberry32. Saved files hold these digests, so the arithmetic must never change. */
export function computeDigest(value: unknown): string {
  const text = JSON.stringify(value);
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  hash += 0x6d2b79f5;
  hash = Math.imul(hash ^ (hash >>> 15), hash | 1);
  hash ^= hash + Math.imul(hash ^ (hash >>> 7), hash | 61);
  return (((hash ^ (hash >>> 14)) >>> 0) / 2 ** 32).toString(36).slice(2, 9);
}

/** Leaves out what was saved about other recordings than those in `inlined`, and gives the record to save. */
export function dropOutdatedDescriptions(inlined: Props, { saved, given, isFromForm }: PropSources) {
  const { writtenFor: recorded = {}, ...props } = inlined;
  const inUse = RECORDING_PROPS.filter((name) => saved[name]);
  const writtenFor = Object.fromEntries(
    Object.entries(recorded).filter(([name]) => inUse.includes(name as RecordingProp)),
  );
  const toCheck = inUse.filter((name) => props[name] && given[name] === undefined);
  const documents = props.series ?? [props.timings, props.versus].filter(Boolean);
  const files = toCheck.length > 0 ? documents.map(computeDigest) : [];

  const leftOut: RecordingProp[] = [];
  for (const name of toCheck) {
    const now = [computeDigest(props[name]), ...(name === 'workloadName' ? files.slice(0, 1) : files)];
    const then = recorded[name]?.split(' ') ?? [];
    const isRecorded = then[0] === now[0];
    // A description survives an added file. These two describe the added file itself, so only the form may add it.
    const mayAdd = isFromForm || (name !== 'versusName' && name !== 'codeChange');
    const isSame = now.every((digest, at) => (at < then.length ? digest === then[at] : mayAdd));
    const applies = isRecorded ? isSame : isFromForm;
    if (!applies) leftOut.push(name);
    else if (!isRecorded || now.length > then.length) writtenFor[name] = now.join(' ');
  }
  for (const name of leftOut) props[name] = undefined;
  return { props, leftOut, writtenFor };
}

/** The props of one video, for every way to render it: the given over the saved, checked, with their files inline. */
export async function resolveProps(sources: PropSources, open: OpenFile) {
  // A file that has every prop, as NAME.props.json does, makes the same video whatever Studio has saved.
  const saved = hasAllProps(sources.given) && !sources.isFromForm ? {} : sources.saved;
  const { props, names } = await inlineFiles(
    parseProps(mergeProps(migrateActRows(saved), sources.given)),
    open,
  );
  const checked = dropOutdatedDescriptions(props, { ...sources, saved });
  if (checked.leftOut.length > 0) {
    console.warn(
      `Warning: Left out, because Studio did not save them for these recordings: ${checked.leftOut.join(', ')}. To use them, confirm them in Studio, or give them in a props file.`,
    );
  }
  return { ...checked, props: dropUnsuitedActs(checked.props, names, { ...sources, saved }), names };
}
