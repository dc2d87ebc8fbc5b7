import { ExpectedError } from '../common/errors';
import { type CaptionsScene, captionsScene, sentencesOf } from '../parts/captions';
import { type Theme, themeOf } from '../parts/colors';
import { type CoverScene, coverScene } from '../parts/cover';
import { lanesLeftBy } from '../parts/drawing';
import { type FooterScene, footerScene } from '../parts/footer';
import { type Formulas, typesetAll } from '../parts/formula';
import { type Kit, kitOf } from '../parts/kit';
import type { Layout } from '../parts/layout';
import { type Picture, pictureIn } from '../parts/picture';
import { unusedWordsWarnings } from '../words/overrides';
import type { Act, Handover } from './act';
import { ACT_NAMES, type ActName, ACTS, checkedActName } from './acts';
import { cardAct, type Exhibits } from './acts/card/act';
import type { OwnCard } from './acts/card/schema';
import { filledCard, postOfCard } from './acts/card/text';
import { comparison } from './comparison';
import { subjectsOf } from './door';
import { explainer } from './explainer';
import type { Film, FilmRecipe } from './film';
import type { FileNames } from './inline-files';
import { profile } from './profile/film';
import { fitPost } from './post';
import { cardsIn, type Props } from './props';
import { CHARACTERS_PER_SECOND, type Schedule, scheduleOf } from './schedule';
import { series } from './series';
import { FORWARD } from './subjects/run';
import type { Subjects } from './subjects/subjects';
import { subtitlesOf } from './subtitles';
import type { Lesson } from './scenes/drawn';

export const FILMS: Record<Subjects['film'], FilmRecipe> = { explainer, profile, comparison, series };

export type StagedAct = Act & { kind: ActName | 'card'; captionsScene: CaptionsScene };

/** Everything that a video shows and when, as plain data whose size does not depend on the measurement's. */
export interface Storyboard {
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
  post: string;
  /** What the author should know before posting, one line each. */
  notices: string[];
  /** The texts that this film uses, by their keys in the `words` prop, such as "call.title". */
  lines: Record<string, string>;
}

function readingWarnings(acts: Act[], { acts: frames, fps }: Schedule): string[] {
  return frames.flatMap(({ from, to }, index) => {
    const captions = acts[index]?.captions;
    const length = captions ? sentencesOf(captions).join('').length : 0;
    const most = Math.floor(((to - from) / fps) * CHARACTERS_PER_SECOND);
    return length > most
      ? [`Act ${index + 1} has ${length} characters, and a viewer can read ${most} in its time.`]
      : [];
  });
}

/** Names what was given and is not shown. */
function unusedPropsWarnings(
  props: Props,
  files: FileNames,
  subjects: Subjects,
  acts: StagedAct[],
  kit: Kit,
) {
  const { film, pair, change } = subjects;
  const plays = (...kinds: ActName[]) => acts.some(({ kind }) => kind !== 'card' && kinds.includes(kind));
  const ofPair = ACT_NAMES.filter(
    (it) => plays(it) && !ACTS[it].subject({ ...subjects, pair: undefined, change: undefined }, kit),
  );
  const showsPair = pair && (film === 'comparison' || ofPair.length > 0);
  const showsChange = pair && (film === 'comparison' || plays('change'));
  const showsCode =
    film === 'explainer' ||
    plays('timer', 'events') ||
    change?.source === 'switch' ||
    change?.source === 'trial';
  const { before = '', after = '' } = props.codeChange ?? {};
  return [
    !showsCode && props.code !== FORWARD && 'the timed line, so --code, or the "code" prop,',
    !showsPair && (files.versus ?? props.versus) && 'a before and after, so --versus, or the "versus" prop,',
    !showsPair && props.versusName && 'a before and after, so --versus-name, or the "versusName" prop,',
    !showsChange && (before + after).trim() && 'the change in a before and after, so the "codeChange" prop',
  ].flatMap((unused) => (unused ? `This film does not show ${unused} is ignored.` : []));
}

function filmOf(subjects: Subjects, kit: Kit): Film {
  const name = subjects.film;
  const film = FILMS[name].make(
    subjects,
    kit,
    (act) => ACTS[act].subject(subjects, kit) as Lesson | undefined,
  );
  if (film) return film;
  throw new ExpectedError(`The film "${name}" needs ${FILMS[name].needs}.`);
}

/** Makes the acts in order, and hands each what the one before has left on the screen. */
function actsOf(
  film: Film,
  asked: (string | (OwnCard & Exhibits))[] | undefined,
  subjects: Subjects,
  cover: CoverScene,
  kit: Kit,
): StagedAct[] {
  let previous: Handover = {
    lanes: cover.picture ? lanesLeftBy(cover.picture) : cover.bars.map((bar) => bar.lane),
  };
  function named(name: string) {
    const kind = checkedActName(name);
    const subject = ACTS[kind].subject(subjects, kit);
    if (subject) return { kind, ...ACTS[kind].make(subject, kit, previous) };
    if (asked) throw new ExpectedError(`The act "${name}" needs ${ACTS[kind].needs}.`);
    return undefined;
  }
  return (asked ?? film.acts).flatMap((item) => {
    const act: Omit<StagedAct, 'captionsScene'> | undefined =
      typeof item === 'string' ? named(item) : { kind: 'card', ...cardAct(item, kit, previous) };
    if (!act) return [];
    previous = act.leaves ?? {};
    return { ...act, leaves: undefined, captionsScene: captionsScene(act.captions, kit, act.verdictBox) };
  });
}

/**
 * `props` hold the measurements and the pictures themselves. `names` are their files', for messages.
 * Without `formulas`, the cards lack them, and all the texts are still right.
 */
export function storyboardOf(props: Props, names: FileNames = {}, formulas?: Formulas): Storyboard {
  const { videoFps: fps = 12, silentAudio } = props;
  const kit = kitOf(props);
  const subjects = subjectsOf(props, names, kit);
  const film = filmOf(subjects, kit);
  const cover = coverScene(film.hook, Boolean(props.logo), kit);
  const nameOf = (picture: string, place: string) => names.pictures?.get(picture) ?? place;
  const asked = (props.acts ?? []).map((item, at) => {
    if (typeof item === 'string') return item;
    const picture = item.image
      ? pictureIn('image', item.image, nameOf(item.image, `of act ${at + 1}`))
      : undefined;
    return {
      ...filledCard(item, film.say, kit.warnings),
      picture,
      typeset: formulas?.get(item.formula ?? ''),
    };
  });
  const cards = asked.filter((item) => typeof item !== 'string');
  const post = fitPost(kit.warnings, (quote, brief) =>
    film
      .post(quote, brief)
      .toSpliced(-1, 0, ...cards.filter((it) => it.post).map((it) => postOfCard(it, quote))),
  );
  // Studio's form starts a list as an empty one, which counts as none.
  const acts = actsOf(film, asked.length > 0 ? asked : undefined, subjects, cover, kit);
  const logo = props.logo
    ? pictureIn('logo', props.logo, nameOf(props.logo, 'in the "logo" prop'))
    : undefined;
  const footer = footerScene(film.credits, Boolean(logo), kit);
  const schedule = scheduleOf(acts, { ...props, fps });
  const { theme, warnings: ofColors } = themeOf(props.colors);
  const warnings = [
    ...kit.warnings,
    ...ofColors,
    ...unusedWordsWarnings(props, kit.usedLines),
    ...unusedPropsWarnings(props, names, subjects, acts, kit),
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
    lines: Object.fromEntries(kit.usedLines),
    notices: [...warnings.map((warning) => `Warning: ${warning}`), ...film.findings],
  };
}

export const formulasOf = (props: Props): Promise<Formulas> =>
  typesetAll(
    cardsIn(props).flatMap(({ formula }) => (formula?.trim() ? formula : [])),
    themeOf(props.colors).theme,
  );

/** The storyboard with its formulas, which take time to set. */
export const preparedStoryboard = async (props: Props, names?: FileNames): Promise<Storyboard> =>
  storyboardOf(props, names, await formulasOf(props));

/** What Remotion needs to know to play a storyboard. */
export function videoConfigOf(board: Storyboard) {
  const { layout, schedule } = board;
  const { fps, durationInFrames } = schedule;
  return { width: layout.width, height: layout.height, fps, durationInFrames, props: { board } };
}
