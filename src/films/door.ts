// Props come in here. Each document is read and diagnosed once, and only subjects go further.
import { ExpectedError } from '../common/errors';
import { screenText } from '../common/screen-text';
import { type Analysis, analyze } from '../measurement/analysis/analyze';
import { compare, isStrayHalf } from '../measurement/analysis/comparison';
import { hasTime, seriesOf } from '../measurement/analysis/series';
import { analyzeStep } from '../measurement/analysis/step-analysis';
import { isTrace } from '../measurement/formats/profiler-trace';
import { chooseRun, readRecordings } from '../measurement/formats/read';
import { stepIn } from '../measurement/formats/saved-step';
import type { Run } from '../measurement/run';
import { changedLinesIn, diffOf } from '../parts/code/diff';
import { codeLinesOf } from '../parts/code/listing';
import type { Kit } from '../parts/kit';
import { type FileNames, TIMINGS_PROP, VERSUS_PROP } from './inline-files';
import type { Props } from './props';
import { causeBetween, causeOf } from './subjects/cause';
import { changeSubjectOf } from './subjects/change';
import { curveSubjectOf } from './subjects/curve';
import { pairSubjectOf } from './subjects/pair';
import { profileOfRun, profileOfStep } from './subjects/profile';
import { rankingSubjectOf } from './subjects/ranking';
import { runSubjectOf } from './subjects/run';
import type { Names, Subjects } from './subjects/subjects';
import { trialsSubjectOf } from './subjects/trials';

const MOST_RANKED = 6;
export const MOST_POINTS = 64;

const ONE_SWEEP = 'Measure all the sizes with one `measure --size`.';
const listOf = (files: { name: string }[]) => files.map(({ name }) => name).join(', ');

/** `name` is what messages call each measurement. */
function seriesSubjectOf(given: { analysis: Analysis; name: string }[], names: Names, kit: Kit) {
  const { length } = given;
  if (length < 2 || length > MOST_POINTS)
    throw new ExpectedError(
      `A series needs from 2 to ${MOST_POINTS} measurements, and this one has ${length}.`,
    );
  const faulty = given.find(({ analysis }) => !hasTime(analysis));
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
        `The curve shows the latest sweep, and leaves out what is a copy or was recorded apart from it: ${listOf(leftOut)}. ${ONE_SWEEP}`,
      );
    }
    return curveSubjectOf(series, names, kit);
  }
  if (series.isOfSizes)
    kit.warnings.add(`These sizes were recorded apart, so they make no curve. ${ONE_SWEEP}`);
  const strays = given.filter(({ analysis }) => isStrayHalf(analysis.run, runs));
  if (strays.length > 0) {
    kit.warnings.add(
      `The second half of a pair can win only beside its own first half. Add that file for: ${listOf(strays)}.`,
    );
  }
  const ranked = analyses.filter((analysis) => series.members.some((it) => it.analysis === analysis));
  if (ranked.length <= MOST_RANKED) return rankingSubjectOf(series, ranked, names, kit);
  throw new ExpectedError(
    `A ranking shows up to ${MOST_RANKED} measurements, and this series has ${ranked.length}. ` +
      'A curve takes more, but needs one workload on one GPU, once at each size, all in one recording.',
  );
}

function authorsChange({ codeChange }: Props) {
  const [before, after] = [codeLinesOf(codeChange?.before ?? ''), codeLinesOf(codeChange?.after ?? '')];
  // Studio's form starts both as empty texts.
  if (before.length + after.length === 0) return undefined;
  const lines = diffOf(before, after);
  if (changedLinesIn(lines) > 0) return lines;
  throw new ExpectedError('Invalid prop "codeChange": "before" and "after" are the same code.');
}

/** `props` hold the measurements themselves. `files` are their names, for messages. */
export function subjectsOf(props: Props, files: FileNames, kit: Kit): Subjects {
  const { film, entry, gpuName } = props;
  const names: Names = {
    workload: screenText(props.workloadName),
    versus: screenText(props.versusName),
    code: screenText(props.code),
    channel: screenText(props.channel),
  };
  function diagnosed(run: Run, name: string) {
    if (!run.device.name)
      kit.warnings.add(`${name} names no GPU. Give one with --gpu-name or the "gpuName" prop.`);
    return analyze(run);
  }
  function ofOne(analysis: Analysis) {
    const run = runSubjectOf(analysis, names, kit);
    const profile = profileOfRun(run, kit);
    return { run, profile, cause: causeOf(profile) };
  }
  const causeIn = (sides: [slow: Analysis, fast: Analysis]) => causeBetween(sides, (it) => ofOne(it).profile);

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
    const series = seriesSubjectOf(members, names, kit);
    const fileOf = new Map(members.map(({ analysis, name }) => [analysis, name]));
    series.analyses = series.analyses.map(([name, it]) => [`${name} (${fileOf.get(it) ?? ''})`, it]);
    const one = members[0] && ofOne(members[0].analysis);
    const isWon = series.kind === 'ranking' && series.outcome === 'won';
    const isOfFirst = film === 'profile' || series.kind === 'curve';
    const cause = isOfFirst ? one?.cause : isWon ? causeIn(series.ends.sides) : undefined;
    return { film: film ?? 'series', series, ...one, cause };
  }

  const name = files.timings ?? TIMINGS_PROP;
  const step = props.versus ? undefined : stepIn(props.timings, name);
  if (step) {
    const named = { ...step, device: { name: gpuName, ...step.device } };
    const profile = profileOfStep(named, analyzeStep(step), names, kit);
    return { film: film ?? 'profile', profile, cause: causeOf(profile) };
  }

  const first = diagnosed(chooseRun(props.timings, name, props), name);
  const one = ofOne(first);
  if (!props.versus) return { film: film ?? 'explainer', ...one, trials: trialsSubjectOf(one.run, kit) };

  const versusName = files.versus ?? VERSUS_PROP;
  const second = diagnosed(chooseRun(props.versus, versusName, props), versusName);
  const pair = pairSubjectOf([first, second], compare(first, second), names, kit);
  const change = changeSubjectOf(pair, authorsChange(props), kit);
  const gone = ['faster', 'seemsFaster'].includes(pair.story.outcome) ? causeIn([first, second]) : undefined;
  const cause = film === 'profile' ? one.cause : gone;
  return {
    film: film ?? 'comparison',
    ...one,
    cause,
    pair,
    change,
    trials: trialsSubjectOf(pair.sides[0], kit),
  };
}
