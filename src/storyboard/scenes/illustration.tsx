// An illustration is an animated picture given as plain data, so it needs no view of its own. The acts "why", "line",
// "layers" and "limit" each play one. It also gives the cover a still picture, and the post a paragraph.
import type { CoverContent } from '../../parts/cover';
import { Drawing, findFinalLanes, type Mark, morphFromLanes } from '../../parts/drawing';
import type { Words } from '../../words';
import { formatVerdictTexts, type TextFormatter } from '../../words/placeholders';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';
import type { Cue } from '../schedule';

export interface Illustration {
  /**
   * When each motion runs, in seconds. None should start before 0.6, when the act's opening motions have ended.
   * The cue `verdict` brings in the headline.
   */
  cues: Record<string, Cue> & { verdict: Cue };
  /** The animated picture, laid out in `layout.stage`. */
  marks: Mark[];
  /** The cover's still picture, laid out in `layout.cover.bars`. */
  coverMarks: Mark[];
  /** Set if the cover shows the cured side of a pair too. */
  coverShows?: CoverContent['shows'];
  /** Picks the captions and the post's paragraph, whose placeholders `say` then fills. */
  pickTexts: (words: Words) => Record<'title' | 'headline' | 'detail' | 'post', string>;
  say: TextFormatter;
}

/** At this length, a film of two illustrations lasts 15 seconds. */
const MIN_SECONDS = 7.5;
const SECONDS_AFTER_VERDICT = 3;

export function layOutIllustration(name: string, illustration: Illustration, previous: Handover) {
  const { cues, marks, pickTexts, say } = illustration;
  const [, verdictEnd] = cues.verdict;
  const captions = {
    tone: 'info',
    title: say((texts) => pickTexts(texts).title),
    ...formatVerdictTexts(say, pickTexts),
  } as const;
  return {
    name,
    seconds: Math.max(MIN_SECONDS, verdictEnd + SECONDS_AFTER_VERDICT),
    cues: { ...OPENING_CUES, ...cues },
    captions,
    // The lanes that the act before left on the screen move into this picture. This act hands its own on too.
    scene: morphFromLanes(previous.sides ?? previous.lanes, marks),
    leaves: { lanes: findFinalLanes(marks) },
  };
}

export function IllustrationView({ scene, cues }: ViewProps<typeof layOutIllustration>) {
  return <Drawing marks={scene} cues={cues} />;
}

/** Returns the fields that put an illustration on the cover of a comparison or a ranking. */
export function getCoverPicture(illustration?: Illustration) {
  return illustration && { picture: illustration.coverMarks, shows: illustration.coverShows ?? 'first' };
}

/** Returns the illustration's paragraph for the post, or an empty text if there is no illustration. */
export function formatIllustrationPost(
  illustration: Illustration | undefined,
  formatName: (name: string) => string,
): string {
  return illustration?.say((texts) => illustration.pickTexts(texts).post, formatName) ?? '';
}
