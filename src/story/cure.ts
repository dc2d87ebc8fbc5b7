// The story of the first cure that the diagnosis offers: its lines of Python, and what is known about its gain.
import { buildSampleDiff, type Cure } from '../analysis/cures';
import { buildTunedSample } from '../analysis/cures/tuned-samples';
import { toScreenText } from '../common/screen-text';
import type { DiffLine } from '../parts/code/diff';
import type { LayoutKit } from '../parts/layout-kit';
import { createTimeReader, type Reading } from '../parts/readings';
import type { Words } from '../words';
import { formatSpeedChange, formatWholePercent } from '../words/figures';
import { fillComment, type TextFormatter } from '../words/placeholders';
import { chooseCureKey, type CureKey } from './cure-key';
import type { ProfileStory } from './profile';

export interface CureStory {
  key: CureKey;
  lines: DiffLine[];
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
 * Chooses the best evidence of the gain. In order, that is a time that --tune measured, the time without stalls
 * ('tail'), the best time that the cure could reach ('limit'), the time without the waste ('rest'), or only the
 * part of the call that can shrink ('stake').
 */
function describeGain(cure: Cure, profile: ProfileStory, words: Words): Pick<CureStory, 'gain' | 'readings'> {
  const { diagnosis, breakdown, slowTail, formatTime } = profile;
  const { mostGain, share, restMs, measured } = cure;
  const { totalMs } = breakdown;
  const labels = words.readings;
  const readTime = createTimeReader(formatTime);
  const readEstimate = createTimeReader((ms) => `≈\u00a0${formatTime(ms)}`);
  // A cure for occasional stalls lowers the mean and leaves the median as it is.
  const stalls = ['slow-tail', 'compiling'].includes(diagnosis.main?.code ?? '') ? slowTail : undefined;
  const now = stalls ? readTime(labels.mean, stalls.meanMs, 'faint') : readTime(labels.now, totalMs, 'faint');

  if (measured)
    return {
      gain: 'measured',
      readings: [now, readTime(toScreenText(measured.name), measured.afterMs, 'event')],
    };
  if (stalls) return { gain: 'tail', readings: [now, readEstimate(labels.withoutStalls, totalMs, 'event')] };
  if (mostGain && restMs)
    return { gain: 'limit', readings: [now, readEstimate(labels.atBest, restMs, 'event')] };
  if (restMs) return { gain: 'rest', readings: [now, readEstimate(labels.withoutIt, restMs, 'event')] };
  if (share)
    return {
      gain: 'stake',
      readings: [{ ...readTime(labels.atStake, totalMs * share, 'timer'), outOf: totalMs }],
    };
  return { gain: 'unknown', readings: [now] };
}

export function buildCureStory(profile: ProfileStory, { words, sayWith }: LayoutKit): CureStory | undefined {
  const [cure] = profile.diagnosis.cures;
  if (!cure) return undefined;
  const { mostGain, share, restMs, measured } = cure;
  const speedup = measured?.speedup ?? mostGain;
  return {
    ...describeGain(cure, profile, words),
    // The usual sample for pinned memory also copies on a second stream, and this film's text says so.
    key: cure.code === 'pin-memory' && !cure.variant ? 'pinnedStream' : chooseCureKey(cure),
    lines: buildCureDiff(cure, words),
    say: sayWith({
      ...profile.figures,
      change: speedup ? formatSpeedChange(speedup, words) : undefined,
      after: restMs ? profile.formatTime(restMs) : undefined,
      share: share ? formatWholePercent(share) : undefined,
      cure: measured && toScreenText(measured.name),
    }),
  };
}
