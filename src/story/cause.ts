// The cause of slowness that the act "why" draws.
import type { Finding } from '../analysis/findings';
import { findRemovedCause } from '../analysis/mechanisms';
import type { Analysis } from '../analysis/run-analysis';
import type { ProfileStory } from './profile';

export interface CauseStory {
  finding: Finding;
  /** The call that has this cause. */
  profile: ProfileStory;
  /** In a comparison or a ranking, the faster call, which no longer has it. */
  cured?: ProfileStory;
}

/** The cause of one call is the main finding of its diagnosis. */
export function buildCauseStory(profile?: ProfileStory): CauseStory | undefined {
  if (!profile?.diagnosis.main) return undefined;
  const { main, cures } = profile.diagnosis;
  // The finding keeps its cure's first estimate. If --tune has timed the cure, that would be a second, different figure.
  const restMs = cures.find(({ code }) => code === main.cure?.code)?.restMs;
  return { finding: { ...main, cure: main.cure && { ...main.cure, restMs } }, profile };
}

/** The cause of a speed-up is a finding that the slow call has and the fast one has not. */
export function buildCuredCauseStory(
  [slow, fast]: [Analysis, Analysis],
  buildProfile: (analysis: Analysis) => ProfileStory | undefined,
): CauseStory | undefined {
  const finding = findRemovedCause(slow, fast);
  const profile = finding && buildProfile(slow);
  return profile && { finding, profile, cured: buildProfile(fast) };
}
