import { toScreenText } from '../common/screen-text';
import { type Cure, buildSampleDiff } from '../analysis/cures';
import { buildTunedSample } from '../analysis/cures/tuned-samples';
import type { DiffLine } from '../parts/code/diff';
import type { LayoutKit } from '../parts/layout-kit';
import { type Reading, createTimeReader } from '../parts/readings';
import type { Words } from '../words';
import { formatSpeedChange, formatWholePercent } from '../words/figures';
import { type TextFormatter, fillComment } from '../words/placeholders';
import type { ProfileStory } from './profile';

export type CureKey = keyof Words['cures'];

/** A cure's words stand under its code, but for the forms of it that must be told otherwise. */
export function chooseCureKey({ code, needs, variant }: Cure): CureKey {
  if (needs) return 'launchesAfterSync';
  if (variant === '3d') return 'channelsLast3d';
  return variant === 'more' ? 'faster-loader' : code;
}

/** A cure's sample as a diff, with its comments in the film's language. */
export function buildCureDiff(cure: Cure, { profile }: Words): DiffLine[] {
  const tried = cure.measured ? buildTunedSample(cure.measured.cures, cure.measured.checked === 'steps') : [];
  return (tried.length > 0 ? tried.map((line) => `+${line}`) : buildSampleDiff(cure)).map((line) => ({
    sign: line[0] as DiffLine['sign'],
    text: fillComment(line.slice(1), profile.cure.comments),
  }));
}

/** The diagnosis's first cure, and what is known of its gain. */
interface CureStory {
  key: CureKey;
  lines: DiffLine[];
  gain: keyof Words['profile']['cure']['gains'];
  /** The time now and, where the facts give one, a time to set beside it. */
  readings: Reading[];
  say: TextFormatter;
}

export function buildCureStory(profile: ProfileStory, kit: LayoutKit): CureStory | undefined {
  const { diagnosis, breakdown, slowTail, show } = profile;
  const [cure] = diagnosis.cures;
  if (!cure) return undefined;
  const { mostGain, share, restMs, measured } = cure;
  const { totalMs } = breakdown;
  const names = kit.words.readings;
  const tail = ['slow-tail', 'compiling'].includes(diagnosis.main?.code ?? '') ? slowTail : undefined;
  const [bar, estimate] = [createTimeReader(show), createTimeReader((ms) => `≈\u00a0${show(ms)}`)];

  function gainOf(): [CureStory['gain'], ...Reading[]] {
    if (measured) return ['measured', bar(toScreenText(measured.name), measured.afterMs, 'event')];
    if (tail) return ['tail', estimate(names.withoutStalls, totalMs, 'event')];
    if (mostGain && restMs) return ['limit', estimate(names.atBest, restMs, 'event')];
    if (restMs) return ['rest', estimate(names.withoutIt, restMs, 'event')];
    return [share ? 'stake' : 'unknown'];
  }
  const [gain, ...beside] = gainOf();
  // The second bar is the time left after the cure. If that is unknown, a single bar shows the part that can shrink.
  const now = tail ? bar(names.mean, tail.meanMs, 'faint') : bar(names.now, totalMs, 'faint');
  const atStake = { ...bar(names.atStake, totalMs * (share ?? 0), 'timer'), outOf: totalMs };
  const factor = measured?.speedup ?? mostGain;
  return {
    key: cure.code === 'pin-memory' && !cure.variant ? 'pinnedStream' : chooseCureKey(cure),
    lines: buildCureDiff(cure, kit.words),
    gain,
    readings: [gain === 'stake' ? atStake : now, ...beside],
    say: kit.sayWith({
      ...profile.figures,
      change: factor ? formatSpeedChange(factor, kit.words) : undefined,
      after: restMs ? show(restMs) : undefined,
      share: share ? formatWholePercent(share) : undefined,
      cure: measured && toScreenText(measured.name),
    }),
  };
}
