import { type FilmRecipe, noticesOf } from '../film';
import { NEEDS_SERIES } from '../subjects/series';
import { hookOf } from './hook';
import { postOf } from './post';

/** Several measurements: a ranking or a sweep's curve, and then its two ends on one scale. */
export const series: FilmRecipe = {
  needs: NEEDS_SERIES,
  make: ({ series }, kit) =>
    series && {
      hook: hookOf(series),
      acts: ['ranking', 'curve', 'after'],
      credits: series.credits,
      post: postOf(series, kit),
      findings: series.analyses.flatMap(([name, { diagnosis }]) => noticesOf(diagnosis.doubts, name)),
    },
};
