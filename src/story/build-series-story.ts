// Checks that several measurements can be shown together, and builds their story: a curve or a ranking.
import { isAfterWithoutBefore } from '../analysis/likeness';
import type { Curve } from '../analysis/curve';
import type { Ranking } from '../analysis/ranking';
import { analyzeSeries, hasTime } from '../analysis/series';
import { ExpectedError } from '../common/errors';
import type { LayoutKit } from '../parts/layout-kit';
import type { NamedAnalysis } from './analyze-files';
import { buildCurveStory } from './curve';
import type { AuthorNames } from './names';
import { buildRankingStory } from './ranking';
import type { SeriesStory } from './story';

const MAX_RANKING_LENGTH = 6;
export const MAX_SERIES_LENGTH = 64;

const SWEEP_ADVICE = 'Measure all the sizes with one `measure --size`.';

const listFileNames = (members: NamedAnalysis[]) => members.map((it) => it.fileName).join(', ');

const isShown = (series: Curve | Ranking, { analysis }: NamedAnalysis) =>
  series.members.some((it) => it.analysis === analysis);

function checkMembers(members: NamedAnalysis[]): void {
  if (members.length < 2 || members.length > MAX_SERIES_LENGTH) {
    throw new ExpectedError(
      `A series needs from 2 to ${MAX_SERIES_LENGTH} measurements, and this one has ${members.length}.`,
    );
  }
  const untimed = members.find((it) => !hasTime(it.analysis));
  if (untimed) {
    throw new ExpectedError(
      `${untimed.fileName} has no time to set beside the others: its clocks read zero, or contradict each other. Measure it again, or leave it out.`,
    );
  }
}

function warnAboutCurve(curve: Curve, members: NamedAnalysis[], warnings: Set<string>): void {
  const leftOut = members.filter((it) => !isShown(curve, it));
  if (leftOut.length === 0) return;
  warnings.add(
    `The curve shows the latest sweep, and leaves out what is a copy or was measured apart from it: ${listFileNames(leftOut)}. ${SWEEP_ADVICE}`,
  );
}

function warnAboutRanking(ranking: Ranking, members: NamedAnalysis[], warnings: Set<string>): void {
  if (ranking.isOfSizes)
    warnings.add(`These sizes were measured apart, so they make no curve. ${SWEEP_ADVICE}`);
  const runs = members.map((it) => it.analysis.run);
  const unpaired = members.filter((it) => isAfterWithoutBefore(it.analysis.run, runs));
  if (unpaired.length === 0) return;
  warnings.add(
    `The second half of a pair can win only beside its own first half. Add that file for: ${listFileNames(unpaired)}.`,
  );
}

function buildCurveOrRanking(members: NamedAnalysis[], names: AuthorNames, kit: LayoutKit): SeriesStory {
  const series = analyzeSeries(members.map((it) => it.analysis));
  if (series.kind === 'curve') {
    warnAboutCurve(series, members, kit.warnings);
    return buildCurveStory(series, names, kit);
  }
  warnAboutRanking(series, members, kit.warnings);
  const ranked = members.filter((it) => isShown(series, it)).map((it) => it.analysis);
  if (ranked.length > MAX_RANKING_LENGTH) {
    throw new ExpectedError(
      `A ranking shows up to ${MAX_RANKING_LENGTH} measurements, and this series has ${ranked.length}. ` +
        'A curve takes more, but needs one workload on one GPU, once at each size, all in one recording.',
    );
  }
  return buildRankingStory(series, ranked, names, kit);
}

export function buildSeriesStory(members: NamedAnalysis[], names: AuthorNames, kit: LayoutKit): SeriesStory {
  checkMembers(members);
  const story = buildCurveOrRanking(members, names, kit);
  // A notice about a finding names the measurement's file too, so that the author can find it.
  const fileNames = new Map(members.map((it) => [it.analysis, it.fileName]));
  return {
    ...story,
    analyses: story.analyses.map(([name, analysis]) => [
      `${name} (${fileNames.get(analysis) ?? ''})`,
      analysis,
    ]),
  };
}
