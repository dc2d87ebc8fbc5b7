// Props come in here. Each document is read and diagnosed once, and only subjects go further.
import { ExpectedError } from '../common/errors';
import { toScreenText } from '../common/screen-text';
import { type Analysis, analyzeRun } from '../analysis/run-analysis';
import { compareRuns, isAfterWithoutBefore } from '../analysis/comparison';
import { hasTime, analyzeSeries } from '../analysis/series';
import { analyzeStep } from '../analysis/step-analysis';
import { isTrace } from '../recording/trace/read-trace';
import { chooseRun, readRecordings } from '../recording/read';
import { readTraceStep } from '../recording/trace/saved-step';
import type { Run } from '../recording/run';
import { countChangedLines, diffCodeLines } from '../parts/code/diff';
import { splitCodeLines } from '../parts/code/listing';
import type { LayoutKit } from '../parts/layout-kit';
import { type FileNames, TIMINGS_PROP, VERSUS_PROP } from '../props/inline-files';
import type { Props } from '../props/props';
import { buildCuredCauseStory, buildCauseStory } from './cause';
import { buildChangeStory } from './change';
import { buildCurveStory } from './curve';
import { buildPairStory } from './pair';
import { buildRunProfile, buildTraceProfile } from './profile';
import { buildRankingStory } from './ranking';
import { buildRunStory } from './run';
import type { AuthorNames, Story } from './story';
import { buildTrialsStory } from './trials';

const MAX_RANKED = 6;
export const MAX_SERIES_LENGTH = 64;

const ONE_SWEEP = 'Measure all the sizes with one `measure --size`.';
const listFileNames = (files: { name: string }[]) => files.map(({ name }) => name).join(', ');

/** `name` is what messages call each measurement. */
function buildSeriesStory(given: { analysis: Analysis; name: string }[], names: AuthorNames, kit: LayoutKit) {
  const { length } = given;
  if (length < 2 || length > MAX_SERIES_LENGTH)
    throw new ExpectedError(
      `A series needs from 2 to ${MAX_SERIES_LENGTH} measurements, and this one has ${length}.`,
    );
  const faulty = given.find(({ analysis }) => !hasTime(analysis));
  if (faulty) {
    throw new ExpectedError(
      `${faulty.name} has no time to set beside the others: its clocks read zero, or contradict each other. Measure it again, or leave it out.`,
    );
  }
  const analyses = given.map((it) => it.analysis);
  const series = analyzeSeries(analyses);
  const runs = analyses.map(({ run }) => run);
  if (series.kind === 'curve') {
    const leftOut = given.filter(({ analysis }) => !series.members.some((it) => it.analysis === analysis));
    if (leftOut.length > 0) {
      kit.warnings.add(
        `The curve shows the latest sweep, and leaves out what is a copy or was recorded apart from it: ${listFileNames(leftOut)}. ${ONE_SWEEP}`,
      );
    }
    return buildCurveStory(series, names, kit);
  }
  if (series.isOfSizes)
    kit.warnings.add(`These sizes were recorded apart, so they make no curve. ${ONE_SWEEP}`);
  const strays = given.filter(({ analysis }) => isAfterWithoutBefore(analysis.run, runs));
  if (strays.length > 0) {
    kit.warnings.add(
      `The second half of a pair can win only beside its own first half. Add that file for: ${listFileNames(strays)}.`,
    );
  }
  const ranked = analyses.filter((analysis) => series.members.some((it) => it.analysis === analysis));
  if (ranked.length <= MAX_RANKED) return buildRankingStory(series, ranked, names, kit);
  throw new ExpectedError(
    `A ranking shows up to ${MAX_RANKED} measurements, and this series has ${ranked.length}. ` +
      'A curve takes more, but needs one workload on one GPU, once at each size, all in one recording.',
  );
}

function readAuthorsChange({ codeChange }: Props) {
  const [before, after] = [splitCodeLines(codeChange?.before ?? ''), splitCodeLines(codeChange?.after ?? '')];
  // Studio's form starts both as empty texts.
  if (before.length + after.length === 0) return undefined;
  const lines = diffCodeLines(before, after);
  if (countChangedLines(lines) > 0) return lines;
  throw new ExpectedError('Invalid prop "codeChange": "before" and "after" are the same code.');
}

/** `props` hold the measurements themselves. `files` are their names, for messages. */
export function buildStory(props: Props, files: FileNames, kit: LayoutKit): Story {
  const { film, entry, gpuName } = props;
  const names: AuthorNames = {
    workload: toScreenText(props.workloadName),
    versus: toScreenText(props.versusName),
    code: toScreenText(props.code),
    channel: toScreenText(props.channel),
  };
  function diagnosed(run: Run, name: string) {
    if (!run.device.name)
      kit.warnings.add(`${name} names no GPU. Give one with --gpu-name or the "gpuName" prop.`);
    return analyzeRun(run);
  }
  function ofOne(analysis: Analysis) {
    const run = buildRunStory(analysis, names, kit);
    const profile = buildRunProfile(run, kit);
    return { run, profile, cause: buildCauseStory(profile) };
  }
  const causeIn = (sides: [slow: Analysis, fast: Analysis]) =>
    buildCuredCauseStory(sides, (it) => ofOne(it).profile);

  if (props.series?.length) {
    const members = props.series.flatMap((document, at) => {
      const name = files.series?.[at] ?? `Item ${at + 1} of the "series" prop`;
      // A file that holds several runs gives them all, unless one is chosen. `chooseRun` refuses a trace.
      const runs =
        entry || isTrace(document)
          ? [chooseRun(document, name, props)]
          : (readRecordings(document, name, gpuName) as Run[]);
      return runs.map((run) => ({ analysis: diagnosed(run, name), name }));
    });
    const series = buildSeriesStory(members, names, kit);
    const fileOf = new Map(members.map(({ analysis, name }) => [analysis, name]));
    series.analyses = series.analyses.map(([name, it]) => [`${name} (${fileOf.get(it) ?? ''})`, it]);
    const one = members[0] && ofOne(members[0].analysis);
    const isWon = series.kind === 'ranking' && series.outcome === 'won';
    const isOfFirst = film === 'profile' || series.kind === 'curve';
    const cause = isOfFirst ? one?.cause : isWon ? causeIn(series.ends.sides) : undefined;
    return { film: film ?? 'series', series, ...one, cause };
  }

  const name = files.timings ?? TIMINGS_PROP;
  const step = props.versus ? undefined : readTraceStep(props.timings, name);
  if (step) {
    const named = { ...step, device: { name: gpuName, ...step.device } };
    const profile = buildTraceProfile(named, analyzeStep(step), names, kit);
    return { film: film ?? 'profile', profile, cause: buildCauseStory(profile) };
  }

  const first = diagnosed(chooseRun(props.timings, name, props), name);
  const one = ofOne(first);
  if (!props.versus) return { film: film ?? 'explainer', ...one, trials: buildTrialsStory(one.run, kit) };

  const versusName = files.versus ?? VERSUS_PROP;
  const second = diagnosed(chooseRun(props.versus, versusName, props), versusName);
  const pair = buildPairStory([first, second], compareRuns(first, second), names, kit);
  const change = buildChangeStory(pair, readAuthorsChange(props), kit);
  const gone = ['faster', 'seemsFaster'].includes(pair.wording.outcome)
    ? causeIn([first, second])
    : undefined;
  const cause = film === 'profile' ? one.cause : gone;
  return {
    film: film ?? 'comparison',
    ...one,
    cause,
    pair,
    change,
    trials: buildTrialsStory(pair.sides[0], kit),
  };
}
