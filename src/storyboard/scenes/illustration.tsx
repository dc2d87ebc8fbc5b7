// The acts "why", "layers" and "limit" each draw a lesson. A lesson also gives the cover a picture, and the post a paragraph.
import type { CoverContent } from '../../parts/cover';
import { Drawing, morphFromLanes, findFinalLanes, type Mark } from '../../parts/drawing';
import type { LayoutKit } from '../../parts/layout-kit';
import type { Words } from '../../words';
import { formatVerdictTexts, type TextFormatter } from '../../words/placeholders';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';
import type { Cue } from '../schedule';

export interface Illustration {
  /** When each motion runs, from 0.6 s on. `verdict` brings in the headline, and ends by 6 s. */
  cues: Record<string, Cue> & { verdict: Cue };
  /** Laid out in the layout's `stage`. */
  marks: Mark[];
  /** The cover's still picture, laid out in the layout's `cover.bars`. */
  coverMarks: Mark[];
  /** Set if the cover shows the cured side of a pair too. */
  coverShows?: CoverContent['shows'];
  pickTexts: (words: Words) => Record<'title' | 'headline' | 'detail' | 'post', string>;
  say: TextFormatter;
}

/** At this length, a film of two drawn acts lasts 15 seconds. */
const LEAST_SECONDS = 7.5;

export const layOutIllustration =
  (name: string) => (lesson: Illustration, _: LayoutKit, previous: Handover) => {
    const { cues, marks, pickTexts: lines, say } = lesson;
    const captions = {
      tone: 'info',
      title: say((it) => lines(it).title),
      ...formatVerdictTexts(say, lines),
    } as const;
    return {
      name,
      seconds: Math.max(LEAST_SECONDS, cues.verdict[1] + 3),
      cues: { ...OPENING_CUES, ...cues },
      captions,
      scene: morphFromLanes(previous.sides ?? previous.lanes, marks),
      leaves: { lanes: findFinalLanes(marks) },
    };
  };

/** The fields that put a lesson's picture on the cover of a comparison or a ranking. */
export const getCoverPicture = (lesson?: Illustration) =>
  lesson && { picture: lesson.coverMarks, shows: lesson.coverShows ?? 'first' };

/** The lesson as a sentence or two of a post. */
export const formatIllustrationPost = (
  lesson: Illustration | undefined,
  quote: (name: string) => string,
): string => lesson?.say((it) => lesson.pickTexts(it).post, quote) ?? '';

export const IllustrationView = ({ scene, cues }: ViewProps<ReturnType<typeof layOutIllustration>>) => (
  <Drawing marks={scene} cues={cues} />
);
