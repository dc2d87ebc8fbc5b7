import { distinct } from '../common/collections';
import { mapDefined } from '../common/map-defined';
import { toScreenText } from '../common/screen-text';
import type { TimeUnit } from '../common/units';
import type { Analysis } from '../analysis/run-analysis';
import { type Comparison, isCloseCall } from '../analysis/comparison';
import { findOutputMismatch } from '../analysis/trials';
import type { Clock } from '../recording/run';
import { TONE_COLOR } from '../parts/captions';
import type { ColorName } from '../parts/colors';
import { type Credits, SEPARATOR, shortenGpuName } from '../parts/footer';
import type { LayoutKit } from '../parts/layout-kit';
import { type Reading, createTimeReader } from '../parts/readings';
import type { Words } from '../words';
import {
  formatSpeedChange,
  formatSpeedupInterval,
  describeOutputMismatch,
  formatWholePercent,
  chooseSharedUnit,
} from '../words/figures';
import { type Figures, type TextFormatter, fillValue } from '../words/placeholders';
import { type BeforeAndAfter, type PairWording, choosePairWording } from './pair-wording';
import { listDistinctNames, type RunStory, buildRunStory } from './run';
import type { AuthorNames } from './story';

/** One of the two measurements, as the explainer would tell it. */
export interface PairSide extends RunStory {
  /** The clock on which the two are compared. */
  clock: Clock;
  /** "Before", "after" or its GPU, followed by whatever else tells this side from the other. */
  heading: string[];
  color: ColorName;
}

/** Two measurements, ready to be told in one language. Acts, cover, subtitles and post all read from it. */
export interface PairStory {
  sides: BeforeAndAfter<PairSide>;
  comparison: Comparison;
  wording: PairWording;
  figures: Figures;
  say: TextFormatter;
  unit: TimeUnit;
  credits: Credits;
}

export const NEEDS_PAIR = 'two measurements: give the second with --versus or the "versus" prop';

const differ = ([a, b]: BeforeAndAfter<unknown>) => a !== b;

export const mapBoth = <From, To>(
  [before, after]: BeforeAndAfter<From>,
  convert: (it: From, at: 0 | 1) => To,
): BeforeAndAfter<To> => [convert(before, 0), convert(after, 1)];

export function buildPairSide(
  run: RunStory,
  clock: Clock,
  heading: string[],
  color: ColorName,
  { labels }: Words,
): PairSide {
  // The explainer calls the time of the events "work". Beside another run, that name is for the GPU's busy time.
  const names =
    run.wording.events === 'work' ? [fillValue(labels.byEvents, run.show(clock.median))] : run.gpuNames;
  // These labels quote the run's own clock, and would contradict a heading that quotes another.
  return { ...run, clock, heading, color, gpuNames: clock === run.clock ? names : [] };
}

/** The two times under their headings. */
export const listSideReadings = (sides: BeforeAndAfter<PairSide>): BeforeAndAfter<Reading> =>
  mapBoth(sides, ({ heading, clock, color, show }) =>
    createTimeReader(show)(heading.join(SEPARATOR), clock.median, color),
  );

/** The GPUs' short names, unless those would make two different GPUs look alike. */
function gpuNamesOf(names: BeforeAndAfter<string | undefined>): BeforeAndAfter<string | undefined> {
  const short = mapBoth(names, (name) => name && shortenGpuName(name));
  return differ(names) && !differ(short) ? names : short;
}

/** "ResNet-50, CUDA graph" after "ResNet-50" is "CUDA graph". */
function addedTo(first: string, second: string): string {
  const added = second.startsWith(first) && /^[,;:] *(.+)/.exec(second.slice(first.length))?.[1];
  return added || second;
}

/** The placeholders {was} and {now}: each side's launches, idle share or work, whichever explains the change. */
function reasonFigures(sides: BeforeAndAfter<PairSide>, { reason }: PairWording): Figures {
  const [was, now] = mapBoth(sides, ({ breakdown, call, count, show }) => {
    const { busyMs = 0, idleShare = 0 } = breakdown ?? {};
    return (
      reason &&
      { launches: count(call.launches), idle: formatWholePercent(idleShare), work: show(busyMs) }[reason]
    );
  });
  return { was, now };
}

/** What casts doubt on the ratio itself, the gravest first. */
function doubtsOf({ doubts }: Comparison, { task }: PairWording, { caveats }: Words): string[] {
  return [...doubts, ...(task === 'same' ? [] : [task])].map((key) => caveats[key]);
}

/** A caveat of any measurement holds for the whole picture. */
export const mergeCredits = (all: Credits[], names: string[]): Credits => ({
  channel: all[0]?.channel ?? '',
  names: names.filter(Boolean),
  caveats: distinct(all.flatMap((it) => it.caveats)),
  minorCaveats: distinct(all.flatMap((it) => it.minorCaveats)),
});

export function buildPairStory(
  analyses: BeforeAndAfter<Analysis>,
  comparison: Comparison,
  names: AuthorNames,
  kit: LayoutKit,
): PairStory {
  const { words } = kit;
  const clocks = mapBoth(analyses, ({ run }) => run[comparison.clock]);
  const medians = clocks.map(({ median }) => median);
  const unit = chooseSharedUnit(Math.min(...medians), Math.max(...medians));
  const [first = '', second = ''] = listDistinctNames(analyses.map(({ run }) => run));
  const sharedName = names.workload || first;
  // `workloadName` renames both sides. The second keeps the suffix that tells it apart, or a name given when measuring.
  const added = addedTo(first, second);
  const isOfFunction = second !== toScreenText(analyses[1].run.workload.name);
  const recorded =
    added !== second ? `${sharedName}, ${added}` : names.workload && isOfFunction ? '' : second;
  const ownName = names.versus || (first === second ? '' : recorded);
  const hasOwnName = Boolean(ownName);
  const calls = mapBoth(analyses, (analysis, at) =>
    buildRunStory(analysis, { ...names, workload: at === 1 && hasOwnName ? ownName : sharedName }, kit, unit),
  );
  const story = choosePairWording(comparison);

  const gpus = gpuNamesOf(mapBoth(calls, (it) => it.gpu));
  const called = [calls[0].workload, addedTo(calls[0].workload, calls[1].workload)];
  const sides = mapBoth(calls, (call, at): PairSide => {
    const [gpu, age] = [
      differ(gpus) ? gpus[at] : undefined,
      at === 0 ? words.readings.before : words.readings.after,
    ];
    const parts = [story.isOfTwoGpus ? undefined : age, gpu, hasOwnName && called[at]].filter(Boolean);
    return buildPairSide(
      call,
      clocks[at],
      parts.map(String),
      at === 0 ? 'faint' : TONE_COLOR[story.tone],
      words,
    );
  });

  const [before, after] = sides;
  const doubts = doubtsOf(comparison, story, words);
  const cards = distinct(sides.flatMap(({ gpu }) => (gpu ? shortenGpuName(gpu) : [])));
  const credits = mergeCredits(
    sides.map((it) => (isCloseCall(comparison) ? it.fullCredits : it.credits)),
    [cards.join(' / '), before.workload],
  );
  const { speedup, interval, paired } = comparison;
  const range = paired && interval ? formatSpeedupInterval(interval, words) : undefined;
  const figures = {
    before: before.show(before.clock.median),
    after: after.show(after.clock.median),
    change: mapDefined(speedup, (it) => formatSpeedChange(it, words)),
    interval: range && `${range}×`,
    speedup: range && fillValue(words.labels[(speedup ?? 1) < 1 ? 'slowdownIs' : 'speedupIs'], range),
    caveat: doubts[0],
    mismatch: describeOutputMismatch(
      paired ? findOutputMismatch(before.run.pair?.outputs) : undefined,
      words,
    ),
    ...reasonFigures(sides, story),
    gpu: gpus[0],
    versusGpu: gpus[1],
    workload: before.workload,
    versusName: after.workload,
  };
  return {
    sides,
    comparison,
    wording: story,
    figures,
    say: kit.sayWith(figures),
    unit,
    credits: { ...credits, caveats: distinct(doubts, credits.caveats) },
  };
}
