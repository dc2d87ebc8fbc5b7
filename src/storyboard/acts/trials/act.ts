import type { LayoutKit } from '../../../parts/layout-kit';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover } from '../../act';
import { layOutRace, type Racer, RaceView } from '../../scenes/race';
import type { TrialsStory } from '../../../story/trials';

/** One more row goes to the code as it was, and seven rows are the most that a phone can show. */
const MOST_TRIALS = 6;

/** Each cure races against the unchanged code, whose bar stays in the top row. */
function trialsAct({ asItWas, trials, helped, say }: TrialsStory, kit: LayoutKit, previous: Handover) {
  const shown = trials.slice(0, MOST_TRIALS);
  if (shown.length < trials.length)
    kit.warnings.add(`The video shows the best ${MOST_TRIALS} of ${trials.length} trials.`);
  const racers: Racer[] = [
    { name: kit.words.readings.asItWas, shown: asItWas, color: 'faint', amount: 1, start: 0, side: 0 },
    ...shown.map(({ shortName: name, result, color, share, turn, isWinner }): Racer => ({
      name,
      shown: result,
      color,
      amount: share,
      start: 1 + shown.filter((it) => it.turn < turn).length,
      side: isWinner ? 1 : undefined,
    })),
  ];
  const captions = {
    tone: trials.some((it) => it.isWinner) ? 'right' : 'neutral',
    title: say((it) => it.comparison.trials.title),
    ...formatVerdictTexts(say, (it) => it.comparison.trials.verdicts[helped]),
  } as const;
  return layOutRace('The trials', racers, captions, kit, previous);
}

export const trials = defineAct({
  needs: 'a measurement that holds trials: make one with `measure --tune`',
  measuredAs: 'trials',
  select: ({ trials }) => trials,
  layOut: trialsAct,
  View: RaceView,
});
