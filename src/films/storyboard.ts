// Puts a video together: the props become subjects, the subjects a film, and the film its acts and texts.
import { ExpectedError } from '../common/errors';
import { type CaptionsScene, captionsScene } from '../parts/captions';
import { type Theme, themeOf } from '../parts/colors';
import { type CoverScene, coverScene } from '../parts/cover';
import { lanesLeftBy } from '../parts/drawing';
import { type FooterScene, footerScene } from '../parts/footer';
import { type Formulas, typesetAll } from '../parts/formula';
import { type Kit, kitOf } from '../parts/kit';
import type { Layout } from '../parts/layout';
import { type Picture, pictureIn, type PictureProp } from '../parts/picture';
import { unusedWordsWarnings } from '../words/overrides';
import { listOwnLines } from '../words/own-lines';
import type { Act, Handover } from './act';
import { type ActName, ACTS, checkedActName } from './acts';
import { cardAct, type ReadyCard } from './acts/card/act';
import { withCards, withFigures } from './acts/card/text';
import { comparison } from './comparison';
import { subjectsOf } from './door';
import { explainer } from './explainer';
import type { Film, FilmRecipe, LessonOf } from './film';
import type { FileNames } from './inline-files';
import { profile } from './profile/film';
import { fitPost, type FittedPost } from './post';
import { cardsIn, type Props } from './props';
import { type Schedule, scheduleOf } from './schedule';
import { series } from './series';
import type { Subjects } from './subjects/subjects';
import { subtitlesOf } from './subtitles';
import { readingWarnings, unusedPropsWarnings } from './warnings';

export const FILMS: Record<Subjects['film'], FilmRecipe> = { explainer, profile, comparison, series };

export type StagedAct = Act & { kind: ActName | 'card'; captionsScene: CaptionsScene };

/** Everything that a video shows and when, as plain data whose size does not depend on the measurement's. */
export interface Storyboard extends FittedPost {
  layout: Layout;
  theme: Theme;
  logo?: Picture;
  /** The logo and the cards' images, for the browser to check. */
  pictures: Picture[];
  cover: CoverScene;
  acts: StagedAct[];
  footer: FooterScene;
  schedule: Schedule;
  silentAudio: boolean;
  subtitles: string;
  /** What the author should know before posting, one line each. */
  notices: string[];
  /** The texts that this film uses, by their keys in the `words` prop, such as "call.title". */
  lines: Record<string, string>;
}

type SubjectOf = (act: ActName) => unknown;

/** Finds each act's subject once. That of a drawn act is a whole layout, which the cover and the post use too. */
function subjectFinder(subjects: Subjects, kit: Kit): SubjectOf {
  const found = new Map<ActName, unknown>();
  return (act) => {
    if (!found.has(act)) found.set(act, ACTS[act].subject(subjects, kit));
    return found.get(act);
  };
}

function filmOf(subjects: Subjects, subjectOf: SubjectOf, kit: Kit): Film {
  const { make, needs } = FILMS[subjects.film];
  const film = make(subjects, kit, subjectOf as LessonOf);
  if (film) return film;
  throw new ExpectedError(`The film "${subjects.film}" needs ${needs}.`);
}

/** A stored list of acts must still play after its advice has been withdrawn, so such acts are left out. */
function dropUnsupportedAdvice(
  asked: (string | ReadyCard)[],
  subjectOf: SubjectOf,
  kit: Kit,
  areSaved?: boolean,
): (string | ReadyCard)[] {
  const named = asked.filter((item) => typeof item === 'string').map(checkedActName);
  const unsupported = named.filter((name) => ACTS[name].showsDiagnosis && !subjectOf(name));
  // A user who asks for nothing else is better served by the error.
  if (unsupported.length === asked.length && !areSaved) return asked;
  for (const name of unsupported)
    kit.warnings.add(`The act "${name}" is left out. It needs ${ACTS[name].needs}.`);
  return asked.filter((item) => !unsupported.some((name) => name === item));
}

/** Makes the acts in order, and hands each what the one before has left on the screen. */
function actsOf(
  items: (string | ReadyCard)[],
  subjectOf: SubjectOf,
  cover: CoverScene,
  kit: Kit,
): StagedAct[] {
  let previous: Handover = {
    lanes: cover.picture ? lanesLeftBy(cover.picture) : cover.bars.map((bar) => bar.lane),
  };
  function named(name: string) {
    const kind = checkedActName(name);
    const subject = subjectOf(kind);
    if (subject) return { kind, ...ACTS[kind].make(subject, kit, previous) };
    throw new ExpectedError(`The act "${name}" needs ${ACTS[kind].needs}.`);
  }
  return items.map((item) => {
    const act: Omit<StagedAct, 'captionsScene'> =
      typeof item === 'string' ? named(item) : { kind: 'card', ...cardAct(item, kit, previous) };
    previous = act.leaves ?? {};
    return { ...act, leaves: undefined, captionsScene: captionsScene(act.captions, kit, act.verdictBox) };
  });
}

/**
 * `props` hold the measurements and the pictures themselves, and `names` what messages call them.
 * A caller that needs only the texts and the timing may leave `formulas` out.
 */
export function storyboardOf(props: Props, names: FileNames = {}, formulas?: Formulas): Storyboard {
  const { videoFps: fps = 12, silentAudio } = props;
  const kit = kitOf(props);
  const subjects = subjectsOf(props, names, kit);
  const subjectOf = subjectFinder(subjects, kit);
  const film = filmOf(subjects, subjectOf, kit);
  const pictureOf = (prop: PictureProp, dataUrl: string | undefined, place: string) =>
    dataUrl ? pictureIn(prop, dataUrl, names.pictures?.get(dataUrl) ?? place) : undefined;
  const logo = pictureOf('logo', props.logo, 'in the "logo" prop');
  const cover = coverScene(film.hook, Boolean(logo), kit);
  const asked = (props.acts ?? []).map((item, at): string | ReadyCard => {
    if (typeof item === 'string') return item;
    const picture = pictureOf('image', item.image, `of act ${at + 1}`);
    return {
      ...withFigures(item, film.say, kit.warnings, names.areSaved),
      picture,
      typeset: formulas?.get(item.formula ?? ''),
    };
  });
  const cards = asked.filter((item) => typeof item !== 'string');
  const listOwnWords = () => listOwnLines(kit.usedLines, props.locale);
  const { post, postRefusal } = fitPost(withCards(film.post, cards), kit.warnings, listOwnWords);
  if (postRefusal) kit.warnings.add(`No post is written. ${postRefusal}`);
  const playable = dropUnsupportedAdvice(asked, subjectOf, kit, names.areSaved);
  // Studio's form starts a list as an empty one, which counts as none.
  const acts = actsOf(playable.length > 0 ? playable : film.acts.filter(subjectOf), subjectOf, cover, kit);
  const footer = footerScene(film.credits, Boolean(logo), kit);
  const schedule = scheduleOf(acts, { ...props, fps });
  const { theme, warnings: ofColors } = themeOf(props.colors);
  const warnings = [
    ...(names.warnings ?? []),
    ...kit.warnings,
    ...ofColors,
    ...unusedWordsWarnings(props, kit.usedLines),
    ...unusedPropsWarnings(props, names.versus, subjects, acts),
    ...kit.typesetter.warnings(),
    ...readingWarnings(acts, schedule),
  ];
  return {
    layout: kit.layout,
    theme,
    logo,
    pictures: [logo, ...cards.map((it) => it.picture)].filter((it) => it !== undefined),
    cover,
    acts,
    footer,
    schedule,
    silentAudio,
    subtitles: subtitlesOf(
      cover.hook,
      acts.map((act) => act.captions),
      schedule,
    ),
    post,
    postRefusal,
    lines: Object.fromEntries(kit.usedLines),
    notices: [...warnings.map((warning) => `Warning: ${warning}`), ...film.findings],
  };
}

export const formulasOf = (props: Props, areSaved = false): Promise<Formulas> =>
  typesetAll(
    cardsIn(props).flatMap(({ formula }) => (formula?.trim() ? formula : [])),
    themeOf(props.colors).theme,
    areSaved,
  );

/** The storyboard with its formulas, which MathJax typesets asynchronously. */
export const preparedStoryboard = async (props: Props, names?: FileNames): Promise<Storyboard> =>
  storyboardOf(props, names, await formulasOf(props, names?.areSaved));

/** What Remotion needs to know to play a storyboard. */
export function videoConfigOf(board: Storyboard) {
  const { layout, schedule } = board;
  const { fps, durationInFrames } = schedule;
  return { width: layout.width, height: layout.height, fps, durationInFrames, props: { board } };
}
