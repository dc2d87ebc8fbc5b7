import { ExpectedError } from '../../common/errors';
import type { Analysis } from '../../measurement/analysis/analyze';
import { isStrayHalf } from '../../measurement/analysis/comparison';
import { seriesOf } from '../../measurement/analysis/series';
import type { Kit } from '../../parts/kit';
import type { Props } from '../props';
import { type CurveSubject, curveSubjectOf } from './curve';
import { type RankingSubject, rankingSubjectOf } from './ranking';

export type SeriesSubject = RankingSubject | CurveSubject;

export const NEEDS_SERIES = 'several measurements: give them with --series, or the "series" prop';

const MOST_RANKED = 6;
const MOST_POINTS = 64;

const ONE_SWEEP = 'Measure all the sizes with one --size.';
const namesOf = (files: { name: string }[]) => files.map(({ name }) => name).join(', ');

/** `name` is how messages call a measurement. */
export function seriesSubjectOf(
  given: { analysis: Analysis; name: string }[],
  props: Props,
  kit: Kit,
): SeriesSubject {
  const { length } = given;
  if (length < 2 || length > MOST_POINTS)
    throw new ExpectedError(
      `A series needs from 2 to ${MOST_POINTS} measurements, and this one has ${length}.`,
    );
  const faulty = given.find(({ analysis }) => !analysis.throughput);
  if (faulty) {
    throw new ExpectedError(
      `${faulty.name} has no time to set beside the others: its clocks read zero, or contradict each other. Measure it again, or leave it out.`,
    );
  }
  const analyses = given.map((it) => it.analysis);
  const series = seriesOf(analyses);
  const runs = analyses.map(({ run }) => run);
  if (series.kind === 'curve') {
    const leftOut = given.filter(({ analysis }) => !series.members.some((it) => it.analysis === analysis));
    if (leftOut.length > 0) {
      kit.warnings.add(
        `The curve shows the latest sweep, and leaves out what is a copy or was recorded apart from it: ${namesOf(leftOut)}. ${ONE_SWEEP}`,
      );
    }
    return curveSubjectOf(series, props, kit);
  }
  if (series.isOfSizes)
    kit.warnings.add(`These sizes were recorded apart, so they make no curve. ${ONE_SWEEP}`);
  const strays = given.filter(({ analysis }) => isStrayHalf(analysis.run, runs));
  if (strays.length > 0) {
    kit.warnings.add(
      `The second half of a pair can win only beside its own first half. Add that file for: ${namesOf(strays)}.`,
    );
  }
  if (length <= MOST_RANKED) return rankingSubjectOf(series, analyses, props, kit);
  throw new ExpectedError(
    `A ranking shows up to ${MOST_RANKED} measurements, and this series has ${length}. ` +
      'A curve takes more, but needs one workload on one GPU, once at each size, all in one recording.',
  );
}
