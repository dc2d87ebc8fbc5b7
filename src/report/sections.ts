// Arranges the answers that open a report into sections, which the terminal and the page both show.
import type { Curve, Point } from '../analysis/curve';
import type { Ranking } from '../analysis/ranking';
import { findWinningTrial, isTimed, rankTimedTrials, type TimedTrial, type Trial } from '../analysis/trials';
import { mapDefined } from '../common/map-defined';
import { formatNumber } from '../common/units';
import { describeComparison } from '../words/report/comparison';
import type { Cell, VerdictLine } from '../words/report/lines';
import { formatSizeName } from '../words/report/phrases';
import { formatCountedNoun, formatPreciseDuration } from '../words/report/quantities';
import { describeCurve, describeRanking } from '../words/report/series';
import {
  describeTrialOutput,
  describeTrialSpeedup,
  describeTuning,
  describeUntimedTrial,
  formatMemoryChange,
  formatSetUpTime,
  listWinnerCode,
} from '../words/report/trials';
import { describeRun, describeTrace } from '../words/report/verdict';
import { chooseResultNames, formatOrigin, formatShortOrigin } from './names';
import { findReportSeries, listComparedRuns, listRunResults } from './report';
import type { Result, RunResult } from './result';
import type { Table } from './table';

/** With more results than this, each verdict keeps only its first line and its warnings. */
const MOST_FULL_VERDICTS = 2;

export interface Section {
  heading: string;
  lines: VerdictLine[];
  /** The Python of the cure that won --tune. */
  code?: string[];
  /** A sweep, which the page plots. */
  curve?: Curve;
  tables?: Table[];
}

interface Sections {
  /** A section for each run that was measured with --tune. */
  trials: Section[];
  /** A section for each sweep, or one for a ranking. */
  series: Section[];
  /** A section for each comparison with a baseline, and then one for each result by itself. */
  verdicts: Section[];
}

function buildTimedTrialRow(trial: TimedTrial): Table['rows'][number] {
  const cells = [
    describeTrialSpeedup(trial),
    describeTrialOutput(trial),
    { text: mapDefined(trial.setupSeconds, formatSetUpTime) ?? '' },
    { text: mapDefined(trial.memoryMiB, formatMemoryChange) ?? '' },
  ];
  return { label: trial.name, cells };
}

function buildTrialTables(trials: Trial[]): Table[] {
  const timedRows = rankTimedTrials(trials).map(buildTimedTrialRow);
  const untimedRows = trials.flatMap((trial) =>
    isTimed(trial) ? [] : { label: trial.name, cells: [describeUntimedTrial(trial)] },
  );
  return [
    { title: 'Trials', columns: ['Speed-up', 'Output', 'Set-up', 'Reserved memory'], rows: timedRows },
    { title: 'Not timed', columns: [], rows: untimedRows },
  ].filter(({ rows }) => rows.length > 0);
}

function buildTrialSections(runs: RunResult[]): Section[] {
  return runs.flatMap((result) => {
    const { trials = [] } = result.analysis;
    if (trials.length === 0) return [];
    return {
      heading: `Cures tried on ${formatOrigin(result)}`,
      lines: describeTuning(trials),
      code: mapDefined(findWinningTrial(trials), listWinnerCode),
      tables: buildTrialTables(trials),
    };
  });
}

function buildSizeTable({ members, choice }: Curve): Table {
  function buildRow(point: Point) {
    const tone: Cell['tone'] = point === choice ? 'good' : undefined;
    const cells = [{ text: formatPreciseDuration(point.ms), tone }];
    if (choice) cells.push({ text: formatNumber(point.value), tone });
    return { label: formatSizeName(point.analysis.run), cells };
  }
  const columns = choice ? ['Time per call', 'Items/s'] : ['Time per call'];
  return { title: 'Sizes', columns, rows: members.map(buildRow) };
}

function listMemberResults({ members }: Curve | Ranking, runs: RunResult[]): RunResult[] {
  return members.flatMap((member) => runs.filter(({ analysis }) => analysis === member.analysis));
}

function buildSeriesSections(runs: RunResult[]): Section[] {
  const allSeries = findReportSeries(runs);
  return allSeries.map((series) => {
    const members = listMemberResults(series, runs);
    if (series.kind === 'ranking') {
      // A variant that was recorded twice takes one place, so among the members it can have a shorter name.
      const lines = describeRanking(series, chooseResultNames(members));
      return { heading: formatCountedNoun(members.length, 'variant'), lines };
    }
    const whichSweep = allSeries.length > 1 ? `, from ${members[0]?.name ?? ''}` : '';
    return {
      heading: `${series.name}: ${formatCountedNoun(members.length, 'size')}${whichSweep}`,
      lines: describeCurve(series),
      curve: series,
      tables: [buildSizeTable(series)],
    };
  });
}

const isVerifyLine = ({ label }: VerdictLine) => label === 'Verify';

function buildComparisonSections(results: Result[], series: Section[]): Section[] {
  // How to verify the outputs is said only once, and a ranking may already have said it.
  const isVerifyingExplained = series.some(({ lines }) => lines.some(isVerifyLine));
  return listComparedRuns(results).flatMap((result) => {
    const { baseline, comparison } = result;
    if (!baseline || !comparison) return [];
    const lines = describeComparison(baseline, result, comparison);
    return {
      heading: `${result.name} against ${baseline.name}`,
      lines: isVerifyingExplained ? lines.filter((line) => !isVerifyLine(line)) : lines,
    };
  });
}

export function describeResult(result: Result): VerdictLine[] {
  return result.kind === 'run' ? describeRun(result.analysis) : describeTrace(result.analysis);
}

/** Writes "matmul · runs/a.json". A name that already ends in its file gets the whole path in that place. */
function formatResultHeading(result: Result): string {
  const { name } = result;
  const shortOrigin = formatShortOrigin(result);
  const start = name.endsWith(shortOrigin) ? name.slice(0, -shortOrigin.length) : `${name} · `;
  return start + formatOrigin(result);
}

const isWarning = ({ label, tone }: VerdictLine) =>
  tone === 'warning' || (label === 'Trust' && tone !== 'good');

function buildResultSections(results: Result[]): Section[] {
  const baselineNames = listComparedRuns(results).map(({ baseline }) => baseline?.name);
  const isShortened = results.length > MOST_FULL_VERDICTS;
  return results.map((result) => {
    const lines = describeResult(result);
    return {
      heading: formatResultHeading(result) + (baselineNames.includes(result.name) ? ' (baseline)' : ''),
      lines: isShortened ? lines.filter((line, index) => index === 0 || isWarning(line)) : lines,
    };
  });
}

export function buildSections(results: Result[]): Sections {
  const runs = listRunResults(results);
  const series = buildSeriesSections(runs);
  return {
    trials: buildTrialSections(runs),
    series,
    verdicts: [...buildComparisonSections(results, series), ...buildResultSections(results)],
  };
}
