import { slowdownReasons } from '../measurement/analysis/findings/conditions';
import type { FindingCode } from '../measurement/analysis/findings/finding';
import type { Facts } from './facts';
import type { Credits } from './footer';
import type { Words } from './words';

type Caveat = keyof Words['caveats'];
export type Doubt = [FindingCode, Caveat];

/** Findings that put a time in doubt, and so a ratio of two times. The gravest first. */
export const DOUBTS: Doubt[] = [
  ['output-differs', 'outputDiffers'],
  ['launch-blocking', 'launchBlocking'],
  ['shared-gpu', 'sharedGpu'],
  ['profiled', 'profiled'],
  ['not-finite', 'notFinite'],
];

function slowdownOf({ run }: Facts): Caveat {
  const reasons = slowdownReasons(run);
  if (reasons.includes('temperature')) return 'overheated';
  return reasons.includes('power limit') ? 'powerLimit' : 'throttled';
}

/** What qualifies a measurement's numbers, the gravest first. */
export function caveatsOf(facts: Facts, words: Words): Pick<Credits, 'caveats' | 'minorCaveats'> {
  const { run, found } = facts;
  const those = (...rows: [Caveat, boolean][]) =>
    rows.flatMap(([name, holds]) => (holds ? words.caveats[name] : []));
  return {
    caveats: those(
      ...DOUBTS.map(([code, name]): [Caveat, boolean] => [name, found(code)]),
      ['autogradOn', found('autograd-on')],
      ['coldCache', run.conditions?.cache === 'cold'],
      ['afterProfiler', found('after-profiler')],
      ['driver', run.source === 'driver'],
      [slowdownOf(facts), found('throttled')],
    ),
    // The samples' own card shows these.
    minorCaveats: those(
      ['fewSamples', found('few-samples')],
      ['drift', found('drift')],
      ['noisy', found('noisy')],
    ),
  };
}
