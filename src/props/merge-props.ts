// Merges two sets of props, such as the saved defaults and a props file. When the second set names other
// recordings, whatever the first said about its own recordings is dropped.
import type { Props } from './props';

/** These props say something about one recording, and would be wrong for any other. */
export const RECORDING_PROPS = ['entry', 'gpuName', 'workloadName', 'versusName', 'codeChange'] as const;
export type RecordingProp = (typeof RECORDING_PROPS)[number];

const DROPPED_WITH_RECORDING = [...RECORDING_PROPS, 'versus', 'series'];

function hasRecordings({ timings, series }: Partial<Props>): boolean {
  return timings !== undefined || Boolean(series?.length);
}

/** Lists the films that show the recordings which `overrides` names. The list is empty if it names none. */
function listSuitableFilms(overrides: Partial<Props>, base: Partial<Props>): Props['film'][] {
  if (overrides.series?.some(Boolean)) return ['series'];
  // `versus` makes a pair only with a `timings` file, which the base lacks if it is a saved series.
  const hasFirstSide = overrides.timings !== undefined || typeof base.timings === 'string';
  if (overrides.versus && hasFirstSide) return ['comparison'];
  return overrides.timings ? ['explainer', 'profile'] : [];
}

/** Returns values for `series` and `film` that keep those of `base` from hiding the recordings of `overrides`. */
export function resetConflictingProps(overrides: Partial<Props>, base: Partial<Props>): Partial<Props> {
  const suitableFilms = listSuitableFilms(overrides, base);
  if (suitableFilms.length === 0) return {};
  return {
    series: overrides.series,
    film: overrides.film ?? suitableFilms.find((film) => film === base.film),
  };
}

export function mergeProps<Base extends Partial<Props>>(base: Base, overrides: Partial<Props>): Base {
  const resetBase = hasRecordings(base) ? { ...base, ...resetConflictingProps(overrides, base) } : base;
  const replacesRecordings = hasRecordings(base) && hasRecordings(overrides);
  const kept = Object.entries<unknown>(resetBase).filter(
    ([name]) => !(replacesRecordings && DROPPED_WITH_RECORDING.includes(name)),
  );
  const merged = [...kept, ...Object.entries<unknown>(overrides)].filter(([, value]) => value !== undefined);
  return Object.fromEntries(merged) as Base;
}
