import { analyze } from '../measurement/analysis/analyze';
import { chooseRun } from '../measurement/formats/read';
import { type Theme, themeOf } from '../storyboard/colors';
import type { Act, Film, Kit } from '../storyboard/film';
import { type Layout, LAYOUTS } from '../storyboard/layout';
import type { Props } from '../storyboard/props';
import { type Schedule, scheduleOf } from '../storyboard/schedule';
import { sentencesOf } from '../storyboard/speech';
import { subtitlesOf } from '../storyboard/subtitles';
import { Typesetter } from '../storyboard/typography/typesetter';
import { WORDINGS } from '../storyboard/words';
import { type ComparisonAct, comparisonOf } from './comparison/film';
import { type ExplainerAct, explainerOf } from './explainer/film';
import type { FileNames } from './inline-files';

export type AnyAct = ExplainerAct | ComparisonAct;

/** Everything that a video shows and when, as plain data whose size does not depend on the measurement's. */
export interface Storyboard extends Omit<Film<AnyAct>, 'findings' | 'warnings'> {
  layout: Layout;
  theme: Theme;
  logo?: string;
  schedule: Schedule;
  silentAudio: boolean;
  subtitles: string;
  /** What the author should know before posting, one line each. */
  notices: string[];
}

const CHARACTERS_PER_SECOND = 17;

function readingWarnings(acts: Act[], { acts: frames, fps }: Schedule): string[] {
  return frames.flatMap(({ from, to }, index) => {
    const speech = acts[index]?.speech;
    const length = speech ? sentencesOf(speech).join('').length : 0;
    const most = Math.floor(((to - from) / fps) * CHARACTERS_PER_SECOND);
    return length > most
      ? [`Act ${index + 1} has ${length} characters, and a viewer can read ${most} in its time.`]
      : [];
  });
}

function filmOf(props: Props, names: FileNames, kit: Kit): Film<AnyAct> {
  const unnamed: string[] = [];
  function analysisOf(prop: 'timings' | 'versus') {
    const name = names[prop] ?? `The "${prop}" prop`;
    const run = chooseRun(props[prop], name, props);
    if (!run.device.name)
      unnamed.push(`${name} names no GPU. Give one with --gpu-name, or the gpuName prop.`);
    return analyze(run);
  }
  const film = props.versus
    ? comparisonOf([analysisOf('timings'), analysisOf('versus')], props, kit)
    : explainerOf(analysisOf('timings'), props, kit);
  return { ...film, warnings: [...unnamed, ...film.warnings] };
}

/** `props` hold the measurements and the logo themselves. `names` are their files', for messages. */
export function storyboardOf(props: Props, names: FileNames = {}): Storyboard {
  const { shape = 'square', videoFps: fps = 12, locale, logo, silentAudio } = props;
  const layout = LAYOUTS[shape];
  const kit = { layout, type: new Typesetter(layout.typeScale), words: WORDINGS[locale] };
  const { findings, warnings, ...film } = filmOf(props, names, kit);
  const schedule = scheduleOf(film.acts, { ...props, fps });
  const { theme, warnings: ofColors } = themeOf(props.colors);
  const allWarnings = [
    ...warnings,
    ...ofColors,
    ...kit.type.warnings(),
    ...readingWarnings(film.acts, schedule),
  ];
  return {
    ...film,
    layout,
    theme,
    logo,
    schedule,
    silentAudio,
    subtitles: subtitlesOf(film.cover.hook, film.acts, schedule),
    notices: [...findings, ...allWarnings.map((warning) => `Warning: ${warning}`)],
  };
}

/** What Remotion needs to know to play a storyboard. */
export function videoConfigOf(board: Storyboard) {
  const { layout, schedule } = board;
  const { fps, durationInFrames } = schedule;
  return { width: layout.width, height: layout.height, fps, durationInFrames, props: { board } };
}
