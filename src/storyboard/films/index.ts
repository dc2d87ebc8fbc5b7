// The four films, by the names that the `film` prop uses.
import { ExpectedError } from '../../common/errors';
import type { LayoutKit } from '../../parts/layout-kit';
import type { Story } from '../../story/story';
import type { SelectContent } from '../act-sequence';
import { comparisonFilm } from './comparison';
import { explainerFilm } from './explainer';
import type { Film, FilmDefinition, FindIllustration } from './film';
import { profileFilm } from './profile';
import { seriesFilm } from './series';

export const FILMS: Record<Story['film'], FilmDefinition> = {
  explainer: explainerFilm,
  profile: profileFilm,
  comparison: comparisonFilm,
  series: seriesFilm,
};

export function planFilm(story: Story, selectContent: SelectContent, kit: LayoutKit): Film {
  const { plan, needs } = FILMS[story.film];
  // The content of the acts "why", "line", "layers" and "limit" is an illustration.
  const film = plan(story, kit, selectContent as FindIllustration);
  if (!film) throw new ExpectedError(`The film "${story.film}" needs ${needs}.`);
  return film;
}
