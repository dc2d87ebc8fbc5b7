import type { Analysis } from '../../measurement/analysis/analyze';
import type { Finding } from '../../measurement/analysis/findings';
import { goneCauseOf } from '../../measurement/analysis/mechanisms';
import type { ProfileSubject } from './profile';

/** A cause to explain. In a comparison or a ranking, `cured` is the recording from which it is gone. */
export interface Cause {
  finding: Finding;
  profile: ProfileSubject;
  cured?: ProfileSubject;
}

export function causeOf(profile?: ProfileSubject): Cause | undefined {
  if (!profile?.diagnosis.main) return undefined;
  const { main, cures } = profile.diagnosis;
  // Once --tune has settled a cure, its estimate would be a second figure beside the measured one.
  const restMs = cures.find(({ code }) => code === main.cure?.code)?.restMs;
  return { finding: { ...main, cure: main.cure && { ...main.cure, restMs } }, profile };
}

export function causeBetween(
  [slow, fast]: [Analysis, Analysis],
  profileOf: (analysis: Analysis) => ProfileSubject | undefined,
): Cause | undefined {
  const finding = goneCauseOf(slow, fast);
  const profile = finding && profileOf(slow);
  return profile && { finding, profile, cured: profileOf(fast) };
}
