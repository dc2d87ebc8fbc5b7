// Builds the storyboard of a video. The props give a story, the film chooses acts to tell it, and the acts are
// laid out and scheduled.
import { buildTheme, type Theme } from '../parts/colors';
import { type CoverScene, layOutCover } from '../parts/cover';
import { type FooterScene, layOutFooter } from '../parts/footer';
import { type Formulas, typesetFormulas } from '../parts/formula/typeset';
import type { Layout } from '../parts/layout';
import { createLayoutKit, type LayoutKit } from '../parts/layout-kit';
import { parsePictureProp, type Picture, type PictureProp } from '../parts/picture/picture';
import type { AuthorCard } from '../props/card-schema';
import type { FileNames } from '../props/inline-files';
import { listCards, type Props } from '../props/props';
import { buildStory } from '../story/build-story';
import { listOwnLines, listUnusedWordsWarnings } from '../words/used-words';
import { createContentSelector, dropUnsupportedAdvice, layOutActs, type StagedAct } from './act-sequence';
import type { PreparedCard } from './acts/card/act';
import { fillCardPlaceholders } from './acts/card/text';
import { planFilm } from './films';
import type { Film } from './films/film';
import { insertCards } from './insert-cards';
import { addCardsToPost } from './post/cards';
import { fitPost, type FittedPost } from './post/fit-post';
import { buildSchedule, type Schedule } from './schedule';
import { formatSubtitles } from './subtitles';
import { listReadingTimeWarnings, listUnusedPropWarnings } from './warnings';

const DEFAULT_FPS = 12;

/** Everything that a video shows and when. It is plain data, and its size does not depend on the recording's. */
export interface Storyboard extends FittedPost {
  layout: Layout;
  theme: Theme;
  logo?: Picture;
  /** The logo and the cards' images, so that the browser can check that they load. */
  pictures: Picture[];
  cover: CoverScene;
  acts: StagedAct[];
  footer: FooterScene;
  schedule: Schedule;
  silentAudio: boolean;
  /** The subtitles, in the SubRip format. */
  subtitles: string;
  /** The warnings and findings that the author should read before posting, one line each. */
  notices: string[];
  /** The texts that this video uses, by their keys in the `words` prop, such as "call.title". */
  lines: Record<string, string>;
}

/** `place` tells the author where a picture is, if it did not come from a file. */
function readPicture(prop: PictureProp, dataUrl: string | undefined, files: FileNames, place: string) {
  return dataUrl ? parsePictureProp(prop, dataUrl, files.pictures?.get(dataUrl) ?? place) : undefined;
}

/** Reads the `acts` and `cards` props. Each of the author's cards gets its figures, its picture and its formula. */
function readActRequests(props: Props, files: FileNames, film: Film, kit: LayoutKit, formulas?: Formulas) {
  const prepareCard = (card: AuthorCard, place: string): PreparedCard => ({
    ...fillCardPlaceholders(card, film.say, kit.warnings, files.areSaved),
    picture: readPicture('image', card.image, files, place),
    typeset: formulas?.get(card.formula ?? ''),
  });
  const { acts = [], cards = [] } = props;
  return {
    listed: acts.map((act, at) => (typeof act === 'string' ? act : prepareCard(act, `of act ${at + 1}`))),
    added: cards.map((card, at) => prepareCard(card, `of card ${at + 1}`)),
  };
}

/**
 * `props` hold the recordings and the pictures themselves, and `files` the names that messages use for them.
 * A caller that needs only the texts and the timing may leave `formulas` out.
 */
export function buildStoryboard(props: Props, files: FileNames = {}, formulas?: Formulas): Storyboard {
  const kit = createLayoutKit(props);
  const story = buildStory(props, files, kit);
  const selectContent = createContentSelector(story, kit);
  const film = planFilm(story, selectContent, kit);
  const logo = readPicture('logo', props.logo, files, 'in the "logo" prop');
  const cover = layOutCover(film.cover, Boolean(logo), kit);

  const { listed, added } = readActRequests(props, files, film, kit, formulas);
  // Studio's form starts `acts` as an empty list, so an empty list means the film's own acts.
  const playable = dropUnsupportedAdvice(listed, selectContent, kit.warnings, files.areSaved);
  const chosen = insertCards(
    playable.length > 0 ? playable : film.acts.filter(selectContent),
    added,
    kit.warnings,
  );
  const cards = chosen.filter((request) => typeof request !== 'string');

  const listOwnWords = () => listOwnLines(kit.usedLines, props.locale);
  const { post, postRefusal } = fitPost(addCardsToPost(film.post, chosen), kit.warnings, listOwnWords);
  if (postRefusal) kit.warnings.add(`No post is written. ${postRefusal}`);

  const acts = layOutActs(chosen, selectContent, cover, kit);
  const footer = layOutFooter(film.credits, Boolean(logo), kit);
  const schedule = buildSchedule(acts, { ...props, fps: props.videoFps ?? DEFAULT_FPS });
  const captions = acts.map((act) => act.captions);
  const { theme, warnings: colorWarnings } = buildTheme(props.colors);

  const warnings = [
    ...(files.warnings ?? []),
    ...kit.warnings,
    ...colorWarnings,
    ...listUnusedWordsWarnings(props, kit.usedLines),
    ...listUnusedPropWarnings(props, files, story, acts),
    ...kit.typesetter.warnings(),
    ...listReadingTimeWarnings(acts, schedule),
  ];
  return {
    layout: kit.layout,
    theme,
    logo,
    pictures: [logo, ...cards.map((card) => card.picture)].filter((it) => it !== undefined),
    cover,
    acts,
    footer,
    schedule,
    silentAudio: props.silentAudio,
    subtitles: formatSubtitles(cover.hook, captions, schedule),
    post,
    postRefusal,
    lines: Object.fromEntries(kit.usedLines),
    notices: [...warnings.map((warning) => `Warning: ${warning}`), ...film.findings],
  };
}

export function typesetCardFormulas(props: Props, arePropsSaved = false): Promise<Formulas> {
  const formulas = listCards(props).flatMap(({ formula }) => (formula?.trim() ? formula : []));
  return typesetFormulas(formulas, buildTheme(props.colors).theme, arePropsSaved);
}

/** Builds the storyboard with its formulas. It is asynchronous because MathJax is. */
export async function prepareStoryboard(props: Props, files?: FileNames): Promise<Storyboard> {
  return buildStoryboard(props, files, await typesetCardFormulas(props, files?.areSaved));
}

/** Returns the metadata that Remotion needs to play a storyboard. */
export function getVideoConfig(board: Storyboard) {
  const { width, height } = board.layout;
  const { fps, durationInFrames } = board.schedule;
  return { width, height, fps, durationInFrames, props: { board } };
}
