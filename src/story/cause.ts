import type { Analysis } from '../analysis/run-analysis';
import type { Finding } from '../analysis/findings';
import { findRemovedCause } from '../analysis/mechanisms';
import type { ProfileStory } from './profile';

/** A cause to explain. In a comparison or a ranking, `cured` is the recording from which it is gone. */
export interface CauseStory {
  finding: Finding;
  profile: ProfileStory;
  cured?: ProfileStory;
}

export function buildCauseStory(profile?: ProfileStory): CauseStory | undefined {
  if (!profile?.diagnosis.main) return undefined;
  const { main, cures } = profile.diagnosis;
  // Once --tune has settled a cure, its estimate would be a second figure beside the measured one.
  const restMs = cures.find(({ code }) => code === main.cure?.code)?.restMs;
  return { finding: { ...main, cure: main.cure && { ...main.cure, restMs } }, profile };
}

export function buildCuredCauseStory(
  [slow, fast]: [Analysis, Analysis],
  profileOf: (analysis: Analysis) => ProfileStory | undefined,
): CauseStory | undefined {
  const finding = findRemovedCause(slow, fast);
  const profile = finding && profileOf(slow);
  return profile && { finding, profile, cured: profileOf(fast) };
}
