import { formatNumber } from '../common/units';
import { type Difference, listDifferences } from '../analysis/differences';
import { type Tone, TONE_COLOR } from '../parts/captions';
import type { ChecklistItem } from '../parts/checklist';
import type { Words } from '../words';
import { formatWholePercent, formatTinyPercent, createTimeFormatter } from '../words/figures';
import { mapBoth, type PairStory } from './pair';
import { isClearChange, type PairWording } from './pair-wording';

const CARDS = 4;

/** A card gets a tick or a cross only if its figure moved the same way as the call's time. */
function toneOf(variant: string, { tone }: PairWording): Tone {
  if (variant === 'less' && tone === 'right') return 'right';
  return variant === 'more' && tone === 'wrong' ? 'wrong' : 'neutral';
}

function claimOf(
  { topic, kind, values, direction }: Difference,
  { sides, wording: story, say }: PairStory,
  words: Words,
): ChecklistItem {
  // Times that may be noise, or of another task, are shown and not judged.
  const isExact = kind === 'count' || kind === 'size';
  const isJudged = isClearChange(story) || (isExact && story.task === 'same' && story.outcome !== 'noRatio');
  const variant = isJudged ? direction : 'name';
  const tone = toneOf(variant, story);
  const write = {
    time: createTimeFormatter(values, words),
    share: formatWholePercent,
    size: (mib: number) => `${formatNumber(mib, words.notation)}\u00a0${words.labels.mebibytes}`,
    count: sides[0].count,
  }[kind];
  return {
    tone,
    text: say((it) => it.comparison.changes[topic][variant]),
    readings: mapBoth(values, (amount, at) => {
      const color = at === 0 ? sides[at].color : TONE_COLOR[tone];
      return {
        name: sides[at].heading[0] ?? '',
        shown: write(amount),
        amount,
        outOf: kind === 'share' ? 1 : undefined,
        color,
      };
    }),
  };
}

function outputClaims(
  { comparison: { likeness, paired }, sides, wording: story, say }: PairStory,
  words: Words,
): ChecklistItem[] {
  if (likeness.output === 'unknown' || story.task === 'unlike' || story.task === 'unpaired') return [];
  const gap = paired ? sides[0].run.pair?.outputs?.relative : likeness.output === 'same' ? 0 : undefined;
  const variant = likeness.output === 'same' ? (gap ? 'close' : 'same') : paired ? 'differs' : 'bitsDiffer';
  const tone = ({ same: 'right', close: 'right', differs: 'wrong', bitsDiffer: 'caution' } as const)[variant];
  return [
    {
      tone,
      text: say((it) => it.comparison.changes.output[variant]),
      readings:
        gap === undefined
          ? []
          : [
              {
                name: words.evidence.outputGap,
                shown: formatTinyPercent(gap, words),
                color: TONE_COLOR[tone],
              },
            ],
    },
  ];
}

const measuredClaims = (pair: PairStory, words: Words) =>
  listDifferences(pair.sides[0], pair.sides[1], pair.comparison).map((it) => ({
    claim: claimOf(it, pair, words),
    isTelling: it.isTelling,
  }));

/** Whether the act "changes" has anything to add. The act "after" already tells one difference, as the reason. */
export const hasSeveralDifferences = (subject: PairStory, words: Words): boolean =>
  measuredClaims(subject, words).filter(({ claim, isTelling }) => isTelling && claim.tone !== 'neutral')
    .length > 1;

/** What changed, as far as both files show it, and whether the answer stayed the same. */
export function listDifferenceClaims(subject: PairStory, words: Words): ChecklistItem[] {
  const measured = measuredClaims(subject, words);
  const output = outputClaims(subject, words);
  const chosen = measured
    .toSorted((a, b) => Number(b.isTelling) - Number(a.isTelling))
    .slice(0, CARDS - output.length);
  return [...measured.filter((it) => chosen.includes(it)).map(({ claim }) => claim), ...output];
}
