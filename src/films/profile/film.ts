import type { ActName } from '../acts';
import { type FilmRecipe, type LessonOf, noticesOf } from '../film';
import { NEEDS_PROFILE, type ProfileSubject } from '../subjects/profile';
import { hookOf } from './hook';
import { postOf } from './post';

/** The shortest true story: what happens, where, why, and what to do. An act with nothing to tell is left out. */
function storyOf({ diagnosis, operators, stepPhases }: ProfileSubject, lessonOf: LessonOf) {
  const { pace, main, idles, line } = diagnosis;
  const why = lessonOf('why');
  const acts: (ActName | false)[] = [
    (pace !== 'gpu' || main?.code === 'hidden-sync' || !why) && 'call',
    idles !== 'mostly' && !(why && (line ?? (operators.length < 2 && !stepPhases))) && 'operators',
    'why',
    'line',
    'cure',
  ];
  return { acts: acts.filter((it) => it !== false), lesson: why };
}

/** Why this model is slow, told with a measurement or a trace. */
export const profile: FilmRecipe = {
  needs: NEEDS_PROFILE,
  measuredAs: 'torch',
  make({ profile }, kit, lessonOf) {
    if (!profile) return undefined;
    const { acts, lesson } = storyOf(profile, lessonOf);
    return {
      hook: { ...hookOf(profile, kit), picture: lesson?.cover },
      acts,
      credits: profile.credits,
      post: postOf(profile, kit, lesson),
      findings: noticesOf(profile.findings),
    };
  },
};
