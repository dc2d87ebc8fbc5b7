import { type FilmRecipe, noticesOf } from '../film';
import { NEEDS_RUN } from '../subjects/run';
import { hookOf } from './hook';
import { postOf } from './post';

const TRY_PROFILE =
  'Hint: both timers agree on this call, so the explainer has little to show. `--film profile` tells why it is slow.';

/** How to time GPU code, told with one measurement. */
export const explainer: FilmRecipe = {
  needs: NEEDS_RUN,
  make: ({ run, profile }, kit) =>
    run && {
      hook: hookOf(run, kit.words),
      acts: ['call', 'timer', 'events', 'checklist'],
      credits: run.credits,
      post: postOf(run, kit),
      findings: [
        ...(profile && run.analysis.timer === 'agrees' ? [TRY_PROFILE] : []),
        ...noticesOf(run.analysis.findings),
      ],
    },
};
