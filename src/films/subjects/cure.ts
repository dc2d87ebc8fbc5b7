import { screenText } from '../../common/screen-text';
import { type Cure, sampleOf } from '../../measurement/analysis/cures';
import { sampleLinesOf } from '../../measurement/analysis/cures/tuned-samples';
import type { DiffLine } from '../../parts/code/diff';
import type { Kit } from '../../parts/kit';
import { type Reading, timeReader } from '../../parts/readings';
import type { Words } from '../../words';
import { changeOf, percentOf } from '../../words/figures';
import { type Say, withComment } from '../../words/say';
import type { ProfileSubject } from './profile';

export type CureKey = keyof Words['cures'];

/** A cure's words stand under its code, but for the forms of it that must be told otherwise. */
export function keyOfCure({ code, needs, variant }: Cure): CureKey {
  if (needs) return 'launchesAfterSync';
  if (variant === '3d') return 'channelsLast3d';
  return variant === 'more' ? 'faster-loader' : code;
}

/** A cure's sample as a diff, with its comments in the film's language. */
export function diffOfCure(cure: Cure, { profile }: Words): DiffLine[] {
  const tried = cure.measured ? sampleLinesOf(cure.measured.cures, cure.measured.checked === 'steps') : [];
  return (tried.length > 0 ? tried.map((line) => `+${line}`) : sampleOf(cure)).map((line) => ({
    sign: line[0] as DiffLine['sign'],
    text: withComment(line.slice(1), profile.cure.comments),
  }));
}

/** The diagnosis's first cure, and what is known of its gain. */
interface CureSubject {
  key: CureKey;
  lines: DiffLine[];
  gain: keyof Words['profile']['cure']['gains'];
  /** The time now and, where the facts give one, a time to set beside it. */
  readings: Reading[];
  say: Say;
}

export function cureOf(profile: ProfileSubject, kit: Kit): CureSubject | undefined {
  const { diagnosis, breakdown, slowTail, show } = profile;
  const [cure] = diagnosis.cures;
  if (!cure) return undefined;
  const { mostGain, share, restMs, measured } = cure;
  const { totalMs } = breakdown;
  const names = kit.words.readings;
  const tail = ['slow-tail', 'compiling'].includes(diagnosis.main?.code ?? '') ? slowTail : undefined;
  const [bar, estimate] = [timeReader(show), timeReader((ms) => `≈\u00a0${show(ms)}`)];

  function gainOf(): [CureSubject['gain'], ...Reading[]] {
    if (measured) return ['measured', bar(screenText(measured.name), measured.afterMs, 'event')];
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
    key: cure.code === 'pin-memory' && !cure.variant ? 'pinnedStream' : keyOfCure(cure),
    lines: diffOfCure(cure, kit.words),
    gain,
    readings: [gain === 'stake' ? atStake : now, ...beside],
    say: kit.sayWith({
      ...profile.figures,
      change: factor ? changeOf(factor, kit.words) : undefined,
      after: restMs ? show(restMs) : undefined,
      share: share ? percentOf(share) : undefined,
      cure: measured && screenText(measured.name),
    }),
  };
}
