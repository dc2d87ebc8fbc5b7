// Some props describe particular recordings, such as `workloadName` and `codeChange`. Once Studio has saved such a
// description, it must not end up on next week's recording. So for each of them, the `writtenFor` prop holds a
// digest of its value followed by a digest of each file that it describes, with spaces between.
import type { Props, RawProps } from '../props/props';
import { RECORDING_PROPS, type RecordingProp } from '../props/merge-props';

export interface PropSources {
  /** What Studio has saved, or what its form holds now. */
  saved: RawProps;
  /** The props from a props file or from flags. They always apply. */
  given: Partial<Props>;
  /** Whether `saved` is the live form. There, a value with no digest has just been typed for the files in view. */
  isFromForm: boolean;
}

export interface CheckedDescriptions {
  /** The saved descriptions that were written for other recordings. */
  leftOut: RecordingProp[];
  /** The digests that Studio should save. */
  writtenFor: Record<string, string>;
}

/** A string hash, mixed by Mulberry32. Saved files hold these digests, so the arithmetic must never change. */
export function computeDigest(value: unknown): string {
  const text = JSON.stringify(value);
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  hash += 0x6d2b79f5;
  hash = Math.imul(hash ^ (hash >>> 15), hash | 1);
  hash ^= hash + Math.imul(hash ^ (hash >>> 7), hash | 61);
  return (((hash ^ (hash >>> 14)) >>> 0) / 2 ** 32).toString(36).slice(2, 9);
}

/** Clears the saved descriptions that were written for other recordings than those in `inlined`. */
export function dropOutdatedDescriptions(
  inlined: Props,
  { saved, given, isFromForm }: PropSources,
): CheckedDescriptions & { props: Props } {
  const { writtenFor: savedDigests = {}, ...props } = inlined;
  const savedNames = RECORDING_PROPS.filter((name) => saved[name]);
  const writtenFor = Object.fromEntries(
    Object.entries(savedDigests).filter(([name]) => savedNames.includes(name as RecordingProp)),
  );
  const namesToCheck = savedNames.filter((name) => props[name] && given[name] === undefined);
  const documents = props.series ?? [props.timings, props.versus].filter(Boolean);
  const fileDigests = namesToCheck.length > 0 ? documents.map(computeDigest) : [];

  const leftOut: RecordingProp[] = [];
  for (const name of namesToCheck) {
    const describedFiles = name === 'workloadName' ? fileDigests.slice(0, 1) : fileDigests;
    const current = [computeDigest(props[name]), ...describedFiles];
    const earlier = savedDigests[name]?.split(' ') ?? [];
    const isNewValue = earlier[0] !== current[0];
    // Most descriptions still hold when a file is added. These two describe the added file itself.
    const canAddFile = isFromForm || (name !== 'versusName' && name !== 'codeChange');
    const hasSameFiles = current.every((digest, index) =>
      index < earlier.length ? digest === earlier[index] : canAddFile,
    );
    const applies = isNewValue ? isFromForm : hasSameFiles;
    if (!applies) leftOut.push(name);
    else if (isNewValue || current.length > earlier.length) writtenFor[name] = current.join(' ');
  }
  for (const name of leftOut) props[name] = undefined;
  return { props, leftOut, writtenFor };
}
