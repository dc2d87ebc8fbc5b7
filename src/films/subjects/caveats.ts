import type { Analysis } from '../../measurement/analysis/analyze';
import { slowdownReasons } from '../../measurement/analysis/findings/conditions';
import { type DoubtCode, type FindingCode, gravestFirst } from '../../measurement/analysis/findings/finding';
import type { Run } from '../../measurement/run';
import type { Credits } from '../../parts/footer';
import type { Words } from '../../words';

type Caveat = keyof Words['caveats'];

/** Where `words.caveats` has the name of each doubt. */
export const DOUBT_KEYS: Record<DoubtCode, Caveat> = {
  'inconsistent-clocks': 'inconsistent',
  'no-gpu-work': 'noGpuWork',
  'missed-work': 'wallClock',
  'output-differs': 'outputDiffers',
  'launch-blocking': 'launchBlocking',
  'shared-gpu': 'sharedGpu',
  profiled: 'profiled',
  'cold-start': 'coldStart',
  'not-finite': 'notFinite',
  compiling: 'compiling',
  'slow-tail': 'slowTail',
};

/** The cover states these findings, so the footer need not repeat them. */
const ON_THE_COVER: FindingCode[] = ['inconsistent-clocks', 'no-gpu-work', 'missed-work', 'slow-tail'];

/** The checklist's card of samples shows these, so the footer names them only where it has room. */
const MINOR_KEYS: Partial<Record<FindingCode, Caveat>> = {
  'few-samples': 'fewSamples',
  drift: 'drift',
  noisy: 'noisy',
};

function slowdownOf(run: Run): Caveat {
  const reasons = slowdownReasons(run);
  if (reasons.includes('temperature')) return 'overheated';
  return reasons.includes('power limit') ? 'powerLimit' : 'throttled';
}

/** What qualifies a measurement's numbers, the gravest first. */
export function caveatsOf(
  { run, findings, diagnosis }: Analysis,
  words: Words,
): Pick<Credits, 'caveats' | 'minorCaveats'> {
  const found = (code: FindingCode) => findings.some((it) => it.code === code);
  const keys: (Caveat | false)[] = [
    ...diagnosis.doubts.map(({ code }) => !ON_THE_COVER.includes(code) && DOUBT_KEYS[code]),
    found('autograd-on') && 'autogradOn',
    run.conditions?.cache === 'cold' && 'coldCache',
    found('after-profiler') && 'afterProfiler',
    run.source === 'driver' && 'driver',
    found('throttled') && slowdownOf(run),
  ];
  const named = (key?: Caveat | false) => (key ? words.caveats[key] : []);
  return {
    caveats: keys.flatMap(named),
    minorCaveats: gravestFirst(findings).flatMap(({ code }) => named(MINOR_KEYS[code])),
  };
}
