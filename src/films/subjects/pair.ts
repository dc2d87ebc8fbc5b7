import { distinct } from '../../common/collections';
import { ifKnown } from '../../common/if-known';
import { screenText } from '../../common/screen-text';
import type { TimeUnit } from '../../common/units';
import type { Analysis } from '../../measurement/analysis/analyze';
import { type Comparison, isCloseCall } from '../../measurement/analysis/comparison';
import { mismatchOf } from '../../measurement/analysis/trials';
import type { Clock } from '../../measurement/run';
import { TONE_COLOR } from '../../parts/captions';
import type { ColorName } from '../../parts/colors';
import { type Credits, SEPARATOR, shortGpuName } from '../../parts/footer';
import type { Kit } from '../../parts/kit';
import { type Reading, timeReader } from '../../parts/readings';
import type { Words } from '../../words';
import { changeOf, intervalOf, mismatchBy, percentOf, unitOf } from '../../words/figures';
import { type Figures, type Say, withValue } from '../../words/say';
import { type Both, type PairStory, pairStoryOf } from './pair-story';
import { namesApart, type RunSubject, runSubjectOf } from './run';
import type { Names } from './subjects';

/** One of the two measurements, as the explainer would tell it. */
export interface Side extends RunSubject {
  /** The clock on which the two are compared. */
  clock: Clock;
  /** "Before", "after" or its GPU, followed by whatever else tells this side from the other. */
  heading: string[];
  color: ColorName;
}

/** Two measurements, ready to be told in one language. Acts, cover, subtitles and post all read from it. */
export interface PairSubject {
  sides: Both<Side>;
  comparison: Comparison;
  story: PairStory;
  figures: Figures;
  say: Say;
  unit: TimeUnit;
  credits: Credits;
}

export const NEEDS_PAIR = 'two measurements: give the second with --versus or the "versus" prop';

const differ = ([a, b]: Both<unknown>) => a !== b;

export const both = <From, To>(
  [before, after]: Both<From>,
  convert: (it: From, at: 0 | 1) => To,
): Both<To> => [convert(before, 0), convert(after, 1)];

export function sideOf(
  run: RunSubject,
  clock: Clock,
  heading: string[],
  color: ColorName,
  { labels }: Words,
): Side {
  // The explainer calls the time of the events "work". Beside another run, that name is for the GPU's busy time.
  const names =
    run.story.events === 'work' ? [withValue(labels.byEvents, run.show(clock.median))] : run.gpuNames;
  // These labels quote the run's own clock, and would contradict a heading that quotes another.
  return { ...run, clock, heading, color, gpuNames: clock === run.clock ? names : [] };
}

/** The two times under their headings. */
export const readingsOf = (sides: Both<Side>): Both<Reading> =>
  both(sides, ({ heading, clock, color, show }) =>
    timeReader(show)(heading.join(SEPARATOR), clock.median, color),
  );

/** The GPUs' short names, unless those would make two different GPUs look alike. */
function gpuNamesOf(names: Both<string | undefined>): Both<string | undefined> {
  const short = both(names, (name) => name && shortGpuName(name));
  return differ(names) && !differ(short) ? names : short;
}

/** "ResNet-50, CUDA graph" after "ResNet-50" is "CUDA graph". */
function addedTo(first: string, second: string): string {
  const added = second.startsWith(first) && /^[,;:] *(.+)/.exec(second.slice(first.length))?.[1];
  return added || second;
}

/** The placeholders {was} and {now}: each side's launches, idle share or work, whichever explains the change. */
function reasonFigures(sides: Both<Side>, { reason }: PairStory): Figures {
  const [was, now] = both(sides, ({ breakdown, call, count, show }) => {
    const { busyMs = 0, idleShare = 0 } = breakdown ?? {};
    return (
      reason && { launches: count(call.launches), idle: percentOf(idleShare), work: show(busyMs) }[reason]
    );
  });
  return { was, now };
}

/** What casts doubt on the ratio itself, the gravest first. */
function doubtsOf({ doubts }: Comparison, { task }: PairStory, { caveats }: Words): string[] {
  return [...doubts, ...(task === 'same' ? [] : [task])].map((key) => caveats[key]);
}

/** A caveat of any measurement holds for the whole picture. */
export const creditsOfAll = (all: Credits[], names: string[]): Credits => ({
  channel: all[0]?.channel ?? '',
  names: names.filter(Boolean),
  caveats: distinct(all.flatMap((it) => it.caveats)),
  minorCaveats: distinct(all.flatMap((it) => it.minorCaveats)),
});

export function pairSubjectOf(
  analyses: Both<Analysis>,
  comparison: Comparison,
  names: Names,
  kit: Kit,
): PairSubject {
  const { words } = kit;
  const clocks = both(analyses, ({ run }) => run[comparison.clock]);
  const medians = clocks.map(({ median }) => median);
  const unit = unitOf(Math.min(...medians), Math.max(...medians));
  const [first = '', second = ''] = namesApart(analyses.map(({ run }) => run));
  const sharedName = names.workload || first;
  // `workloadName` renames both sides. The second keeps the suffix that tells it apart, or a name given when measuring.
  const added = addedTo(first, second);
  const isOfFunction = second !== screenText(analyses[1].run.workload.name);
  const recorded =
    added !== second ? `${sharedName}, ${added}` : names.workload && isOfFunction ? '' : second;
  const ownName = names.versus || (first === second ? '' : recorded);
  const hasOwnName = Boolean(ownName);
  const calls = both(analyses, (analysis, at) =>
    runSubjectOf(analysis, { ...names, workload: at === 1 && hasOwnName ? ownName : sharedName }, kit, unit),
  );
  const story = pairStoryOf(comparison);

  const gpus = gpuNamesOf(both(calls, (it) => it.gpu));
  const called = [calls[0].workload, addedTo(calls[0].workload, calls[1].workload)];
  const sides = both(calls, (call, at): Side => {
    const [gpu, age] = [
      differ(gpus) ? gpus[at] : undefined,
      at === 0 ? words.readings.before : words.readings.after,
    ];
    const parts = [story.isOfTwoGpus ? undefined : age, gpu, hasOwnName && called[at]].filter(Boolean);
    return sideOf(call, clocks[at], parts.map(String), at === 0 ? 'faint' : TONE_COLOR[story.tone], words);
  });

  const [before, after] = sides;
  const doubts = doubtsOf(comparison, story, words);
  const cards = distinct(sides.flatMap(({ gpu }) => (gpu ? shortGpuName(gpu) : [])));
  const credits = creditsOfAll(
    sides.map((it) => (isCloseCall(comparison) ? it.fullCredits : it.credits)),
    [cards.join(' / '), before.workload],
  );
  const { speedup, interval, paired } = comparison;
  const range = paired && interval ? intervalOf(interval, words) : undefined;
  const figures = {
    before: before.show(before.clock.median),
    after: after.show(after.clock.median),
    change: ifKnown(speedup, (it) => changeOf(it, words)),
    interval: range && `${range}×`,
    speedup: range && withValue(words.labels[(speedup ?? 1) < 1 ? 'slowdownIs' : 'speedupIs'], range),
    caveat: doubts[0],
    mismatch: mismatchBy(paired ? mismatchOf(before.run.pair?.outputs) : undefined, words),
    ...reasonFigures(sides, story),
    gpu: gpus[0],
    versusGpu: gpus[1],
    workload: before.workload,
    versusName: after.workload,
  };
  return {
    sides,
    comparison,
    story,
    figures,
    say: kit.sayWith(figures),
    unit,
    credits: { ...credits, caveats: distinct(doubts, credits.caveats) },
  };
}
