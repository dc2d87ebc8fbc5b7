// Studio's list of acts was chosen for one film of its own files. It must not get in the way of another film.
import { ExpectedError } from '../common/errors';
import type { FileNames } from '../props/inline-files';
import { listCards, type Props } from '../props/props';
import { buildStoryboard } from '../storyboard/storyboard';

/** A single file's film is the explainer, or the profile for a trace, whose acts `canPlay` tells apart. */
const nameFilm = ({ film, series, versus }: Partial<Props>) =>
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

/** `props` are those `given` over those `saved`, with their files inline. */
export function dropUnsuitedActs(
  props: Props,
  names: FileNames,
  { saved, given }: Record<'saved' | 'given', Partial<Props>>,
): Props {
  const asksForOtherFilm = given.timings ?? given.versus ?? given.series ?? given.film;
  if (!props.acts?.length || given.acts || !asksForOtherFilm) return props;
  const withOwnActs = { ...props, acts: undefined };
  // `regenerate` checks its props before it has measured, when only the cards can be judged.
  if (JSON.stringify(given.timings) === '{}' && !props.series) return { ...props, acts: listCards(props) };
  if (nameFilm(saved) === nameFilm(props) && (canPlay(props, names) || !canPlay(withOwnActs, names)))
    return props;
  console.warn(
    'Warning: The acts and cards that Studio saved are for another film, so this one plays its own.',
  );
  return withOwnActs;
}
