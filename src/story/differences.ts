// Lists what differs between the two sides of a pair, such as the number of kernels or the peak memory.
// The act "changes" shows each difference as a card, and the post lists them.
import { type Difference, listDifferences } from '../analysis/differences';
import { formatNumber } from '../common/units';
import { type Tone, TONE_COLOR } from '../parts/captions';
import type { ChecklistItem } from '../parts/checklist';
import type { Words } from '../words';
import {
  createTimeFormatter,
  formatTinyPercent,
  formatWholeNumber,
  formatWholePercent,
} from '../words/figures';
import { mapBoth, type PairStory } from './pair';
import { isClearChange, type PairWording } from './pair-wording';

const MAX_CARDS = 4;

const OUTPUT_TONES = { same: 'right', close: 'right', differs: 'wrong', bitsDiffer: 'caution' } as const;

/** A card says "more" or "less" only if that is certain. Otherwise it gives just the name of the quantity. */
function chooseDifferenceKey({ kind, direction }: Difference, wording: PairWording) {
  // A count or a size has no noise, so it only needs both sides to do the same task.
  const isExact = kind === 'count' || kind === 'size';
  const isComparable = wording.task === 'same' && wording.outcome !== 'noRatio';
  return isClearChange(wording) || (isExact && isComparable) ? direction : 'name';
}

/** A card gets a tick or a cross only if its figure moved the same way as the call's time. */
function chooseTone(key: string, { tone }: PairWording): Tone {
  if (key === 'less' && tone === 'right') return 'right';
  return key === 'more' && tone === 'wrong' ? 'wrong' : 'neutral';
}

function formatDifferenceAmount(amount: number, { kind, values }: Difference, words: Words): string {
  switch (kind) {
    case 'time':
      return createTimeFormatter(values, words)(amount);
    case 'share':
      return formatWholePercent(amount);
    case 'size':
      return `${formatNumber(amount, words.notation)}\u00a0${words.labels.mebibytes}`;
    case 'count':
      return formatWholeNumber(amount, words);
  }
}

function buildDifferenceCard(difference: Difference, pair: PairStory, words: Words): ChecklistItem {
  const { sides, wording, say } = pair;
  const key = chooseDifferenceKey(difference, wording);
  const tone = chooseTone(key, wording);
  return {
    tone,
    text: say((it) => it.comparison.changes[difference.topic][key]),
    readings: mapBoth(difference.values, (amount, index) => ({
      name: sides[index].heading[0] ?? '',
      shown: formatDifferenceAmount(amount, difference, words),
      amount,
      outOf: difference.kind === 'share' ? 1 : undefined,
      color: index === 0 ? sides[0].color : TONE_COLOR[tone],
    })),
  };
}

/** Builds the card that says whether both sides give the same output, if that is known. */
function buildOutputCard(
  { comparison, sides, wording, say }: PairStory,
  words: Words,
): ChecklistItem | undefined {
  const { likeness, paired } = comparison;
  if (likeness.output === 'unknown' || wording.task === 'unlike' || wording.task === 'unpaired')
    return undefined;
  const isSame = likeness.output === 'same';
  // A pair compares the values. Runs that were recorded apart have only checksums, which match exactly or not at all.
  const checksumError = isSame ? 0 : undefined;
  const error = paired ? sides[0].run.pair?.outputs?.relative : checksumError;
  const sameKey = error ? 'close' : 'same';
  const differentKey = paired ? 'differs' : 'bitsDiffer';
  const key = isSame ? sameKey : differentKey;
  const tone = OUTPUT_TONES[key];
  const text = say((it) => it.comparison.changes.output[key]);
  if (error === undefined) return { tone, text, readings: [] };
  const reading = {
    name: words.evidence.outputGap,
    shown: formatTinyPercent(error, words),
    color: TONE_COLOR[tone],
  };
  return { tone, text, readings: [reading] };
}

function listDifferenceCards(pair: PairStory, words: Words) {
  return listDifferences(...pair.sides, pair.comparison).map((difference) => ({
    card: buildDifferenceCard(difference, pair, words),
    isTelling: difference.isTelling,
  }));
}

/** Whether the act "changes" has anything to add. The act "after" already gives one difference as the reason. */
export function hasSeveralDifferences(pair: PairStory, words: Words): boolean {
  const cards = listDifferenceCards(pair, words);
  return cards.filter(({ card, isTelling }) => isTelling && card.tone !== 'neutral').length > 1;
}

/** Lists the differences, and then whether the output stayed the same. If there are too many, the telling ones stay. */
export function listDifferenceClaims(pair: PairStory, words: Words): ChecklistItem[] {
  const differences = listDifferenceCards(pair, words);
  const outputCard = buildOutputCard(pair, words);
  const chosen = differences
    .toSorted((first, second) => Number(second.isTelling) - Number(first.isTelling))
    .slice(0, outputCard ? MAX_CARDS - 1 : MAX_CARDS);
  const cards = differences.filter((it) => chosen.includes(it)).map((it) => it.card);
  return outputCard ? [...cards, outputCard] : cards;
}
