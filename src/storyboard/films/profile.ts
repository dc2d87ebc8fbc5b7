// The profile film: why a call is slow, told with a measurement or a trace.
import { NEEDS_PROFILE, type ProfileStory } from '../../story/profile';
import { buildSharesStory } from '../../story/shares';
import type { ActName } from '../acts';
import type { Illustration } from '../scenes/illustration';
import { type FilmDefinition, type FindIllustration, formatFindingNotices } from './film';
import { buildProfileCover } from './profile-cover';
import { draftProfilePost } from './profile-post';

/** The part of the film that shows what happens and why. The user's line and the cure follow it. */
interface ProfileOutline {
  acts: ActName[];
  /** The illustration that the cover and the post use. */
  illustration?: Illustration;
  /** Whether that illustration shows the model's layers. */
  showsLayers?: boolean;
}

/** The act "why" draws the cause. An act such as "line" is added only where it would not repeat that picture. */
function chooseActsForCause({ diagnosis, operators, stepPhases }: ProfileStory): ActName[] {
  const { pace, main, line, workFact } = diagnosis;
  // The act "line", which follows, draws the whole call itself.
  if (line?.isCause) return ['why'];
  const isWaiting = pace !== 'gpu' || (main?.code === 'hidden-sync' && workFact.kind !== 'pageable');
  if (isWaiting) return ['call', 'why'];
  // The act "operators" compares bars, so it needs at least two. It would also mislead about a chain of elementwise
  // operators: the whole chain is slow because it is not fused, but the longest bar would blame one operator.
  // Likewise fp64 slows every operator, whichever of them is the longest.
  const blamesAll = main?.cause === 'elementwise' || main?.cause === 'fp64';
  const hasUsefulBars = stepPhases !== undefined || (operators.length > 1 && !blamesAll);
  return hasUsefulBars ? ['operators', 'why'] : ['why'];
}

/** For a call with no waste, the film shows where the time goes, and then the operators to cure or the GPU's limit. */
function outlineHealthyCall(
  { diagnosis }: ProfileStory,
  findIllustration: FindIllustration,
): ProfileOutline | undefined {
  const layers = findIllustration('layers');
  const limit = findIllustration('limit');
  if (!layers) return limit && { acts: ['operators', 'limit'], illustration: limit };
  // The cure "last-logits" is about one layer, which the act "layers" has already shown.
  const hasOperatorCure = diagnosis.cures.some((cure) => cure.code !== 'last-logits');
  return {
    acts: ['layers', limit && !hasOperatorCure ? 'limit' : 'operators'],
    illustration: layers,
    showsLayers: true,
  };
}

/** The act "limit" names the slow operation and its share itself, so an act goes before it only if no cure follows. */
function outlineFarFromLimit(
  { diagnosis }: ProfileStory,
  findIllustration: FindIllustration,
): ProfileOutline | undefined {
  const illustration = findIllustration('limit');
  if (!illustration) return undefined;
  if (diagnosis.cures.length > 0) return { acts: ['limit'], illustration };
  return { acts: [findIllustration('layers') ? 'layers' : 'operators', 'limit'], illustration };
}

/** With nothing to illustrate, the film plays the call and shows its operators. */
function outlinePlainCall({ diagnosis }: ProfileStory): ProfileOutline {
  // The work of a mostly idle GPU matters little, so it is shown only if there is no cure to show instead.
  const skipsOperators = diagnosis.idles === 'mostly' && diagnosis.cures.length > 0;
  return { acts: skipsOperators ? ['call'] : ['call', 'operators'] };
}

/** Chooses the fewest acts that explain the diagnosis. */
function outlineProfile(profile: ProfileStory, findIllustration: FindIllustration): ProfileOutline {
  const { pace, main } = profile.diagnosis;
  const cause = findIllustration('why');
  if (cause) return { acts: chooseActsForCause(profile), illustration: cause };
  const plain = outlinePlainCall(profile);
  if (pace !== 'gpu') return plain;
  if (!main) return outlineHealthyCall(profile, findIllustration) ?? plain;
  if (main.code === 'far-from-limit') return outlineFarFromLimit(profile, findIllustration) ?? plain;
  return plain;
}

export const profileFilm: FilmDefinition = {
  needs: NEEDS_PROFILE,
  measuredAs: 'torch',
  plan({ profile }, kit, findIllustration) {
    if (!profile) return undefined;
    const { acts, illustration, showsLayers } = outlineProfile(profile, findIllustration);
    return {
      cover: buildProfileCover(profile, kit, illustration, showsLayers),
      acts: profile.diagnosis.line?.isCause ? [...acts, 'line', 'cure'] : [...acts, 'cure'],
      credits: profile.credits,
      say: buildSharesStory(profile, kit).say,
      post: draftProfilePost(profile, kit, illustration, acts.includes('operators')),
      findings: formatFindingNotices(profile.findings),
    };
  },
};
