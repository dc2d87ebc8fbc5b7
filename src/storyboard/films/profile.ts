// The profile film: why a call is slow, told with a measurement or a trace.
import type { LineStory } from '../../story/line';
import { NEEDS_PROFILE, type ProfileStory } from '../../story/profile';
import type { ActName } from '../acts';
import type { Illustration } from '../scenes/illustration';
import { type FilmDefinition, type FindIllustration, formatFindingNotices } from './film';
import { buildLineCover, buildProfileCover } from './profile-cover';
import { draftProfilePost } from './profile-post';

/** The part of the film that shows what happens and why. The cure follows it. */
interface ProfileOutline {
  acts: ActName[];
  /** The illustration that the cover and the post use. */
  illustration?: Illustration;
  /** Whether that illustration shows the model's layers. */
  showsLayers?: boolean;
}

/** The act "why" draws the cause. Another act is added only where it would not repeat that picture. */
function chooseActsForCause({ diagnosis, operators, stepPhases }: ProfileStory, line?: LineStory): ActName[] {
  const { pace, main, workFact } = diagnosis;
  // The act "line", which goes first, draws the whole call itself.
  if (line) return ['why'];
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
function outlineCallWithoutWaste(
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
function outlinePlainCall({ diagnosis }: ProfileStory, line?: LineStory): ProfileOutline {
  // The work of a mostly idle GPU matters little, so it is shown only if there is no cure to show instead.
  const { idles, cures } = diagnosis;
  const skipsOperators = idles === 'mostly' && cures.length > 0;
  // The act "line" draws the call itself. Where it holds the cause, the operators would only distract.
  if (line?.isCause && line.why !== 'gpu') return { acts: cures.length > 0 ? [] : ['call'] };
  if (line) return { acts: skipsOperators ? [] : ['operators'] };
  return { acts: skipsOperators ? ['call'] : ['call', 'operators'] };
}

/** Chooses the fewest acts that explain the diagnosis. */
function outlineProfile(
  profile: ProfileStory,
  line: LineStory | undefined,
  findIllustration: FindIllustration,
): ProfileOutline {
  const { pace, main } = profile.diagnosis;
  // The act "line" draws tiny products, which explain more than their place on the roofline.
  if (line?.products) return { acts: [] };
  const cause = findIllustration('why');
  if (cause) return { acts: chooseActsForCause(profile, line), illustration: cause };
  const plain = outlinePlainCall(profile, line);
  if (pace !== 'gpu') return plain;
  if (!main) return outlineCallWithoutWaste(profile, findIllustration) ?? plain;
  if (main.code === 'far-from-limit') return outlineFarFromLimit(profile, findIllustration) ?? plain;
  return plain;
}

/** A line that is only the busiest says nothing if more of the CPU's time lies outside the recorded lines. */
function findTellingLine(profile: ProfileStory, line?: LineStory): LineStory | undefined {
  const isOutweighed =
    line?.why === 'cpu' && !line.isCause && line.share < (profile.restOfLines?.cpuShare ?? 0);
  return isOutweighed ? undefined : line;
}

export const profileFilm: FilmDefinition = {
  needs: NEEDS_PROFILE,
  measuredAs: 'torch',
  plan({ profile, getShares, getLine, getCure }, kit, findIllustration) {
    const shares = getShares();
    if (!profile || !shares) return undefined;
    const line = findTellingLine(profile, getLine());
    const cure = getCure();
    const { acts, illustration, showsLayers } = outlineProfile(profile, line, findIllustration);
    const lineCover = line && buildLineCover(profile, line, findIllustration('line'));
    return {
      cover: { ...buildProfileCover(profile, shares, kit, illustration, showsLayers), ...lineCover },
      // The evidence goes before the act "why" too, because that act ends on a recipe.
      acts: line ? ['line', ...acts, 'cure'] : [...acts, 'cure'],
      credits: profile.credits,
      say: shares.say,
      post: draftProfilePost(profile, { acts, illustration, shares, line, cure }, kit.words),
      findings: formatFindingNotices(profile),
    };
  },
};
