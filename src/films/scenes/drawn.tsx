// What the acts that are drawings share: a lesson, which is also a paragraph of the post and a cover's picture.
import type { Hook } from '../../parts/cover';
import { Drawing, grownFrom, lanesLeftBy, type Mark } from '../../parts/drawing';
import type { Kit } from '../../parts/kit';
import type { Words } from '../../words';
import { headlineAndDetail, type Say } from '../../words/say';
import { type Handover, OPENING, type ViewProps } from '../act';
import type { Cue } from '../schedule';

export interface Lesson {
  /** When each motion runs, from 0.6 s on. `verdict` brings in the headline, and ends by 6 s. */
  cues: Record<string, Cue> & { verdict: Cue };
  /** Laid out in the layout's `stage`. */
  marks: Mark[];
  /** At rest, laid out in the layout's `cover.bars`. */
  cover: Mark[];
  /** Where that is not the fault alone. */
  coverShows?: Hook['shows'];
  lines: (words: Words) => Record<'title' | 'headline' | 'detail' | 'post', string>;
  say: Say;
}

/** Two drawn acts then make a film of 15 seconds. */
const LEAST_SECONDS = 7.5;

export const drawnAct = (name: string) => (lesson: Lesson, _: Kit, previous: Handover) => {
  const { cues, marks, lines, say } = lesson;
  const captions = {
    tone: 'info',
    title: say((it) => lines(it).title),
    ...headlineAndDetail(say, lines),
  } as const;
  return {
    name,
    seconds: Math.max(LEAST_SECONDS, cues.verdict[1] + 3),
    cues: { ...OPENING, ...cues },
    captions,
    scene: grownFrom(previous.sides ?? previous.lanes, marks),
    leaves: { lanes: lanesLeftBy(marks) },
  };
};

/** The lesson as the picture of a cover that has two times. */
export const pictureOf = (lesson?: Lesson) =>
  lesson && { picture: lesson.cover, shows: lesson.coverShows ?? 'first' };

/** The lesson as a sentence or two of a post. */
export const postOfLesson = (lesson: Lesson | undefined, quote: (name: string) => string): string =>
  lesson?.say((it) => lesson.lines(it).post, quote) ?? '';

export const DrawnView = ({ scene, cues }: ViewProps<ReturnType<typeof drawnAct>>) => (
  <Drawing marks={scene} cues={cues} />
);
