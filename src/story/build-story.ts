// Builds the story: the figures and wording of a video, with no layout yet (see story.ts).
// The recordings decide which parts the story has.
import { compareRuns } from '../analysis/comparison';
import type { Analysis } from '../analysis/run-analysis';
import { analyzeStep } from '../analysis/step-analysis';
import type { DiffLine } from '../parts/code/diff';
import type { LayoutKit } from '../parts/layout-kit';
import { type FileNames, TIMINGS_PROP, VERSUS_PROP } from '../props/inline-files';
import type { Props } from '../props/props';
import { readTraceStep } from '../recording/trace/saved-step';
import { analyzeChosenRun, analyzeSeriesFiles, type NamedAnalysis } from './analyze-files';
import { buildSeriesStory } from './build-series-story';
import { buildCauseStory, buildCuredCauseStory } from './cause';
import { buildChangeStory, diffCodeChange } from './change';
import { buildCureStory } from './cure';
import { buildLineStory } from './line';
import { type AuthorNames, readAuthorNames } from './names';
import { buildPairStory } from './pair';
import { type BeforeAndAfter, isGain } from './pair-wording';
import { buildRunProfile, buildTraceProfile } from './profile';
import { buildRunStory } from './run';
import { buildSharesStory } from './shares';
import type { Story } from './story';
import { buildTrialsStory } from './trials';

type MainParts = Omit<Story, 'getShares' | 'getLine' | 'getCure'>;

/** Builds the parts of a story that need only one measurement. */
function buildRunParts(analysis: Analysis, names: AuthorNames, kit: LayoutKit) {
  const run = buildRunStory(analysis, names, kit);
  const profile = buildRunProfile(run, kit);
  return { run, profile, cause: buildCauseStory(profile) };
}

function findCuredCause(analyses: BeforeAndAfter<Analysis>, names: AuthorNames, kit: LayoutKit) {
  return buildCuredCauseStory(analyses, (analysis) => buildRunParts(analysis, names, kit).profile);
}

function buildStoryForPair(
  analyses: BeforeAndAfter<Analysis>,
  props: Props,
  authorsDiff: DiffLine[] | undefined,
  names: AuthorNames,
  kit: LayoutKit,
): MainParts {
  const { film = 'comparison' } = props;
  const first = buildRunParts(analyses[0], names, kit);
  const pair = buildPairStory(analyses, compareRuns(...analyses), names, kit);
  const change = buildChangeStory(pair, authorsDiff, kit);
  const curedCause = isGain(pair.wording) ? findCuredCause(analyses, names, kit) : undefined;
  return {
    ...first,
    film,
    cause: film === 'profile' ? first.cause : curedCause,
    pair,
    change,
    trials: buildTrialsStory(pair.sides[0], kit),
  };
}

function buildStoryForSeries(
  members: NamedAnalysis[],
  props: Props,
  authorsDiff: DiffLine[] | undefined,
  names: AuthorNames,
  kit: LayoutKit,
): MainParts {
  const { film = 'series' } = props;
  const series = buildSeriesStory(members, names, kit);
  const first = members[0] && buildRunParts(members[0].analysis, names, kit);
  if (film === 'profile' || series.kind === 'curve') return { ...first, film, series };
  // A ranking explains only what its winner has cured.
  const hasWinner = series.outcome === 'won';
  const cause = hasWinner ? findCuredCause(series.ends.sides, names, kit) : undefined;
  const change = hasWinner || authorsDiff ? buildChangeStory(series.endsPair, authorsDiff, kit) : undefined;
  return { ...first, film, series, cause, change };
}

function buildStoryForRecordings(
  props: Props,
  authorsDiff: DiffLine[] | undefined,
  files: FileNames,
  kit: LayoutKit,
): MainParts {
  const names = readAuthorNames(props);
  if (props.series?.length)
    return buildStoryForSeries(
      analyzeSeriesFiles(props, files, kit.warnings),
      props,
      authorsDiff,
      names,
      kit,
    );

  const fileName = files.timings ?? TIMINGS_PROP;
  const step = props.versus ? undefined : readTraceStep(props.timings, fileName);
  if (step) {
    const stepWithGpu = { ...step, device: { name: props.gpuName, ...step.device } };
    const profile = buildTraceProfile(stepWithGpu, analyzeStep(step), names, kit);
    return { film: props.film ?? 'profile', profile, cause: buildCauseStory(profile) };
  }

  const analysis = analyzeChosenRun(props.timings, fileName, props, kit.warnings);
  if (props.versus) {
    const versus = analyzeChosenRun(props.versus, files.versus ?? VERSUS_PROP, props, kit.warnings);
    return buildStoryForPair([analysis, versus], props, authorsDiff, names, kit);
  }
  const parts = buildRunParts(analysis, names, kit);
  return { ...parts, film: props.film ?? 'explainer', trials: buildTrialsStory(parts.run, kit) };
}

/** A text counts as used once it is read, so a part that most films do not tell is built when it is first asked for. */
function buildOnDemand<Part>(build: () => Part): () => Part {
  let built: { part: Part } | undefined;
  return () => (built ??= { part: build() }).part;
}

/** `props` hold the recordings themselves. `files` are the names that messages use for them. */
export function buildStory(props: Props, files: FileNames, kit: LayoutKit): Story {
  const authorsDiff = diffCodeChange(props.codeChange);
  const parts = buildStoryForRecordings(props, authorsDiff, files, kit);
  const { profile } = parts;
  return {
    ...parts,
    getShares: buildOnDemand(() => profile && buildSharesStory(profile, kit)),
    getLine: buildOnDemand(() => profile && buildLineStory(profile, kit)),
    getCure: buildOnDemand(() => profile && buildCureStory(profile, authorsDiff, kit)),
  };
}
