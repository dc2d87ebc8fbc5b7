import type { Finding } from '../../analysis/findings';
import type { CoverContent } from '../../parts/cover';
import type { Credits } from '../../parts/footer';
import type { LayoutKit } from '../../parts/layout-kit';
import { describeFindingWithAdvice } from '../../words/report/findings';
import type { TextFormatter } from '../../words/placeholders';
import type { MeasurementKind } from '../act';
import type { ActName } from '../acts';
import type { PostDraft } from '../post';
import type { Illustration } from '../scenes/illustration';
import type { Story } from '../../story/story';

/** A film opens on a cover with its hook, plays its acts, and closes on the cover again. */
export interface Film {
  hook: CoverContent;
  /** Played unless the author lists others. Those that the subjects cannot fill are dropped. */
  acts: ActName[];
  credits: Credits;
  post: PostDraft;
  /** Fills the placeholders of the author's cards. */
  say: TextFormatter;
  /** What the analysis found, for the author, one line each. */
  findings: string[];
}

/** Findings as lines for the author. `whose` names the measurement, in a film that has several. */
export const formatFindingNotices = (findings: Finding[], whose?: string): string[] =>
  findings.map((it) => `Finding ${it.code}${whose ? `, ${whose}` : ''}: ${describeFindingWithAdvice(it)}`);

/** What a drawn act would teach, for a film to put on its cover and into its post. */
export type FindIllustration = (act: 'why' | 'layers' | 'limit') => Illustration | undefined;

export interface FilmDefinition {
  /** Completes the sentence 'The film "NAME" needs …'. */
  needs: string;
  measuredAs?: MeasurementKind;
  /** Returns nothing where the subjects cannot fill the film. */
  plan: (subjects: Story, kit: LayoutKit, lessonOf: FindIllustration) => Film | undefined;
}
