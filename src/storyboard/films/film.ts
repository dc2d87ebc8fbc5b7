// What a film is. A film chooses a cover, a list of acts and a post with which to tell a story.
import type { CoverContent } from '../../parts/cover';
import type { Credits } from '../../parts/footer';
import type { LayoutKit } from '../../parts/layout-kit';
import type { Story } from '../../story/story';
import type { TextFormatter } from '../../words/placeholders';
import { describeFindingWithAdvice } from '../../words/report/findings';
import { type AnyAnalysis, chooseCallNoun } from '../../words/report/phrases';
import type { MeasurementKind } from '../act';
import type { ActName } from '../acts';
import type { PostDraft } from '../post/draft';
import type { Illustration } from '../scenes/illustration';

export interface Film {
  /** The video opens on the cover, and returns to it after the last act. */
  cover: CoverContent;
  /** These acts play unless the author lists others. An act that the story cannot fill is skipped. */
  acts: ActName[];
  credits: Credits;
  post: PostDraft;
  /** Fills the placeholders in the author's cards. */
  say: TextFormatter;
  /** What the analysis found, as one line for the author each. */
  findings: string[];
}

/** Returns the illustration that an act would draw, so that a film can use it on its cover and in its post. */
export type FindIllustration = (act: 'why' | 'line' | 'layers' | 'limit') => Illustration | undefined;

export interface FilmDefinition {
  /** Completes the error message 'The film "NAME" needs …'. */
  needs: string;
  /** How the measurement must be made for this film, such as with --versus for 'pair'. */
  measuredAs?: MeasurementKind;
  /** Returns nothing if the story lacks what the film needs. */
  plan: (story: Story, kit: LayoutKit, findIllustration: FindIllustration) => Film | undefined;
}

/** A film of several measurements passes `measurementName`, to say which of them the findings are about. */
export function formatFindingNotices(analysis: AnyAnalysis, measurementName?: string): string[] {
  const suffix = measurementName ? `, ${measurementName}` : '';
  const call = chooseCallNoun(analysis);
  return analysis.findings.map(
    (finding) => `Finding ${finding.code}${suffix}: ${describeFindingWithAdvice(finding, call)}`,
  );
}
