// The answer for many runs: which size of a sweep to choose, or which variant is the fastest.
import { formatDuration, formatNumber } from '../../common/units';
import type { Curve, Point, RankedRun, Ranking } from '../../analysis/series';
import { formatCountedNoun, formatEnglishList, formatRoundedPercent } from './phrases';
import { HOW_TO_VERIFY, describeWorkDoubt, WALL_CLOCKS_COMPARED } from './comparison';
import { chooseResultNames, formatSizeName } from '../../report/names';
import { formatPreciseDuration } from './quantities';
import { type Result, type RunResult, listRunResults, findReportSeries } from '../../report/report';
import { type Cell, makeVerdictLine, type Section, type VerdictLine } from '../../report/table';

const NO_ITEMS = 'To be told which size to choose, set `items` on the function that you time.';

const sizeOf = ({ analysis }: Point) => formatSizeName(analysis.run);

function caveatLines({ members, clock }: Curve | Ranking, names: string[]): VerdictLine[] {
  const doubted = formatEnglishList(names.filter((_, at) => members[at]?.analysis.diagnosis.doubts.length));
  return [
    ...makeVerdictLine('Note', clock === 'wallMs' && WALL_CLOCKS_COMPARED),
    ...makeVerdictLine('Doubt', doubted && `See Trust, below, for ${doubted}.`, 'warning'),
  ];
}

function shapeText({ members, shape, of, turn, rise }: Curve): string {
  const [first = turn, last = turn] = [members[0], members.at(-1)];
  const times = (other: Point) => `${formatNumber(turn.value / other.value)}× the ${of} of ${sizeOf(other)}`;
  const share = formatRoundedPercent(Math.max(rise, 0.01));
  if (shape === 'falls') return `The peak is at ${sizeOf(turn)}, with ${times(last)}.`;
  if (shape === 'grows') return `It is still rising at ${sizeOf(turn)}, with ${times(first)}.`;
  if (shape === 'levelsOff') return `It has ${times(first)}, and a larger one gains ${share} at most.`;
  return `From ${sizeOf(first)} to ${sizeOf(turn)}, the ${of} grows by ${share} at most.`;
}

function curveSection(curve: Curve, heading: string): Section {
  const { members, choice, takeover } = curve;
  const rows = members.map((it) => {
    const texts = [formatPreciseDuration(it.ms), ...(choice ? [formatNumber(it.value)] : [])];
    return {
      label: sizeOf(it),
      cells: texts.map((text): Cell => (it === choice ? { text, tone: 'good' } : { text })),
    };
  });
  const rate =
    choice && `${formatNumber(choice.value)} items a second, at ${formatDuration(choice.ms)} a call`;
  const lines = [
    ...makeVerdictLine('Choose', choice && `${sizeOf(choice)}: ${String(rate)}.`, 'good'),
    ...makeVerdictLine(choice ? 'Why' : 'Time', shapeText(curve)),
    ...makeVerdictLine('Pace', takeover && `Below ${sizeOf(takeover)}, the GPU waits for the CPU.`),
    ...makeVerdictLine('Note', !choice && NO_ITEMS),
    ...caveatLines(curve, members.map(sizeOf)),
  ];
  const columns = ['Time per call', ...(choice ? ['Items/s'] : [])];
  return { heading, lines, curve, tables: [{ title: 'Sizes', columns, rows }] };
}

function gapOf({ comparison, isComparable, isLevel }: RankedRun): string {
  const { outcome, speedup = 1 } = comparison;
  if (!isComparable) return outcome === 'output-differs' ? 'its output differs' : 'not comparable';
  const gap = isLevel ? 'level with the one above' : `${formatNumber(speedup)}× the time of the fastest`;
  return [gap, describeWorkDoubt(comparison)].filter(Boolean).join('; ');
}

function rankingSection(ranking: Ranking, runs: RunResult[]): Section {
  const { members, outcome, leaders, isInDoubt } = ranking;
  // A variant that was recorded twice takes one place, so it needs no file beside its name here.
  const names = chooseResultNames(
    members.flatMap(({ analysis }) => runs.filter((it) => it.analysis === analysis)),
  );
  const [best = '', ...rest] = members.map(({ ms }, at) => `${String(names[at])}, at ${formatDuration(ms)}`);
  const answer = {
    won: `${best}.`,
    shared: `${formatEnglishList(names.slice(0, leaders))}, which noise cannot part. First is ${best}.`,
    tie: `No clear winner: noise could explain the gaps. First is ${best}.`,
    unlike: `No winner: they do not all do the same job. First is ${best}.`,
    unpaired: `No winner: ${best}, is the second half of another pair. Add the file of its first half.`,
  }[outcome];
  const lines = [
    ...makeVerdictLine('Fastest', answer, outcome === 'won' && !isInDoubt ? 'good' : 'strong'),
    ...members.slice(1).flatMap((it, at) => makeVerdictLine('Then', `${String(rest[at])}: ${gapOf(it)}.`)),
    ...makeVerdictLine('Verify', members.some((it) => it.isUnverified) && HOW_TO_VERIFY, 'warning'),
    ...caveatLines(ranking, names),
  ];
  return { heading: formatCountedNoun(members.length, 'variant'), lines };
}

export function buildSeriesSections(results: Result[]): Section[] {
  const runs = listRunResults(results);
  return findReportSeries(runs).map((series, _, all) => {
    if (series.kind === 'ranking') return rankingSection(series, runs);
    const first = runs.find((it) => it.analysis === series.members[0]?.analysis);
    const which = all.length > 1 ? `, from ${String(first?.name)}` : '';
    return curveSection(
      series,
      `${series.name}: ${formatCountedNoun(series.members.length, 'size')}${which}`,
    );
  });
}
