import type { ActName } from '../acts';
import { type FilmDefinition, type FindIllustration, formatFindingNotices } from './film';
import type { Illustration } from '../scenes/illustration';
import { NEEDS_PROFILE, type ProfileStory } from '../../story/profile';
import { chooseWorkWording } from '../../story/profile-wording';
import { buildSharesStory } from '../../story/shares';
import { buildProfileCover } from './profile-cover';
import { draftProfilePost } from './profile-post';

/** The acts that tell what happens, where and why, and the lesson that the cover and the post take. */
interface ProfileOutline {
  acts: (ActName | false)[];
  lesson?: Illustration;
  isOfLayers?: boolean;
}

/** The act "why" draws the cause. Another act goes before it only to show what "why" does not. */
function outlineCause(subject: ProfileStory, why: Illustration): ProfileOutline {
  const { diagnosis, operators, stepPhases } = subject;
  const { pace, main, line } = diagnosis;
  // The act "line" draws the whole call itself.
  if (line) return { acts: ['why'], lesson: why };
  const isCopy = chooseWorkWording(subject).key === 'pageable';
  const isWaiting = pace !== 'gpu' || (main?.code === 'hidden-sync' && !isCopy);
  // Bars would blame one link of an elementwise chain, and a single bar compares nothing.
  const hasShares = stepPhases !== undefined || (operators.length > 1 && main?.cause !== 'elementwise');
  return { acts: [isWaiting ? 'call' : hasShares && 'operators', 'why'], lesson: why };
}

/** A call with no waste shows where its time goes. Then come the operators to cure, or else the card's limit. */
function outlineHealthyCall(curesOperators: boolean, lessonOf: FindIllustration): ProfileOutline | undefined {
  const [layers, limit] = [lessonOf('layers'), lessonOf('limit')];
  if (!layers) return limit && { acts: ['operators', 'limit'], lesson: limit };
  return {
    acts: ['layers', limit && !curesOperators ? 'limit' : 'operators'],
    lesson: layers,
    isOfLayers: true,
  };
}

/** The shortest true story. An act with nothing to tell is left out. */
function outlineProfile(subject: ProfileStory, lessonOf: FindIllustration): ProfileOutline {
  const { pace, main, idles, cures } = subject.diagnosis;
  // The work of a GPU that mostly idles matters little, but with no cure it is all that is left to tell.
  const plain: ProfileOutline = { acts: ['call', (idles !== 'mostly' || cures.length === 0) && 'operators'] };
  const why = lessonOf('why');
  if (why) return outlineCause(subject, why);
  if (pace !== 'gpu') return plain;
  const curesOperators = cures.some((it) => it.code !== 'last-logits');
  if (!main) return outlineHealthyCall(curesOperators, lessonOf) ?? plain;
  const limit = main.code === 'far-from-limit' && lessonOf('limit');
  if (!limit) return plain;
  // "limit" names the slow operation and its share itself. An act goes before it only if no cure follows.
  const where = cures.length === 0 && (lessonOf('layers') ? 'layers' : 'operators');
  return { acts: [where, 'limit'], lesson: limit };
}

/** Why this model is slow, told with a measurement or a trace. */
export const profileFilm: FilmDefinition = {
  needs: NEEDS_PROFILE,
  measuredAs: 'torch',
  plan({ profile }, kit, lessonOf) {
    if (!profile) return undefined;
    const { acts, lesson, isOfLayers } = outlineProfile(profile, lessonOf);
    return {
      hook: buildProfileCover(profile, kit, lesson, isOfLayers),
      acts: [...acts.filter((it) => it !== false), 'line', 'cure'],
      credits: profile.credits,
      say: buildSharesStory(profile, kit).say,
      post: draftProfilePost(profile, kit, lesson, acts.includes('operators')),
      findings: formatFindingNotices(profile.findings),
    };
  },
};
