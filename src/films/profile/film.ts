import { type FilmRecipe, noticesOf } from '../film';
import { NEEDS_PROFILE } from '../subjects/profile';
import { hookOf } from './hook';
import { postOf } from './post';

/** Why this model is slow, told with a measurement or a trace. */
export const profile: FilmRecipe = {
  needs: NEEDS_PROFILE,
  measuredAs: 'torch',
  make: ({ profile }, kit) =>
    profile && {
      hook: hookOf(profile, kit),
      acts: ['call', 'operators', 'line', 'cure'],
      credits: profile.credits,
      post: postOf(profile, kit),
      findings: noticesOf(profile.findings),
    },
};
