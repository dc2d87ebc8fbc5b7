// The story of two measurements, before and after a change or on two GPUs. The comparison film tells it.
import { readClock } from '../analysis/speedup';
import { type Comparison, isCloseCall } from '../analysis/comparison';
import type { Analysis } from '../analysis/run-analysis';
import { findOutputMismatch } from '../analysis/trials';
import { distinct } from '../common/collections';
import { mapDefined } from '../common/map-defined';
import { toScreenText } from '../common/screen-text';
import type { TimeUnit } from '../common/units';
import { TONE_COLOR } from '../parts/captions';
import type { ColorName } from '../parts/colors';
import { type Credits, SEPARATOR, shortenGpuName } from '../parts/footer';
import type { LayoutKit } from '../parts/layout-kit';
import { createTimeReader, type Reading } from '../parts/readings';
import type { Clock, Run } from '../recording/run';
import type { Words } from '../words';
import {
  chooseSharedUnit,
  describeOutputMismatch,
  formatSpeedChange,
  formatSpeedupInterval,
  formatWholeNumber,
  formatWholePercent,
} from '../words/figures';
import { type Figures, fillValue, type TextFormatter } from '../words/placeholders';
import { type AuthorNames, listDistinctNames } from './names';
import { type BeforeAndAfter, choosePairWording, type PairWording } from './pair-wording';
import { buildRunStory, type RunStory } from './run';

/** One of the two measurements. */
export interface PairSide extends RunStory {
  /** The clock on which the two sides are compared. */
  clock: Clock;
  /** The parts of the heading: "before", "after" or the GPU, and then whatever else tells this side from the other. */
  heading: string[];
  color: ColorName;
}

export interface PairStory {
  sides: BeforeAndAfter<PairSide>;
  comparison: Comparison;
  wording: PairWording;
  /** The values that `say` puts into placeholders. */
  figures: Figures;
  say: TextFormatter;
  unit: TimeUnit;
  credits: Credits;
}

export const NEEDS_PAIR = 'two measurements: give the second with --versus or the "versus" prop';

const areDifferent = ([before, after]: BeforeAndAfter<unknown>) => before !== after;

/** Like `Array.map`, but the result is still known to have exactly two items. */
export function mapBoth<From, To>(
  [before, after]: BeforeAndAfter<From>,
  convert: (item: From, index: 0 | 1) => To,
): BeforeAndAfter<To> {
  return [convert(before, 0), convert(after, 1)];
}

export function buildPairSide(
  run: RunStory,
  clock: Clock,
  heading: string[],
  color: ColorName,
  { labels }: Words,
): PairSide {
  // The explainer may call the event time "work". In a comparison that word means only the GPU's busy time.
  const gpuLabels =
    run.wording.events === 'work'
      ? [fillValue(labels.byEvents, run.formatTime(clock.median))]
      : run.gpuLabels;
  // The labels give the time on the run's own clock, and would contradict a heading that uses another clock.
  return { ...run, clock, heading, color, gpuLabels: clock === run.clock ? gpuLabels : [] };
}

/** Returns the time of each side under its heading. */
export function listSideReadings(sides: BeforeAndAfter<PairSide>): BeforeAndAfter<Reading> {
  return mapBoth(sides, ({ heading, clock, color, formatTime }) =>
    createTimeReader(formatTime)(heading.join(SEPARATOR), clock.median, color),
  );
}

/** Joins the credits of several measurements. A caveat about any of them holds for the whole picture. */
export function mergeCredits(allCredits: Credits[], names: string[]): Credits {
  return {
    channel: allCredits[0]?.channel ?? '',
    names: names.filter(Boolean),
    caveats: distinct(allCredits.flatMap((it) => it.caveats)),
    minorCaveats: distinct(allCredits.flatMap((it) => it.minorCaveats)),
  };
}

/** Shortens the names of both GPUs, unless that would make two different GPUs look alike. */
function shortenGpuNames(names: BeforeAndAfter<string | undefined>): BeforeAndAfter<string | undefined> {
  const shortNames = mapBoth(names, (name) => name && shortenGpuName(name));
  return areDifferent(names) && !areDifferent(shortNames) ? names : shortNames;
}

/** Finds what the second name adds to the first: "ResNet-50, CUDA graph" adds "CUDA graph" to "ResNet-50". */
function findNameSuffix(first: string, second: string): string | undefined {
  return second.startsWith(first) ? /^[,;:] *(.+)/.exec(second.slice(first.length))?.[1] : undefined;
}

/** Names the workload of each side. The second name is empty if both sides go by the first. */
function nameWorkloads(runs: BeforeAndAfter<Run>, names: AuthorNames): BeforeAndAfter<string> {
  const [first = '', second = ''] = listDistinctNames(runs);
  const sharedName = names.workload || first;
  if (names.versus || first === second) return [sharedName, names.versus];
  // The `workloadName` prop renames both sides, and the second keeps the suffix that tells it apart.
  const suffix = findNameSuffix(first, second);
  if (suffix) return [sharedName, `${sharedName}, ${suffix}`];
  // That prop also replaces a function's name, but not a name that the user gave when measuring.
  const isFunctionName = second !== toScreenText(runs[1].workload.name);
  return [sharedName, names.workload && isFunctionName ? '' : second];
}

/** Formats the figure that explains the change, for the placeholders {was} and {now}. */
function formatReasonFigure(
  { breakdown, call, formatTime }: PairSide,
  { reason }: PairWording,
  words: Words,
): string | undefined {
  if (reason === 'launches') return formatWholeNumber(call.launches, words);
  if (reason === 'idle') return formatWholePercent(breakdown?.idleShare ?? 0);
  return reason && formatTime(breakdown?.busyMs ?? 0);
}

/** Lists the caveats that cast doubt on the speed-up itself, the gravest first. */
function listSpeedupCaveats({ doubts }: Comparison, { task }: PairWording, words: Words): string[] {
  const keys = task === 'same' ? doubts : [...doubts, task];
  return keys.map((key) => words.caveats[key]);
}

function formatPairFigures(
  [before, after]: BeforeAndAfter<PairSide>,
  { speedup, interval, paired }: Comparison,
  wording: PairWording,
  words: Words,
): Figures {
  const range = paired && interval ? formatSpeedupInterval(interval, words) : undefined;
  return {
    before: before.formatTime(before.clock.median),
    after: after.formatTime(after.clock.median),
    change: mapDefined(speedup, (it) => formatSpeedChange(it, words)),
    interval: range && `${range}×`,
    speedup: range && fillValue(words.labels[(speedup ?? 1) < 1 ? 'slowdownIs' : 'speedupIs'], range),
    mismatch: describeOutputMismatch(
      paired ? findOutputMismatch(before.run.pair?.outputs) : undefined,
      words,
    ),
    was: formatReasonFigure(before, wording, words),
    now: formatReasonFigure(after, wording, words),
    workload: before.workload,
    versusName: after.workload,
  };
}

export function buildPairStory(
  analyses: BeforeAndAfter<Analysis>,
  comparison: Comparison,
  names: AuthorNames,
  kit: LayoutKit,
): PairStory {
  const { words } = kit;
  const wording = choosePairWording(comparison);
  const runs = mapBoth(analyses, ({ run }) => run);
  const clocks = mapBoth(runs, (run) => readClock(run, comparison.clock));
  const medians = clocks.map(({ median }) => median);
  const unit = chooseSharedUnit(Math.min(...medians), Math.max(...medians));
  const workloads = nameWorkloads(runs, names);
  const stories = mapBoth(analyses, (analysis, index) =>
    buildRunStory(analysis, { ...names, workload: workloads[index] || workloads[0] }, kit, unit),
  );

  const gpus = shortenGpuNames(mapBoth(stories, (it) => it.gpu));
  const [firstName, secondName] = mapBoth(stories, (it) => it.workload);
  const headingNames = workloads[1] ? [firstName, findNameSuffix(firstName, secondName) ?? secondName] : [];
  const sides = mapBoth(stories, (story, index) => {
    const order = words.readings[index === 0 ? 'before' : 'after'];
    const heading = [
      wording.isOfTwoGpus ? '' : order,
      areDifferent(gpus) ? (gpus[index] ?? '') : '',
      headingNames[index] ?? '',
    ].filter(Boolean);
    return buildPairSide(
      story,
      clocks[index],
      heading,
      index === 0 ? 'faint' : TONE_COLOR[wording.tone],
      words,
    );
  });

  const speedupCaveats = listSpeedupCaveats(comparison, wording, words);
  const footerGpus = distinct(sides.flatMap(({ gpu }) => (gpu ? shortenGpuName(gpu) : [])));
  const credits = mergeCredits(
    sides.map((side) => (isCloseCall(comparison) ? side.fullCredits : side.credits)),
    [footerGpus.join(' / '), firstName],
  );
  const figures = {
    ...formatPairFigures(sides, comparison, wording, words),
    caveat: speedupCaveats[0],
    gpu: gpus[0],
    versusGpu: gpus[1],
  };
  return {
    sides,
    comparison,
    wording,
    figures,
    say: kit.sayWith(figures),
    unit,
    credits: { ...credits, caveats: distinct(speedupCaveats, credits.caveats) },
  };
}
