import type { Kit } from '../../../parts/kit';
import { headlineAndDetail } from '../../../words/say';
import type { ActRecipe, Handover } from '../../act';
import type { RunSubject } from '../../subjects/run';
import type { TrialsSubject } from '../../subjects/trials';
import { raceAct, type Runner } from '../ranking/race';

/** One more row goes to the code as it was, and seven rows are the most that a phone can show. */
const MOST_TRIALS = 6;

/** Each cure races against the unchanged code, whose bar stays in the top row. */
function trialsAct(run: RunSubject, { trials, helped, say }: TrialsSubject, kit: Kit, previous: Handover) {
  const shown = trials.slice(0, MOST_TRIALS);
  if (shown.length < trials.length)
    kit.warnings.add(`The video shows the best ${MOST_TRIALS} of ${trials.length} trials.`);
  const runners: Runner[] = [
    {
      name: kit.words.readings.asItWas,
      shown: run.show(run.facts.whole),
      color: 'faint',
      amount: 1,
      start: 0,
      side: 0,
    },
    ...shown.map(({ shortName: name, result, color, share, turn, isWinner }): Runner => ({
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
  return raceAct('The trials', runners, captions, kit, previous);
}

export const trials = {
  needs: 'a measurement that holds trials: make one with --tune',
  make: ({ run, trials }, kit, previous) => run && trials && trialsAct(run, trials, kit, previous),
} satisfies ActRecipe;
