// The acts "why", "layers" and "limit" each draw a lesson. A lesson also gives the cover a picture, and the post a paragraph.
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
  /** The cover's still picture, laid out in the layout's `cover.bars`. */
  cover: Mark[];
  /** Set if the cover shows the cured side of a pair too. */
  coverShows?: Hook['shows'];
  lines: (words: Words) => Record<'title' | 'headline' | 'detail' | 'post', string>;
  say: Say;
}

/** At this length, a film of two drawn acts lasts 15 seconds. */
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

/** The fields that put a lesson's picture on the cover of a comparison or a ranking. */
export const pictureOf = (lesson?: Lesson) =>
  lesson && { picture: lesson.cover, shows: lesson.coverShows ?? 'first' };

/** The lesson as a sentence or two of a post. */
export const postOfLesson = (lesson: Lesson | undefined, quote: (name: string) => string): string =>
  lesson?.say((it) => lesson.lines(it).post, quote) ?? '';

export const DrawnView = ({ scene, cues }: ViewProps<ReturnType<typeof drawnAct>>) => (
  <Drawing marks={scene} cues={cues} />
);
