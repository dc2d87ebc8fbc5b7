import type { Cure } from '../../measurement/analysis/cures';
import { type CureKey, keyOfCure } from './cure-keys';
import type { DiffLine } from '../../parts/code/diff';
import { changeOf, percentOf } from '../../words/figures';
import type { Kit } from '../../parts/kit';
import { type Reading, timeReader } from '../../parts/readings';
import type { Words } from '../../words';
import type { Say } from '../../words/say';
import { snippetOf, type Variant } from './cure-snippets';
import type { ProfileSubject } from './profile';

/** The diagnosis's first cure, and what can be said of its gain before it is tried. */
export interface CureSubject {
  key: CureKey;
  lines: DiffLine[];
  gain: keyof Words['profile']['cure']['gains'];
  /** The time now and, where the facts give one, a time to set beside it. */
  readings: Reading[];
  say: Say;
}

function variantOf({ code }: Cure, { findings, operators }: ProfileSubject): Variant | undefined {
  if (code === 'fixed-shapes') return findings.some(({ cause }) => cause === 'jax') ? 'jax' : undefined;
  const copy = operators.find(({ name }) => name === 'uploads' || name === 'read-backs');
  return copy?.name === 'uploads' ? undefined : 'readback';
}

export function cureOf(profile: ProfileSubject, kit: Kit): CureSubject | undefined {
  const { diagnosis, breakdown, slowTail, show } = profile;
  const [cure] = diagnosis.cures;
  if (!cure) return undefined;
  const { mostGain, share } = cure;
  const { totalMs } = breakdown;
  const names = kit.words.readings;
  const isOfTail = diagnosis.doubts.some(
    (it) => it.cure === cure && ['slow-tail', 'compiling'].includes(it.code),
  );
  const tail = isOfTail ? slowTail : undefined;

  const [bar, estimate] = [timeReader(show), timeReader((ms) => `≈\u00a0${show(ms)}`)];
  const [gain, beside]: [CureSubject['gain'], Reading?] = tail
    ? ['tail', estimate(names.withoutStalls, totalMs, 'event')]
    : mostGain
      ? ['limit', estimate(names.atBest, totalMs / mostGain, 'event')]
      : share
        ? ['stake', bar(names.atStake, totalMs * share, 'timer')]
        : ['unknown'];
  const now = tail ? bar(names.mean, tail.meanMs, 'faint') : bar(names.now, totalMs, 'faint');
  return {
    key: keyOfCure(cure),
    lines: snippetOf(cure, kit.words.profile.cure.comments, variantOf(cure, profile)),
    gain,
    readings: beside ? [now, beside] : [now],
    say: kit.sayWith({
      ...profile.figures,
      change: mostGain ? changeOf(mostGain, kit.words) : undefined,
      share: share ? percentOf(share) : undefined,
    }),
  };
}
