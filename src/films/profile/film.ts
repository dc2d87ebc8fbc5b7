import type { ActName } from '../acts';
import { type FilmRecipe, type LessonOf, noticesOf } from '../film';
import { NEEDS_PROFILE, type ProfileSubject } from '../subjects/profile';
import { hookOf } from './hook';
import { postOf } from './post';

/** The shortest true story: what happens, where, why, and what to do. An act with nothing to tell is left out. */
function storyOf({ diagnosis, operators, stepPhases }: ProfileSubject, lessonOf: LessonOf) {
  const { pace, main, idles, line, cures } = diagnosis;
  // A busy GPU with no known waste is explained by its layers, and by its distance from the limit.
  const asksHowNear = pace === 'gpu' && (!main || main.code === 'far-from-limit');
  const [layers, how] = asksHowNear ? [lessonOf('layers'), lessonOf('limit')] : [undefined, lessonOf('why')];
  const sharesMatter = main?.code !== 'gpu-idle' && (operators.length > 1 || stepPhases !== undefined);
  const isToldOtherwise = layers ? main !== undefined || cures.length === 0 : how && (line ?? !sharesMatter);
  const acts: (ActName | false | undefined)[] = [
    (pace !== 'gpu' || main?.code === 'hidden-sync' || !(how ?? layers)) && 'call',
    layers && 'layers',
    idles !== 'mostly' && !isToldOtherwise && 'operators',
    asksHowNear ? 'limit' : 'why',
    'line',
    'cure',
  ];
  return { acts: acts.filter((it) => typeof it === 'string'), lesson: main ? how : (layers ?? how), layers };
}

/** Why this model is slow, told with a measurement or a trace. */
export const profile: FilmRecipe = {
  needs: NEEDS_PROFILE,
  measuredAs: 'torch',
  make({ profile }, kit, lessonOf) {
    if (!profile) return undefined;
    const { acts, lesson, layers } = storyOf(profile, lessonOf);
    return {
      hook: hookOf(profile, kit, lesson, lesson === layers),
      acts,
      credits: profile.credits,
      post: postOf(profile, kit, lesson),
      findings: noticesOf(profile.findings),
    };
  },
};
