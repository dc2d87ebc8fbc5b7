// The story of the cures that --tune tried, and of how each of them fared.
import { findOutputMismatch, isTimed, judgeTuningOutcome, type Trial } from '../analysis/trials';
import { toScreenText } from '../common/screen-text';
import type { ColorName } from '../parts/colors';
import type { LayoutKit } from '../parts/layout-kit';
import type { Words } from '../words';
import {
  describeOutputMismatch,
  formatCounted,
  formatSpeedChange,
  formatWholeNumber,
} from '../words/figures';
import type { TextFormatter } from '../words/placeholders';
import type { RunStory } from './run';

type TrialsTexts = Words['comparison']['trials'];

interface LabelledTrial {
  name: string;
  /** A name for a row of the race, where the full names of two combined cures would not fit. */
  shortName: string;
  /** The result in words, such as "3.7× faster" or "no difference". */
  result: string;
  color: ColorName;
  /** The trial's time as a share of the unchanged code's. Each trial has its own baseline, so only shares compare. */
  share?: number;
  isWinner: boolean;
}

export interface TrialsStory {
  /** The formatted time of the unchanged code. */
  baselineTime: string;
  /** The trials, from the best to those that cannot be used. */
  trials: LabelledTrial[];
  /** The key of the texts that say how many cures helped. */
  verdict: keyof TrialsTexts['verdicts'];
  say: TextFormatter;
}

/** The text and the colour for each outcome of a trial, from the best outcome to the worst. */
const OUTCOME_STYLES: { outcome: Trial['outcome']; key: keyof TrialsTexts['results']; color: ColorName }[] = [
  { outcome: 'faster', key: 'faster', color: 'accent' },
  { outcome: 'no-gain', key: 'noGain', color: 'faint' },
  { outcome: 'slower', key: 'slower', color: 'faint' },
  { outcome: 'unverified', key: 'unverified', color: 'timer' },
  { outcome: 'output-differs', key: 'outputDiffers', color: 'wrong' },
  { outcome: 'failed', key: 'failed', color: 'wrong' },
];

const getSpeedup = (trial: Trial) => (isTimed(trial) ? trial.speedup : 0);

/** Sorts the winner first, and the others by their speed-up. */
function compareTrials(first: Trial, second: Trial): number {
  return Number(second.isWinner) - Number(first.isWinner) || getSpeedup(second) - getSpeedup(first);
}

function chooseVerdictKey(
  allTrials: Trial[],
  triedCount: number,
  fasterCount: number,
): TrialsStory['verdict'] {
  const outcome = judgeTuningOutcome(allTrials);
  if (outcome === 'stopped' || outcome === 'unverified') return outcome;
  if (outcome === 'none-ran') return 'noneRan';
  if (fasterCount === 0) return 'none';
  if (fasterCount === 1) return 'one';
  return fasterCount === triedCount ? 'all' : 'some';
}

export function buildTrialsStory(run: RunStory, { words, sayWith }: LayoutKit): TrialsStory | undefined {
  const { trials: allTrials = [], figures } = run;
  const tried = allTrials.filter(({ outcome }) => outcome !== 'skipped');
  if (tried.length === 0) return undefined;

  function labelTrial(trial: Trial, { key, color }: (typeof OUTCOME_STYLES)[number]): LabelledTrial {
    const timed = isTimed(trial) ? trial : undefined;
    const say = sayWith({
      ...figures,
      change: timed && formatSpeedChange(timed.speedup, words),
      mismatch: describeOutputMismatch(timed && findOutputMismatch(timed.outputs), words),
    });
    return {
      name: toScreenText(trial.name),
      shortName: toScreenText(trial.cures.length > 1 ? trial.cures.join(' + ') : trial.name),
      result: say((it) => it.comparison.trials.results[key]),
      color: trial.isWinner ? 'event' : color,
      share: timed && 1 / timed.speedup,
      isWinner: trial.isWinner,
    };
  }
  const trials = OUTCOME_STYLES.flatMap((style) =>
    tried
      .filter(({ outcome }) => outcome === style.outcome)
      .sort(compareTrials)
      .map((trial) => labelTrial(trial, style)),
  );
  const fasterCount = tried.filter(({ outcome }) => outcome === 'faster').length;
  return {
    baselineTime: run.formatTime(run.totalMs),
    trials,
    verdict: chooseVerdictKey(allTrials, tried.length, fasterCount),
    say: sayWith({
      ...figures,
      cure: fasterCount > 0 ? trials[0]?.name : undefined,
      helped: formatCounted(fasterCount, 'cures', words),
      tried: formatWholeNumber(tried.length, words),
    }),
  };
}
