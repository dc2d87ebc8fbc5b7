import type { ActName } from '../acts';
import { type FilmRecipe, type LessonOf, noticesOf } from '../film';
import type { Lesson } from '../scenes/drawn';
import { NEEDS_PROFILE, type ProfileSubject } from '../subjects/profile';
import { workFactOf } from '../subjects/profile-story';
import { sharesOf } from '../subjects/shares';
import { hookOf } from './hook';
import { postOf } from './post';

/** The acts that tell what happens, where and why, and the lesson that the cover and the post take. */
interface Story {
  acts: (ActName | false)[];
  lesson?: Lesson;
  isOfLayers?: boolean;
}

/** A known cause has a scene of its own. Another act comes first only if it shows what that scene does not. */
function storyOfCause(subject: ProfileSubject, why: Lesson): Story {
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

/** With no waste, the news is where the time goes. Then comes the work to cure, or else how little is left to gain. */
function storyOfHealth(curesOperators: boolean, lessonOf: LessonOf): Story | undefined {
  const [layers, limit] = [lessonOf('layers'), lessonOf('limit')];
  if (!layers) return limit && { acts: ['operators', 'limit'], lesson: limit };
  return {
    acts: ['layers', limit && !curesOperators ? 'limit' : 'operators'],
    lesson: layers,
    isOfLayers: true,
  };
}

/** The shortest true story. An act with nothing to tell is left out. */
function storyOf(subject: ProfileSubject, lessonOf: LessonOf): Story {
  const { pace, main, idles, cures } = subject.diagnosis;
  const plain: Story = { acts: ['call', idles !== 'mostly' && 'operators'] };
  const why = lessonOf('why');
  if (why) return storyOfCause(subject, why);
  if (pace !== 'gpu') return plain;
  const curesOperators = cures.some((it) => it.code !== 'last-logits');
  if (!main) return storyOfHealth(curesOperators, lessonOf) ?? plain;
  const limit = main.code === 'far-from-limit' && lessonOf('limit');
  if (!limit) return plain;
  // The roof names the slow operation and its share, so it needs another act only if no cure follows.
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
