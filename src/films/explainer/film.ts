import type { FilmRecipe } from '../film';
import { hookOf } from './hook';
import { postOf } from './post';

/** How to time GPU code, told with one measurement. */
export const explainer: FilmRecipe = {
  needs: 'a measurement',
  make: ({ run }, kit) =>
    run && {
      hook: hookOf(run, kit.words),
      acts: ['call', 'timer', 'events', 'checklist'],
      credits: run.credits,
      post: postOf(run, kit),
      findings: run.analysis.findings.map(({ code, message }) => `Finding ${code}: ${message}`),
    },
};
