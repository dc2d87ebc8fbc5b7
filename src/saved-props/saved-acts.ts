// The acts that Studio saved were chosen for one film and its files. When a command asks for another film or other
// files, this decides whether those acts still apply.
import { ExpectedError } from '../common/errors';
import type { FileNames } from '../props/inline-files';
import { listCards, type Props } from '../props/props';
import { buildStoryboard } from '../storyboard/storyboard';

/** A single trace gets the profile film, which only its content shows. `canPlay` catches that case. */
const guessFilmName = ({ film, series, versus }: Partial<Props>) =>
  film ?? (series?.length ? 'series' : versus ? 'comparison' : 'explainer');

function canPlay(props: Props, names: FileNames): boolean {
  try {
    buildStoryboard(props, names);
    return true;
  } catch (error) {
    if (error instanceof ExpectedError) return false;
    throw error;
  }
}

/** `props` is the result of merging `given` over `saved`, with the files inline. */
export function dropUnsuitedActs(
  props: Props,
  names: FileNames,
  { saved, given }: Record<'saved' | 'given', Partial<Props>>,
): Props {
  const asksForOtherFilm = given.timings ?? given.versus ?? given.series ?? given.film;
  if (!props.acts?.length || given.acts || !asksForOtherFilm) return props;
  const withOwnActs = { ...props, acts: undefined };
  // `regenerate` checks its props before it measures, with an empty measurement. Only cards can be checked then.
  const isUnmeasured = JSON.stringify(given.timings) === '{}' && !props.series;
  if (isUnmeasured) return { ...props, acts: listCards({ ...props, cards: [] }) };
  const isSameFilm = guessFilmName(saved) === guessFilmName(props);
  // If the film fails with its own acts too, the saved acts are not the cause.
  if (isSameFilm && (canPlay(props, names) || !canPlay(withOwnActs, names))) return props;
  console.warn(
    'Warning: The acts and cards that Studio saved are for another film, so this one plays its own.',
  );
  return withOwnActs;
}
