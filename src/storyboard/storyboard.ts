// Puts a video together: the props become subjects, the subjects a film, and the film its acts and texts.
import { ExpectedError } from '../common/errors';
import { type CaptionsScene, layOutCaptions } from '../parts/captions';
import { type Theme, buildTheme } from '../parts/colors';
import { type CoverScene, layOutCover } from '../parts/cover';
import { findFinalLanes } from '../parts/drawing';
import { type FooterScene, layOutFooter } from '../parts/footer';
import { type Formulas, typesetFormulas } from '../parts/formula/typeset';
import { type LayoutKit, createLayoutKit } from '../parts/layout-kit';
import type { Layout } from '../parts/layout';
import { type Picture, parsePictureProp, type PictureProp } from '../parts/picture/picture';
import { listUnusedWordsWarnings } from '../words/overrides';
import { listOwnLines } from '../words/own-lines';
import type { Act, Handover } from './act';
import { type ActName, ACTS, parseActName } from './acts';
import { layOutCardAct, type PreparedCard } from './acts/card/act';
import { addCardsToPost, fillCardPlaceholders } from './acts/card/text';
import { comparisonFilm } from './films/comparison';
import { buildStory } from '../story/build-story';
import { explainerFilm } from './films/explainer';
import type { Film, FilmDefinition, FindIllustration } from './films/film';
import type { FileNames } from '../props/inline-files';
import { profileFilm } from './films/profile';
import { fitPost, type FittedPost } from './post';
import { listCards, type Props } from '../props/props';
import { type Schedule, buildSchedule } from './schedule';
import { seriesFilm } from './films/series';
import type { Story } from '../story/story';
import { formatSubtitles } from './subtitles';
import { listReadingTimeWarnings, listUnusedPropWarnings } from './warnings';

export const FILMS: Record<Story['film'], FilmDefinition> = {
  explainer: explainerFilm,
  profile: profileFilm,
  comparison: comparisonFilm,
  series: seriesFilm,
};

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

type SelectContent = (act: ActName) => unknown;

/** Finds each act's subject once. That of a drawn act is a whole layout, which the cover and the post use too. */
function createContentSelector(subjects: Story, kit: LayoutKit): SelectContent {
  const found = new Map<ActName, unknown>();
  return (act) => {
    if (!found.has(act)) found.set(act, ACTS[act].select(subjects, kit));
    return found.get(act);
  };
}

function planFilm(subjects: Story, subjectOf: SelectContent, kit: LayoutKit): Film {
  const { plan: make, needs } = FILMS[subjects.film];
  const film = make(subjects, kit, subjectOf as FindIllustration);
  if (film) return film;
  throw new ExpectedError(`The film "${subjects.film}" needs ${needs}.`);
}

/** A stored list of acts must still play after its advice has been withdrawn, so such acts are left out. */
function dropUnsupportedAdvice(
  asked: (string | PreparedCard)[],
  subjectOf: SelectContent,
  kit: LayoutKit,
  areSaved?: boolean,
): (string | PreparedCard)[] {
  const named = asked.filter((item) => typeof item === 'string').map(parseActName);
  const unsupported = named.filter((name) => ACTS[name].showsDiagnosis && !subjectOf(name));
  // A user who asks for nothing else is better served by the error.
  if (unsupported.length === asked.length && !areSaved) return asked;
  for (const name of unsupported)
    kit.warnings.add(`The act "${name}" is left out. It needs ${ACTS[name].needs}.`);
  return asked.filter((item) => !unsupported.some((name) => name === item));
}

/** Makes the acts in order, and hands each what the one before has left on the screen. */
function layOutActs(
  items: (string | PreparedCard)[],
  subjectOf: SelectContent,
  cover: CoverScene,
  kit: LayoutKit,
): StagedAct[] {
  let previous: Handover = {
    lanes: cover.picture ? findFinalLanes(cover.picture) : cover.bars.map((bar) => bar.lane),
  };
  function named(name: string) {
    const kind = parseActName(name);
    const subject = subjectOf(kind);
    if (subject) return { kind, ...ACTS[kind].layOut(subject, kit, previous) };
    throw new ExpectedError(`The act "${name}" needs ${ACTS[kind].needs}.`);
  }
  return items.map((item) => {
    const act: Omit<StagedAct, 'captionsScene'> =
      typeof item === 'string' ? named(item) : { kind: 'card', ...layOutCardAct(item, kit, previous) };
    previous = act.leaves ?? {};
    return { ...act, leaves: undefined, captionsScene: layOutCaptions(act.captions, kit, act.verdictBox) };
  });
}

/**
 * `props` hold the measurements and the pictures themselves, and `names` what messages call them.
 * A caller that needs only the texts and the timing may leave `formulas` out.
 */
export function buildStoryboard(props: Props, names: FileNames = {}, formulas?: Formulas): Storyboard {
  const { videoFps: fps = 12, silentAudio } = props;
  const kit = createLayoutKit(props);
  const subjects = buildStory(props, names, kit);
  const subjectOf = createContentSelector(subjects, kit);
  const film = planFilm(subjects, subjectOf, kit);
  const pictureOf = (prop: PictureProp, dataUrl: string | undefined, place: string) =>
    dataUrl ? parsePictureProp(prop, dataUrl, names.pictures?.get(dataUrl) ?? place) : undefined;
  const logo = pictureOf('logo', props.logo, 'in the "logo" prop');
  const cover = layOutCover(film.hook, Boolean(logo), kit);
  const asked = (props.acts ?? []).map((item, at): string | PreparedCard => {
    if (typeof item === 'string') return item;
    const picture = pictureOf('image', item.image, `of act ${at + 1}`);
    return {
      ...fillCardPlaceholders(item, film.say, kit.warnings, names.areSaved),
      picture,
      typeset: formulas?.get(item.formula ?? ''),
    };
  });
  const cards = asked.filter((item) => typeof item !== 'string');
  const listOwnWords = () => listOwnLines(kit.usedLines, props.locale);
  const { post, postRefusal } = fitPost(addCardsToPost(film.post, cards), kit.warnings, listOwnWords);
  if (postRefusal) kit.warnings.add(`No post is written. ${postRefusal}`);
  const playable = dropUnsupportedAdvice(asked, subjectOf, kit, names.areSaved);
  // Studio's form starts a list as an empty one, which counts as none.
  const acts = layOutActs(
    playable.length > 0 ? playable : film.acts.filter(subjectOf),
    subjectOf,
    cover,
    kit,
  );
  const footer = layOutFooter(film.credits, Boolean(logo), kit);
  const schedule = buildSchedule(acts, { ...props, fps });
  const { theme, warnings: ofColors } = buildTheme(props.colors);
  const warnings = [
    ...(names.warnings ?? []),
    ...kit.warnings,
    ...ofColors,
    ...listUnusedWordsWarnings(props, kit.usedLines),
    ...listUnusedPropWarnings(props, names.versus, subjects, acts),
    ...kit.typesetter.warnings(),
    ...listReadingTimeWarnings(acts, schedule),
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
    subtitles: formatSubtitles(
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

export const typesetCardFormulas = (props: Props, areSaved = false): Promise<Formulas> =>
  typesetFormulas(
    listCards(props).flatMap(({ formula }) => (formula?.trim() ? formula : [])),
    buildTheme(props.colors).theme,
    areSaved,
  );

/** The storyboard with its formulas, which MathJax typesets asynchronously. */
export const prepareStoryboard = async (props: Props, names?: FileNames): Promise<Storyboard> =>
  buildStoryboard(props, names, await typesetCardFormulas(props, names?.areSaved));

/** What Remotion needs to know to play a storyboard. */
export function getVideoConfig(board: Storyboard) {
  const { layout, schedule } = board;
  const { fps, durationInFrames } = schedule;
  return { width: layout.width, height: layout.height, fps, durationInFrames, props: { board } };
}
