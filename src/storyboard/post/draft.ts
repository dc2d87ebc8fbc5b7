// A film writes its Telegram post as a draft: a function that can be called again to get a shorter text.
import { type Credits, SEPARATOR } from '../../parts/footer';
import type { ActName } from '../acts';
import { escapeFormatting } from './markup';

/** A draft passes its parts through these functions, which escape them and shorten them as far as the post needs. */
export interface PostFormatter {
  /** Formats a name that came from the user, such as a workload's. A long post shortens it. */
  name: (text: string) => string;
  /** Formats a line that the author wrote. It always stays, and only what Telegram would turn into markup or a link is escaped. */
  prose: (text: string) => string;
  /** Marks lines that a long post drops before it drops its code. Rank 1 is dropped before rank 2. */
  optional: <Line>(lines: Line[], rank?: 1 | 2) => Line[];
  /** Picks one of up to three versions of our own code, given from the fullest to the shortest. Code is never cut. */
  code: (...versions: string[]) => string;
  /** Marks the author's code. `standIn` replaces it only if it does not fit even without the built-in text. */
  ownCode: (code: string, standIn?: string) => string;
}

/** The lines of a paragraph. `acts` are the acts that it retells, so that a card can stand in the same place. */
export type Paragraph = string[] & { acts?: ActName[] };

export const retelling = (acts: ActName[], lines: string[]): Paragraph => Object.assign([...lines], { acts });

/**
 * Returns the paragraphs of a post, each as a list of lines. Empty lines are dropped. The first paragraph is the
 * topic and the last is the credits, and those two always stay. If `isBrief` is set, the draft leaves out details.
 */
export type PostDraft = (format: PostFormatter, isBrief: boolean) => Paragraph[];

/** Writes the last paragraph of a post: the GPU, the workload, the caveats and the date, and then the channel. */
export function formatPostCredits(
  credits: Credits,
  measuredAt: string | undefined,
  format: PostFormatter,
  isBrief: boolean,
): string[] {
  const date = measuredAt?.slice(0, 10);
  const details = isBrief ? [] : [...credits.minorCaveats, date];
  const parts = [...credits.names.map(format.name), ...credits.caveats, ...details];
  return [parts.filter(Boolean).join(SEPARATOR), escapeFormatting(credits.channel)];
}

/** Joins sentences into one line, and skips those that are absent. */
export function joinSentences(sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(' ');
}
