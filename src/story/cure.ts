// The story of the first cure that the diagnosis offers: its lines of Python, and what is known about its gain.
import { buildSampleDiff, type Cure } from '../analysis/cures';
import { buildTunedSample } from '../analysis/cures/tuned-samples';
import { findStake, type Stake } from '../analysis/outlook';
import { toScreenText } from '../common/screen-text';
import { canShowWholeDiff, countChangedLines, type DiffLine } from '../parts/code/diff';
import type { LayoutKit } from '../parts/layout-kit';
import { createTimeReader, type Reading } from '../parts/readings';
import type { Words } from '../words';
import { formatCounted, formatSpeedChange, formatWholePercent } from '../words/figures';
import { type Figures, fillComment, type TextFormatter } from '../words/placeholders';
import { chooseCureKey, type CureKey } from './cure-key';
import type { ProfileStory } from './profile';

export interface CureStory {
  /** The key of the cure's texts. It is absent if the lines are the author's own change, and not an example. */
  key?: CureKey;
  lines: DiffLine[];
  /** Whether --tune measured several cures together, so that the first one's tip would claim their whole gain. */
  isCombined: boolean;
  /** The key of the text that says what is known about the gain. */
  gain: keyof Words['profile']['cure']['gains'];
  /** The time now and, if it was measured or can be estimated, the time after the cure. */
  readings: Reading[];
  say: TextFormatter;
}

/** Returns a cure's Python as a diff, with comments in the film's language. A measured cure shows what --tune ran. */
export function buildCureDiff(cure: Cure, words: Words): DiffLine[] {
  const { measured } = cure;
  const tunedLines = measured ? buildTunedSample(measured.cures, measured.checked === 'steps') : [];
  const diff = tunedLines.length > 0 ? tunedLines.map((line) => `+${line}`) : buildSampleDiff(cure);
  return diff.map((line) => ({
    sign: line[0] as DiffLine['sign'],
    text: fillComment(line.slice(1), words.profile.cure.comments),
  }));
}

/**
 * An example is not the user's code, so it must not tell them to delete a line. It shows the slow way and then the
 * fast way, each under a comment. If that is too long, the slow lines become comments among the fast ones.
 */
function buildExample(cure: Cure, words: Words): DiffLine[] {
  const diff = buildCureDiff(cure, words);
  const texts = words.profile.cure.example;
  const comment = (text: string): DiffLine => ({ sign: ' ', text: `# ${text}` });
  if (!diff.some(({ sign }) => sign === '-')) return diff;
  const bothWays = [
    comment(texts.slow),
    ...diff.filter(({ sign }) => sign !== '+').map(({ text }): DiffLine => ({ sign: '-', text })),
    comment(texts.fast),
    ...diff.filter(({ sign }) => sign !== '-'),
    ...(cure.variant === 'sequential' ? [comment(texts.stock)] : []),
  ];
  if (canShowWholeDiff(bothWays)) return bothWays;
  return diff.map(({ sign, text }) => ({ sign, text: sign === '-' ? text.replace(/^ */, '$&# ') : text }));
}

/** With its uploads, the stake is larger than the idle time that the film has shown. So its two parts are named. */
function splitStake({ share = 0, uploadShare }: Stake): Figures | undefined {
  const copyPercent = Math.round(100 * uploadShare);
  if (copyPercent === 0) return undefined;
  return { idle: `${Math.round(100 * share) - copyPercent}%`, copying: `${copyPercent}%` };
}

/**
 * Chooses the best evidence of the gain. In order, that is a time that --tune measured, the time without stalls
 * ('tail'), the best time that the cure could reach ('limit'), the time without the waste ('rest'), or only the
 * part of the call that can shrink ('stake').
 */
function describeGain(
  cure: Cure | undefined,
  stake: Stake,
  profile: ProfileStory,
  words: Words,
): Pick<CureStory, 'gain' | 'readings'> {
  const { diagnosis, breakdown, slowTail, formatTime } = profile;
  const { mostGain, restMs, measured } = cure ?? {};
  const { totalMs } = breakdown;
  const labels = words.readings;
  const readTime = createTimeReader(formatTime);
  const readEstimate = createTimeReader((ms) => `≈\u00a0${formatTime(ms)}`);
  const stalls = stake.isStalls ? slowTail : undefined;
  // The usual run of a call that mostly idles is slow too, so it is only called the median.
  const usual = diagnosis.idles === 'mostly' ? labels.median : labels.withoutStalls;
  const now = stalls ? readTime(labels.mean, stalls.meanMs, 'faint') : readTime(labels.now, totalMs, 'faint');

  if (measured)
    return {
      gain: 'measured',
      readings: [now, readTime(toScreenText(measured.name), measured.afterMs, 'event')],
    };
  if (stalls) return { gain: 'tail', readings: [now, readEstimate(usual, totalMs, 'event')] };
  if (mostGain && restMs)
    return { gain: 'limit', readings: [now, readEstimate(labels.atBest, restMs, 'event')] };
  if (restMs) return { gain: 'rest', readings: [now, readEstimate(labels.withoutIt, restMs, 'event')] };
  if (stake.share)
    return {
      gain: cure && splitStake(stake) ? 'idleAndCopies' : 'stake',
      readings: [{ ...readTime(labels.atStake, totalMs * stake.share, 'timer'), outOf: totalMs }],
    };
  return { gain: 'unknown', readings: [now] };
}

/** The usual sample for pinned memory also copies on a second stream, and this film's text says so. */
const chooseExampleKey = (cure: Cure): CureKey =>
  cure.code === 'pin-memory' && !cure.variant ? 'pinnedStream' : chooseCureKey(cure);

/** No estimate and no trial is of the author's change, so it is given only the part of the call that is at stake. */
export function buildCureStory(
  profile: ProfileStory,
  authorsDiff: DiffLine[] | undefined,
  { words, sayWith }: LayoutKit,
): CureStory | undefined {
  const { diagnosis, breakdown } = profile;
  const cure = authorsDiff ? undefined : diagnosis.cures[0];
  const lines = cure ? buildExample(cure, words) : authorsDiff;
  if (!lines) return undefined;
  const stake = findStake(diagnosis, breakdown.totalMs);
  const { mostGain, restMs, measured } = cure ?? {};
  const speedup = measured?.speedup ?? mostGain;
  return {
    ...describeGain(cure, stake, profile, words),
    key: cure && chooseExampleKey(cure),
    lines,
    isCombined: (measured?.cures.length ?? 0) > 1,
    say: sayWith({
      ...profile.figures,
      ...(cure && splitStake(stake)),
      change: speedup ? formatSpeedChange(speedup, words) : undefined,
      after: restMs ? profile.formatTime(restMs) : undefined,
      share: stake.share ? formatWholePercent(stake.share) : undefined,
      cure: measured && toScreenText(measured.name),
      lines: formatCounted(countChangedLines(lines), 'lines', words),
    }),
  };
}
