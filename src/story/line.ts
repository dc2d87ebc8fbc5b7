// The story of the line in the user's code that holds the call up.
import { hasFinding } from '../analysis/findings';
import type { CostlyLine } from '../analysis/costly-line';
import { toScreenText } from '../common/screen-text';
import type { LayoutKit } from '../parts/layout-kit';
import type { Words } from '../words';
import { formatCounted, formatWholePercent } from '../words/figures';
import type { TextFormatter } from '../words/placeholders';
import type { ProfileStory } from './profile';

export interface LineStory extends CostlyLine {
  /** The file and the line number, such as "train.py:30". */
  place: string;
  code: string;
  /** The user's line that calls this one, if there is one. */
  caller?: string;
  /** The key of the texts that say what the line does. */
  key: keyof Words['profile']['line']['cases'];
  say: TextFormatter;
}

function chooseLineKey({ why, under }: CostlyLine, profile: ProfileStory): LineStory['key'] {
  const { pace, main } = profile.diagnosis;
  if (why === 'gpu') return 'gpu';
  if (why === 'cpu' && main?.code === 'python-loop') return 'rounds';
  if (why === 'cpu' && main?.code === 'cpu-tensors') return 'cpuTensors';
  if (why === 'waits' && pace === 'waits') return 'loop';
  if (why === 'waits') return main?.cause === 'pageable-copy' ? 'copy' : 'waits';
  if (why === 'slow-runs') return hasFinding(profile, 'compiling') ? 'compiles' : 'stalls';
  if (hasFinding(profile, 'debug-mode')) return 'anomaly';
  if (under === 'loader') return 'loader';
  if (under === 'loader-workers') return 'workers';
  return pace === 'launches' ? 'launches' : 'busy';
}

export function buildLineStory(profile: ProfileStory, { words, sayWith }: LayoutKit): LineStory | undefined {
  const { line } = profile.diagnosis;
  if (!line) return undefined;
  const { file, text, inside, callers, share, waits = 1 } = line;
  const { main } = profile.diagnosis;
  const caller = callers.find((it) => it.text && it.text !== text)?.text;
  return {
    ...line,
    place: toScreenText(`${file}:${line.line}`),
    // With --no-source the line's text is not recorded, so the function that it calls stands for it.
    code: toScreenText(text ?? `${inside ?? line.function ?? 'call'}(...)`),
    caller: caller && toScreenText(caller),
    key: chooseLineKey(line, profile),
    say: sayWith({
      ...profile.figures,
      share: formatWholePercent(share),
      times: formatCounted(main?.code === 'python-loop' ? main.rounds : waits, 'times', words),
    }),
  };
}
