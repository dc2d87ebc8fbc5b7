// The report's answer for many runs: which size of a sweep to choose, or which variant is the fastest.
import type { Curve, Point } from '../../analysis/curve';
import type { RankedRun, Ranking } from '../../analysis/ranking';
import { formatDuration, formatNumber } from '../../common/units';
import { describeWorkDoubt, HOW_TO_VERIFY, WALL_CLOCKS_COMPARED } from './comparison';
import { makeVerdictLine, type VerdictLine } from './lines';
import { formatEnglishList, formatSizeName } from './phrases';
import { formatUpperBoundPercent } from './quantities';

const HOW_TO_GET_A_CHOICE = 'To be told which size to choose, set `items` on the function that you time.';

const formatSize = ({ analysis }: Point) => formatSizeName(analysis.run);

/** `names` has a name for each member of the series, in the members' order. */
function describeCaveats({ members, clock }: Curve | Ranking, names: string[]): VerdictLine[] {
  const doubted = formatEnglishList(
    names.filter((_, index) => members[index]?.analysis.diagnosis.doubts.length),
  );
  return [
    ...makeVerdictLine('Note', clock === 'wallMs' && WALL_CLOCKS_COMPARED),
    ...makeVerdictLine('Doubt', doubted && `See Trust, below, for ${doubted}.`, 'warning'),
  ];
}

function describeShape({ members, shape, of: quantity, turn, rise }: Curve): string {
  const smallest = members[0] ?? turn;
  const largest = members.at(-1) ?? turn;
  const compareWith = (other: Point) =>
    `${formatNumber(turn.value / other.value)}× the ${quantity} of ${formatSize(other)}`;
  const gain = formatUpperBoundPercent(rise);
  switch (shape) {
    case 'falls':
      return `The peak is at ${formatSize(turn)}, with ${compareWith(largest)}.`;
    case 'grows':
      return `It is still rising at ${formatSize(turn)}, with ${compareWith(smallest)}.`;
    case 'levelsOff':
      return `It has ${compareWith(smallest)}, and a larger size gains ${gain} at most.`;
    case 'flat':
    case 'holds':
      return `From ${formatSize(smallest)} to ${formatSize(turn)}, the ${quantity} grows by ${gain} at most.`;
  }
}

function describeChoice(choice: Point): string {
  return `${formatSize(choice)}: ${formatNumber(choice.value)} items a second, at ${formatDuration(choice.ms)} a call.`;
}

export function describeCurve(curve: Curve): VerdictLine[] {
  const { members, choice, takeover } = curve;
  return [
    ...makeVerdictLine('Choose', choice && describeChoice(choice), 'good'),
    ...makeVerdictLine(choice ? 'Why' : 'Time', describeShape(curve)),
    ...makeVerdictLine('Pace', takeover && `Below ${formatSize(takeover)}, the GPU waits for the CPU.`),
    ...makeVerdictLine('Note', !choice && HOW_TO_GET_A_CHOICE),
    ...describeCaveats(curve, members.map(formatSize)),
  ];
}

function describeGapToFastest({ comparison, isComparable, isLevel }: RankedRun): string {
  const { outcome, speedup = 1 } = comparison;
  if (!isComparable) return outcome === 'output-differs' ? 'its output differs' : 'not comparable';
  const gap = isLevel ? 'level with the one above' : `${formatNumber(speedup)}× the time of the fastest`;
  const doubt = describeWorkDoubt(comparison);
  return doubt ? `${gap}; ${doubt}` : gap;
}

/** `first` is the fastest variant with its time, such as "cuDNN, at 614 µs". */
function describeWinner({ outcome, leaders }: Ranking, names: string[], first: string): string {
  switch (outcome) {
    case 'won':
      return `${first}.`;
    case 'shared':
      return `${formatEnglishList(names.slice(0, leaders))}, which are level within noise. First is ${first}.`;
    case 'tie':
      return `No clear winner: noise could explain the gaps. First is ${first}.`;
    case 'unlike':
      return `No winner: they do not all do the same work. First is ${first}.`;
    case 'unpaired':
      return `No winner: ${first}, is the second half of another pair. Add the file of its first half.`;
  }
}

/** `names` has a name for each member of the ranking, the fastest first. */
export function describeRanking(ranking: Ranking, names: string[]): VerdictLine[] {
  const { members, outcome, isInDoubt } = ranking;
  const winnerTone = outcome === 'won' && !isInDoubt ? 'good' : 'strong';
  const places = members.flatMap((member, rank) => {
    const nameAndTime = `${names[rank] ?? ''}, at ${formatDuration(member.ms)}`;
    return rank === 0
      ? makeVerdictLine('Fastest', describeWinner(ranking, names, nameAndTime), winnerTone)
      : makeVerdictLine('Then', `${nameAndTime}: ${describeGapToFastest(member)}.`);
  });
  return [
    ...places,
    ...makeVerdictLine('Verify', members.some((it) => it.isUnverified) && HOW_TO_VERIFY, 'warning'),
    ...describeCaveats(ranking, names),
  ];
}
