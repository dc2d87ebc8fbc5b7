import { toScreenText } from '../common/screen-text';
import {
  type TuningOutcome,
  judgeTuningOutcome,
  isTimed,
  findOutputMismatch,
  type Trial,
} from '../analysis/trials';
import type { ColorName } from '../parts/colors';
import type { LayoutKit } from '../parts/layout-kit';
import type { Words } from '../words';
import { formatSpeedChange, describeOutputMismatch } from '../words/figures';
import type { TextFormatter } from '../words/placeholders';
import type { RunStory } from './run';

type Cases = Words['comparison']['trials'];

interface LabelledTrial {
  name: string;
  /** For a row of the race, where the full names of two cures would not fit. */
  shortName: string;
  /** Such as "3.7× faster" or "no difference". */
  result: string;
  color: ColorName;
  /** Its time as a share of the unchanged code's. Each trial has its own baseline, so only such ratios compare. */
  share?: number;
  /** Its place in the order of trying. */
  turn: number;
  isWinner: boolean;
}

/** The cures that --tune ran. */
export interface TrialsStory {
  /** The time of the unchanged code. */
  asItWas: string;
  /** From the best to those that cannot be used. */
  trials: LabelledTrial[];
  helped: keyof Cases['verdicts'];
  say: TextFormatter;
}

/** From the best outcome to the worst. */
const OUTCOMES: [Trial['outcome'], keyof Cases['results'], ColorName][] = [
  ['faster', 'faster', 'accent'],
  ['no-gain', 'noGain', 'faint'],
  ['slower', 'slower', 'faint'],
  ['unverified', 'unverified', 'timer'],
  ['output-differs', 'outputDiffers', 'wrong'],
  ['failed', 'failed', 'wrong'],
];

const INCONCLUSIVE: Partial<Record<TuningOutcome, TrialsStory['helped']>> = {
  stopped: 'stopped',
  'none-ran': 'noneRan',
  unverified: 'unverified',
};

export function buildTrialsStory(
  { trials: all = [], figures, count, whole, show }: RunStory,
  kit: LayoutKit,
): TrialsStory | undefined {
  const { words } = kit;
  const tried = all.filter(({ outcome }) => outcome !== 'skipped');
  if (tried.length === 0) return undefined;
  const speedupOf = (trial: Trial) => (isTimed(trial) ? trial.speedup : 0);
  const trials = OUTCOMES.flatMap(([outcome, result, color]) =>
    tried
      .filter((it) => it.outcome === outcome)
      .sort((a, b) => Number(b.isWinner) - Number(a.isWinner) || speedupOf(b) - speedupOf(a))
      .map((trial): LabelledTrial => {
        const change = isTimed(trial) ? formatSpeedChange(trial.speedup, words) : undefined;
        const mismatch = describeOutputMismatch(
          isTimed(trial) ? findOutputMismatch(trial.outputs) : undefined,
          words,
        );
        return {
          name: toScreenText(trial.name),
          shortName: toScreenText(trial.cures.length > 1 ? trial.cures.join(' + ') : trial.name),
          result: kit.sayWith({ ...figures, change, mismatch })((it) => it.comparison.trials.results[result]),
          color: trial.isWinner ? 'event' : color,
          share: isTimed(trial) ? 1 / trial.speedup : undefined,
          turn: tried.indexOf(trial),
          isWinner: trial.isWinner,
        };
      }),
  );
  const gains = tried.filter(({ outcome }) => outcome === 'faster').length;
  return {
    asItWas: show(whole),
    trials,
    helped:
      INCONCLUSIVE[judgeTuningOutcome(all)] ??
      (gains === 0 ? 'none' : gains === 1 ? 'one' : gains === tried.length ? 'all' : 'some'),
    say: kit.sayWith({
      ...figures,
      cure: gains > 0 ? trials[0]?.name : undefined,
      helped: words.counts.cures(count(gains), gains),
      tried: count(tried.length),
    }),
  };
}
