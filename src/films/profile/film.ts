import type { ActName } from '../acts';
import { type FilmRecipe, type LessonOf, noticesOf } from '../film';
import type { Lesson } from '../scenes/drawn';
import { NEEDS_PROFILE, type ProfileSubject } from '../subjects/profile';
import { workFactOf } from '../subjects/profile-story';
import { sharesOf } from '../subjects/shares';
import { hookOf } from './hook';
import { postOf } from './post';

/** The acts that tell what happens, where and why, and the lesson that the cover and the post take. */
interface ProfileStory {
  acts: (ActName | false)[];
  lesson?: Lesson;
  isOfLayers?: boolean;
}

/** The act "why" draws the cause. Another act goes before it only to show what "why" does not. */
function storyOfCause(subject: ProfileSubject, why: Lesson): ProfileStory {
  const { diagnosis, operators, stepPhases } = subject;
  const { pace, main, line } = diagnosis;
  // The act "line" draws the whole call itself.
  if (line) return { acts: ['why'], lesson: why };
  const isCopy = workFactOf(subject).key === 'pageable';
  const isWaiting = pace !== 'gpu' || (main?.code === 'hidden-sync' && !isCopy);
  // Bars would blame one link of an elementwise chain, and a single bar compares nothing.
  const hasShares = stepPhases !== undefined || (operators.length > 1 && main?.cause !== 'elementwise');
  return { acts: [isWaiting ? 'call' : hasShares && 'operators', 'why'], lesson: why };
}

/** A call with no waste shows where its time goes. Then come the operators to cure, or else the card's limit. */
function storyOfHealth(curesOperators: boolean, lessonOf: LessonOf): ProfileStory | undefined {
  const [layers, limit] = [lessonOf('layers'), lessonOf('limit')];
  if (!layers) return limit && { acts: ['operators', 'limit'], lesson: limit };
  return {
    acts: ['layers', limit && !curesOperators ? 'limit' : 'operators'],
    lesson: layers,
    isOfLayers: true,
  };
}

/** The shortest true story. An act with nothing to tell is left out. */
function storyOf(subject: ProfileSubject, lessonOf: LessonOf): ProfileStory {
  const { pace, main, idles, cures } = subject.diagnosis;
  // The work of a GPU that mostly idles matters little, but with no cure it is all that is left to tell.
  const plain: ProfileStory = { acts: ['call', (idles !== 'mostly' || cures.length === 0) && 'operators'] };
  const why = lessonOf('why');
  if (why) return storyOfCause(subject, why);
  if (pace !== 'gpu') return plain;
  const curesOperators = cures.some((it) => it.code !== 'last-logits');
  if (!main) return storyOfHealth(curesOperators, lessonOf) ?? plain;
  const limit = main.code === 'far-from-limit' && lessonOf('limit');
  if (!limit) return plain;
  // "limit" names the slow operation and its share itself. An act goes before it only if no cure follows.
  const where = cures.length === 0 && (lessonOf('layers') ? 'layers' : 'operators');
  return { acts: [where, 'limit'], lesson: limit };
}

/** Why this model is slow, told with a measurement or a trace. */
export const profile: FilmRecipe = {
  needs: NEEDS_PROFILE,
  measuredAs: 'torch',
  make({ profile }, kit, lessonOf) {
    if (!profile) return undefined;
    const { acts, lesson, isOfLayers } = storyOf(profile, lessonOf);
    return {
      hook: hookOf(profile, kit, lesson, isOfLayers),
      acts: [...acts.filter((it) => it !== false), 'line', 'cure'],
      credits: profile.credits,
      say: sharesOf(profile, kit).say,
      post: postOf(profile, kit, lesson, acts.includes('operators')),
      findings: noticesOf(profile.findings),
    };
  },
};
