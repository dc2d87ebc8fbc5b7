import type { Kit } from '../../../parts/kit';
import { headlineAndDetail } from '../../../words/say';
import { defineAct, type Handover } from '../../act';
import { raceAct, type Racer, RaceView } from '../../scenes/race';
import type { TrialsSubject } from '../../subjects/trials';

/** One more row goes to the code as it was, and seven rows are the most that a phone can show. */
const MOST_TRIALS = 6;

/** Each cure races against the unchanged code, whose bar stays in the top row. */
function trialsAct({ asItWas, trials, helped, say }: TrialsSubject, kit: Kit, previous: Handover) {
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
    ...headlineAndDetail(say, (it) => it.comparison.trials.verdicts[helped]),
  } as const;
  return raceAct('The trials', racers, captions, kit, previous);
}

export const trials = defineAct({
  needs: 'a measurement that holds trials: make one with `measure --tune`',
  measuredAs: 'trials',
  subject: ({ trials }) => trials,
  make: trialsAct,
  View: RaceView,
});
