import type { CostlyLine } from '../analysis/diagnosis';
import { findFinding } from '../analysis/findings';
import { formatWholeNumber, formatWholePercent } from '../words/figures';
import type { LayoutKit } from '../parts/layout-kit';
import { toScreenText } from '../common/screen-text';
import type { Words } from '../words';
import type { TextFormatter } from '../words/placeholders';
import type { ProfileStory } from './profile';

/** The line of the user's code that holds the call up. */
export interface LineStory extends CostlyLine {
  /** Such as "train.py:30". */
  place: string;
  code: string;
  /** The user's line that calls this one, if there is one. */
  caller?: string;
  key: keyof Words['profile']['line']['cases'];
  say: TextFormatter;
}

function keyOf({ why, under }: CostlyLine, { diagnosis, findings }: ProfileStory): LineStory['key'] {
  const { pace, main } = diagnosis;
  if (why === 'waits') return pace === 'waits' ? 'loop' : main?.cause === 'pageable-copy' ? 'copy' : 'waits';
  if (why === 'slow-runs') return findFinding(findings, 'compiling') ? 'compiles' : 'stalls';
  if (findFinding(findings, 'debug-mode')) return 'anomaly';
  if (under === 'loader') return 'loader';
  if (under === 'loader-workers') return 'workers';
  return pace === 'launches' ? 'launches' : 'busy';
}

export function buildLineStory(profile: ProfileStory, kit: LayoutKit): LineStory | undefined {
  const { line } = profile.diagnosis;
  if (!line) return undefined;
  const { file, text, inside, callers = [], share, waits = 1 } = line;
  const caller = callers.find((it) => it.text && it.text !== text)?.text;
  const { words } = kit;
  return {
    ...line,
    place: toScreenText(`${file}:${line.line}`),
    // With --no-source, the library's function is all that is known of the line.
    code: toScreenText(text ?? `${inside ?? line.function ?? 'call'}(...)`),
    caller: caller && toScreenText(caller),
    key: keyOf(line, profile),
    say: kit.sayWith({
      ...profile.figures,
      share: formatWholePercent(share),
      times: words.counts.times(formatWholeNumber(waits, words), waits),
    }),
  };
}
