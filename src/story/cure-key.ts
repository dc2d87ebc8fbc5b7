// Finds the texts that describe a cure.
import type { Cure } from '../analysis/cures';
import type { Words } from '../words';

export type CureKey = keyof Words['cures'];

/** The key of a cure's texts is its code, except for four variants that have texts of their own. */
export function chooseCureKey({ code, needs, variant }: Cure): CureKey {
  if (needs) return 'launchesAfterSync';
  if (variant === '3d') return 'channelsLast3d';
  if (variant === 'sequential') return 'sequentialLoop';
  if (variant === 'more') return 'faster-loader';
  return code;
}
