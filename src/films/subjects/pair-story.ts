import type { Analysis } from '../../measurement/analysis/analyze';
import { type Comparison, hostDecidesBoth } from '../../measurement/analysis/comparison';
import { isDoubt } from '../../measurement/analysis/findings/finding';
import type { Tone } from '../../storyboard/captions';
import type { Words } from '../../storyboard/words';
import { choose } from './choose';
import type { RunSubject } from './run';

type Cases = Words['comparison'];
export type Both<Of> = [before: Of, after: Of];

/** Which lines the comparison says. The analysis has judged the two measurements; this chooses what to tell. */
export interface Story {
  outcome: keyof Cases['outcomes'];
  tone: Tone;
  /** What the recordings show of why, where one thing accounts for most of the change. */
  reason?: keyof Cases['reasons'];
  noise: Exclude<keyof Cases['noise'], 'title'>;
  /** How far the two are known to do one task. */
  task: 'same' | 'unlike' | 'outputDiffers' | 'bitsDiffer' | 'unverified';
  isOfTwoGpus: boolean;
}

export const isChange = ({ outcome }: Pick<Story, 'outcome'>): boolean =>
  ['faster', 'slower', 'gpuFaster', 'gpuSlower'].includes(outcome);

/** Here other code is the point, and no sign of unlike work, for as long as something shows one task. */
function taskOf({ paired, work, likeness }: Comparison, gpusDiffer: boolean): Story['task'] {
  if (paired) return work === 'output-differs' ? 'outputDiffers' : work;
  const { workload, input, output, probe, cache } = likeness;
  return choose<Story['task']>(
    [
      ['unlike', probe === 'different' || cache === 'different'],
      ['same', output === 'same' || work === 'same'],
      ['unlike', input === 'different' || (workload === 'different' && (gpusDiffer || input === 'unknown'))],
      ['bitsDiffer', output === 'different'],
    ],
    'unverified',
  );
}

function reasonOf([before, after]: Both<RunSubject>, gainMs: number): Story['reason'] {
  const [was, now] = [before.facts, after.facts];
  if (was.busy === undefined || now.busy === undefined) return undefined;
  if ((was.busy - now.busy) / gainMs >= 0.5) return 'work';
  const [fewer, more] = gainMs > 0 ? [after, before] : [before, after];
  const areCounted = was.run.timeline && now.run.timeline;
  return areCounted && more.story.call === 'launches' && fewer.call.launches <= more.call.launches / 2
    ? 'launches'
    : 'idle';
}

export function storyOf(analyses: Both<Analysis>, comparison: Comparison, sides: Both<RunSubject>): Story {
  const [before, after] = sides;
  const { verdict, speedup, paired, unknownBecause, clock, likeness } = comparison;
  const gpusDiffer = Boolean(before.gpu && after.gpu && before.gpu !== after.gpu);
  const isOfTwoGpus = gpusDiffer && likeness.workload !== 'different';
  const task = taskOf(comparison, gpusDiffer);
  const isInDoubt = task === 'unverified' || analyses.some(({ findings }) => findings.some(isDoubt));
  const outcome = choose<Story['outcome']>(
    [
      ['noRatio', speedup === undefined],
      ['unlike', task === 'unlike'],
      ['outputDiffers', task === 'outputDiffers'],
      ['hostBound', isOfTwoGpus && hostDecidesBoth(analyses, clock)],
      ['same', verdict === 'within-noise'],
      ['unclear', verdict === 'noise-unknown'],
      [verdict === 'faster' ? 'seemsFaster' : 'seemsSlower', isInDoubt],
      [isOfTwoGpus ? 'gpuFaster' : 'faster', verdict === 'faster'],
    ],
    isOfTwoGpus ? 'gpuSlower' : 'slower',
  );
  const gainMs = analyses[0].run[clock].median - analyses[1].run[clock].median;
  return {
    outcome,
    tone: choose<Tone>(
      [
        ['caution', isInDoubt],
        ['right', outcome === 'faster' || outcome === 'gpuFaster'],
        ['wrong', outcome === 'slower'],
        ['info', outcome === 'same' || outcome === 'gpuSlower'],
      ],
      'caution',
    ),
    reason: isChange({ outcome }) ? reasonOf(sides, gainMs) : undefined,
    noise: choose<Story['noise']>(
      [
        ['notComparable', outcome === 'noRatio' || outcome === 'unlike'],
        ['fewRuns', unknownBecause === 'few-samples'],
        ['recordedApart', unknownBecause === 'recorded-apart' || outcome === 'hostBound'],
        [paired ? 'withinInterval' : 'withinSpread', verdict === 'within-noise'],
        ['beyondInDoubt', isInDoubt || outcome === 'outputDiffers'],
      ],
      paired ? 'beyondInterval' : 'beyondSpread',
    ),
    task,
    isOfTwoGpus,
  };
}
