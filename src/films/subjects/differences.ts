import { formatNumber } from '../../common/units';
import { type Tone, TONE_COLOR } from '../../parts/captions';
import type { Claim } from '../../parts/cards';
import type { Words } from '../../words';
import { countOf, percentOf, percentOfTiny, timesLike } from '../../words/figures';
import { both, type PairSubject, type Side } from './pair';
import { isChange, type Story } from './pair-story';

type Topic = Exclude<keyof Words['comparison']['changes'], 'title' | 'neutralTitle' | 'output'>;

interface Measure {
  /** Nothing where the side's file does not show it. */
  of: (side: Side) => number | undefined;
  write: (value: number, both: number[], words: Words) => string;
  /** A smaller difference counts as no change. Without it, the limit is 5% of the greater value. */
  least?: number;
  /** The amount that fills a bar, where that is not the greater of the two. */
  outOf?: number;
  /** A time is judged only if the comparison is beyond noise. A count is exact, but is shown only if large. */
  kind: 'time' | 'size' | 'count';
}

const asTime: Measure['write'] = (ms, both, words) => timesLike(both, words)(ms);
const asCount: Measure['write'] = (value, _, words) => countOf(value, words);

/** On a shared GPU, a kernel's time holds the other process's turns too. */
const ownGpu = ({ facts }: Side) => (facts.found('shared-gpu') ? undefined : facts);

/** In the order of the cards. The last two need only the clocks, and fill in when the others are too few. */
const MEASURES: Record<Topic, Measure> = {
  launches: { of: ({ facts, call }) => facts.run.timeline && call.launches, write: asCount, kind: 'count' },
  idle: { of: (side) => ownGpu(side)?.idleShare, write: percentOf, kind: 'time', least: 0.05, outOf: 1 },
  work: { of: (side) => ownGpu(side)?.busy, write: asTime, kind: 'time' },
  memory: {
    // A CUDA graph allocates nothing in the call, and holds its memory all the same.
    of: ({ facts }) => facts.run.memory?.callMiB || undefined,
    write: (mib, _, { notation, labels }) => `${formatNumber(mib, notation)}\u00a0${labels.mebibytes}`,
    kind: 'size',
  },
  kernels: { of: ({ facts }) => facts.kernels, write: asCount, kind: 'count' },
  cpu: { of: ({ facts }) => facts.submit, write: asTime, kind: 'time' },
  tail: { of: ({ clock }) => clock.p95, write: asTime, kind: 'time' },
};

const CARDS = 4;
/** A few launches or kernels more or fewer tell nothing. */
const TELLING_COUNT = 5;

/** A card gets a tick or a cross only if its figure moved the same way as the call's time. */
function toneOf(variant: string, { tone }: Story): Tone {
  if (variant === 'less' && tone === 'right') return 'right';
  return variant === 'more' && tone === 'wrong' ? 'wrong' : 'neutral';
}

function claimOf(topic: Topic, { sides, story, say }: PairSubject, words: Words) {
  const { of, write, least, outOf, kind } = MEASURES[topic];
  const [was, now] = both(sides, of);
  if (was === undefined || now === undefined || Math.max(was, now) < (least ?? 0)) return [];
  if (kind === 'count' && Math.max(was, now) < TELLING_COUNT) return [];
  const gap = Math.abs(now - was);
  const isLarge = gap > (least ?? (kind === 'count' ? 0 : 0.05 * Math.max(was, now)));
  const direction = story.reason === topic || isLarge ? (now < was ? 'less' : 'more') : 'same';
  // Times that may be noise, or of another task, are shown and not judged.
  const isJudged =
    isChange(story) || (kind !== 'time' && story.task === 'same' && story.outcome !== 'noRatio');
  const variant = isJudged ? direction : 'name';
  const tone = toneOf(variant, story);
  const claim: Claim = {
    tone,
    text: say((it) => it.comparison.changes[topic][variant]),
    readings: both(sides, (side, at) => {
      const amount = at === 0 ? was : now;
      const color = at === 0 ? side.color : TONE_COLOR[tone];
      return { name: side.role, shown: write(amount, [was, now], words), amount, outOf, color };
    }),
  };
  const isFiller = topic === 'cpu' || topic === 'tail' || (kind === 'count' && gap < TELLING_COUNT);
  return [{ claim, isTelling: topic === 'work' || (direction !== 'same' && !isFiller) }];
}

function outputClaims(
  { comparison: { likeness, paired }, sides, story, say }: PairSubject,
  words: Words,
): Claim[] {
  if (likeness.output === 'unknown' || story.task === 'unlike' || story.task === 'unpaired') return [];
  const gap = paired
    ? sides[0].facts.run.pair?.outputs?.relative
    : likeness.output === 'same'
      ? 0
      : undefined;
  const variant = likeness.output === 'same' ? (gap ? 'close' : 'same') : paired ? 'differs' : 'bitsDiffer';
  const tone = ({ same: 'right', close: 'right', differs: 'wrong', bitsDiffer: 'caution' } as const)[variant];
  return [
    {
      tone,
      text: say((it) => it.comparison.changes.output[variant]),
      readings:
        gap === undefined
          ? []
          : [{ name: words.evidence.outputGap, shown: percentOfTiny(gap, words), color: TONE_COLOR[tone] }],
    },
  ];
}

const measuredClaims = (subject: PairSubject, words: Words) =>
  (Object.keys(MEASURES) as Topic[]).flatMap((topic) => claimOf(topic, subject, words));

/** Whether the cards would add anything. A single difference is the reason that the act "after" has given. */
export const hasMoreThanReason = (subject: PairSubject, words: Words): boolean =>
  measuredClaims(subject, words).filter(({ claim, isTelling }) => isTelling && claim.tone !== 'neutral')
    .length > 1;

/** What changed, as far as both files show it, and whether the answer stayed the same. */
export function claimsOf(subject: PairSubject, words: Words): Claim[] {
  const measured = measuredClaims(subject, words);
  const output = outputClaims(subject, words);
  const chosen = measured
    .toSorted((a, b) => Number(b.isTelling) - Number(a.isTelling))
    .slice(0, CARDS - output.length);
  return [...measured.filter((it) => chosen.includes(it)).map(({ claim }) => claim), ...output];
}
