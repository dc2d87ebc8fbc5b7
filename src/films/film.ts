import type { Finding } from '../measurement/analysis/findings';
import type { Hook } from '../parts/cover';
import type { Credits } from '../parts/footer';
import type { Kit } from '../parts/kit';
import { messageOfFinding } from '../words/report/findings';
import type { Say } from '../words/say';
import type { MeasuredAs } from './act';
import type { ActName } from './acts';
import type { Draft } from './post';
import type { Lesson } from './scenes/drawn';
import type { Subjects } from './subjects/subjects';

/** A film opens on a cover with its hook, plays its acts, and closes on the cover again. */
export interface Film {
  hook: Hook;
  /** Played unless the author lists others. Those that the subjects cannot fill are dropped. */
  acts: ActName[];
  credits: Credits;
  post: Draft;
  /** Fills the placeholders of the author's cards. */
  say: Say;
  /** What the analysis found, for the author, one line each. */
  findings: string[];
}

/** Findings as lines for the author. `whose` names the measurement, in a film that has several. */
export const noticesOf = (findings: Finding[], whose?: string): string[] =>
  findings.map((it) => `Finding ${it.code}${whose ? `, ${whose}` : ''}: ${messageOfFinding(it)}`);

/** What a drawn act would teach, for a film to put on its cover and into its post. */
export type LessonOf = (act: 'why' | 'layers' | 'limit') => Lesson | undefined;

export interface FilmRecipe {
  /** Completes the sentence 'The film "NAME" needs …'. */
  needs: string;
  measuredAs?: MeasuredAs;
  /** Returns nothing where the subjects cannot fill the film. */
  make: (subjects: Subjects, kit: Kit, lessonOf: LessonOf) => Film | undefined;
}
