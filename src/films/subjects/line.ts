import type { CostlyLine } from '../../measurement/analysis/diagnosis';
import { findingIn } from '../../measurement/analysis/findings';
import { countOf, percentOf } from '../../words/figures';
import type { Kit } from '../../parts/kit';
import { screenText } from '../../common/screen-text';
import type { Words } from '../../words';
import type { Say } from '../../words/say';
import type { ProfileSubject } from './profile';

/** The line of the user's code that holds the call up. */
export interface LineSubject extends CostlyLine {
  /** Such as "train.py:30". */
  place: string;
  code: string;
  /** The user's line that calls this one, if there is one. */
  caller?: string;
  key: keyof Words['profile']['line']['cases'];
  say: Say;
}

function keyOf({ why, under }: CostlyLine, { diagnosis, findings }: ProfileSubject): LineSubject['key'] {
  const { pace, main } = diagnosis;
  if (why === 'waits') return pace === 'waits' ? 'loop' : main?.cause === 'pageable-copy' ? 'copy' : 'waits';
  if (why === 'slow-runs') return findingIn(findings, 'compiling') ? 'compiles' : 'stalls';
  if (findingIn(findings, 'debug-mode')) return 'anomaly';
  if (under === 'loader') return 'loader';
  if (under === 'loader-workers') return 'workers';
  return pace === 'launches' ? 'launches' : 'busy';
}

export function lineOf(profile: ProfileSubject, kit: Kit): LineSubject | undefined {
  const { line } = profile.diagnosis;
  if (!line) return undefined;
  const { file, text, inside, callers = [], share, waits = 1 } = line;
  const caller = callers.find((it) => it.text && it.text !== text)?.text;
  const { words } = kit;
  return {
    ...line,
    place: screenText(`${file}:${line.line}`),
    // With --no-source, the library's function is all that is known of the line.
    code: screenText(text ?? `${inside ?? line.function ?? 'call'}(...)`),
    caller: caller && screenText(caller),
    key: keyOf(line, profile),
    say: kit.sayWith({
      ...profile.figures,
      share: percentOf(share),
      times: words.counts.times(countOf(waits, words), waits),
    }),
  };
}
