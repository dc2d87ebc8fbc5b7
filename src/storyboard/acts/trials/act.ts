// The act "trials": each cure that --tune tried races against the unchanged code, which stays in the top row.
import type { LayoutKit } from '../../../parts/layout-kit';
import type { TrialsStory } from '../../../story/trials';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover } from '../../act';
import { layOutRace, type Racer, RaceView } from '../../scenes/race';

/** A phone can show seven rows, and one of them goes to the unchanged code. */
const MAX_TRIALS = 6;

function layOutTrialsAct(
  { baselineTime, trials, verdict, say }: TrialsStory,
  kit: LayoutKit,
  previous: Handover,
) {
  const shownTrials = trials.slice(0, MAX_TRIALS);
  if (shownTrials.length < trials.length)
    kit.warnings.add(`The video shows the best ${MAX_TRIALS} of ${trials.length} trials.`);

  const unchanged: Racer = {
    name: kit.words.readings.asItWas,
    shown: baselineTime,
    color: 'faint',
    amount: 1,
    side: 'before',
  };
  const cures = shownTrials.map((trial): Racer => ({
    name: trial.shortName,
    shown: trial.result,
    color: trial.color,
    amount: trial.share,
    side: trial.isWinner ? 'after' : undefined,
  }));
  const captions = {
    tone: trials.some((trial) => trial.isWinner) ? 'right' : 'neutral',
    title: say((texts) => texts.comparison.trials.title),
    ...formatVerdictTexts(say, (texts) => texts.comparison.trials.verdicts[verdict]),
  } as const;
  return layOutRace('The trials', [unchanged, ...cures], captions, kit, previous);
}

export const trials = defineAct({
  needs: 'a measurement that holds trials: make one with `measure --tune`',
  measuredAs: 'trials',
  select: ({ trials }) => trials,
  layOut: layOutTrialsAct,
  View: RaceView,
});
