// Ranks several variants of one job by their time, and says which places are ties.
import { sort } from 'd3-array';
import { chooseCommonClock, compareRuns, type Comparison } from './comparison';
import { isAfterWithoutBefore } from './likeness';
import type { Analysis } from './run-analysis';
import { type ComparedClock, readClock } from './speedup';
import { areSizesOfOneWorkload } from './sweeps';

export interface RankedRun {
  analysis: Analysis;
  ms: number;
  /** Whether it ties: noise could explain its gap to the member above, and to all that tie with that one. */
  isLevel: boolean;
  /** The fastest member against this one as the baseline. */
  comparison: Comparison;
  /** Whether its ratio to the fastest is a speed-up: not unlike work, nor another size, nor half of another pair. */
  isComparable: boolean;
  /** Whether nothing shows that it gives the output of the fastest. */
  isUnverified: boolean;
}

export interface Ranking {
  kind: 'ranking';
  clock: ComparedClock;
  /** Whether the members are sizes of one workload. They are ranked only if no two are of one recording. */
  isOfSizes: boolean;
  /** The fastest comes first. */
  members: RankedRun[];
  /** How many members tie for the first place. */
  leaders: number;
  outcome:
    /** One member is the fastest. */
    | 'won'
    /** Some members share the first place. */
    | 'shared'
    /** All of them do. */
    | 'tie'
    /** The members do different jobs. */
    | 'unlike'
    /** The fastest is the second half of a pair, given without its first half. */
    | 'unpaired';
  /** Whether a doubt or an unverified output qualifies a gap between the members. */
  isInDoubt: boolean;
}

/** Where several pairs were timed against one baseline, each has a recording of it. It takes only one place. */
function isSameBaseline({ run: a }: Analysis, { run: b }: Analysis): boolean {
  return (
    [a, b].every((run) => run.pair && run.output?.sha256 && run.workload.fingerprint) &&
    a.pair?.id !== b.pair?.id &&
    a.device.name === b.device.name &&
    a.workload.fingerprint === b.workload.fingerprint &&
    a.output?.sha256 === b.output?.sha256
  );
}

/** The repeats stay where a ranking would be left with only two members. */
function dropRepeatedBaselines(analyses: Analysis[]): Analysis[] {
  const distinct = analyses.filter(
    (analysis, index) => !analyses.slice(0, index).some((earlier) => isSameBaseline(analysis, earlier)),
  );
  return distinct.length > 2 ? distinct : analyses;
}

const isUnlike = ({ outcome, isOfTwoSizes }: Comparison) =>
  outcome === 'unlike' || outcome === 'output-differs' || isOfTwoSizes;

/** Runs recorded apart hold only hashes of their outputs, and rounding alone makes hashes differ. */
export const isOutputUnverified = ({ work, likeness }: Comparison): boolean =>
  work === 'unverified' && likeness.workload !== 'same' && likeness.output !== 'same';

export function rankRuns(analyses: Analysis[]): Ranking {
  const clock = chooseCommonClock(analyses);
  const allRuns = analyses.map(({ run }) => run);
  const fastestFirst = sort(dropRepeatedBaselines(analyses), ({ run }) => readClock(run, clock).median);
  const [fastest] = fastestFirst;

  let currentTie: Analysis[] = [];
  const members = fastestFirst.map((analysis, place): RankedRun => {
    const isClearlyFaster = (other: Analysis) => compareRuns(analysis, other).verdict === 'faster';
    const isLevel = currentTie.length > 0 && !currentTie.some(isClearlyFaster);
    currentTie = isLevel ? [...currentTie, analysis] : [analysis];
    const comparison = compareRuns(analysis, fastest ?? analysis, allRuns);
    const isComparable = place === 0 || !(isUnlike(comparison) || comparison.outcome === 'unpaired');
    const isUnverified = place > 0 && isComparable && isOutputUnverified(comparison);
    return {
      analysis,
      ms: readClock(analysis.run, clock).median,
      isLevel,
      comparison,
      isComparable,
      isUnverified,
    };
  });

  const firstBehind = members.findIndex(({ isLevel }, place) => place > 0 && !isLevel);
  const leaders = firstBehind < 0 ? members.length : firstBehind;
  const comparisons = members.slice(1).map(({ comparison }) => comparison);
  const hasUnpaired = comparisons.some(({ outcome }) => outcome === 'unpaired');
  const hasDoubtfulGap = comparisons.some(
    ({ isInDoubt, outcome }) => isInDoubt && (outcome === 'faster' || outcome === 'slower'),
  );

  function chooseOutcome(): Ranking['outcome'] {
    if (hasUnpaired && fastest && isAfterWithoutBefore(fastest.run, allRuns)) return 'unpaired';
    if (comparisons.some(isUnlike)) return 'unlike';
    if (leaders === members.length) return 'tie';
    return leaders > 1 ? 'shared' : 'won';
  }

  return {
    kind: 'ranking',
    clock,
    isOfSizes: areSizesOfOneWorkload(allRuns),
    members,
    leaders,
    outcome: chooseOutcome(),
    isInDoubt: hasUnpaired || hasDoubtfulGap,
  };
}
