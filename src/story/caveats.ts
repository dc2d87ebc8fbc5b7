import type { Analysis } from '../analysis/run-analysis';
import { type Finding, type FindingCode, findFinding, isOfKind } from '../analysis/findings';
import type { Credits } from '../parts/footer';
import type { Words } from '../words';

type Key = keyof Words['caveats'];
type Caveats = Pick<Credits, 'caveats' | 'minorCaveats'>;

/** The cover states these findings, so the footer need not repeat them. */
const ON_THE_COVER: FindingCode[] = ['inconsistent-clocks', 'no-gpu-work', 'missed-work', 'slow-tail'];

const slowdownOf = ({ reasons }: Finding<'throttled'>): Key =>
  reasons.includes('temperature')
    ? 'overheated'
    : reasons.includes('power limit')
      ? 'powerLimit'
      : 'throttled';

/** What changes the meaning of a measurement's numbers, the gravest first. */
function graveKeysOf({ run, findings, diagnosis }: Analysis): Key[] {
  const keys: (Key | false | undefined)[] = [
    ...diagnosis.doubts.map(({ code }) => !ON_THE_COVER.includes(code) && code),
    findFinding(findings, 'autograd-on')?.code,
    run.conditions?.cache === 'cold' && 'coldCache',
    findFinding(findings, 'after-profiler')?.code,
    run.source === 'driver' && run.source,
  ];
  return keys.filter((it) => typeof it === 'string');
}

/** Every caveat, for a film about exact times. The minor ones show only where there is room. */
export function listAllCaveats(analysis: Analysis, words: Words): Caveats {
  const throttled = findFinding(analysis.findings, 'throttled');
  const minor = analysis.findings
    .filter(isOfKind('caution'))
    .filter(({ code }) => code !== 'throttled' && code !== 'after-profiler');
  return {
    caveats: [...graveKeysOf(analysis), ...(throttled ? [slowdownOf(throttled)] : [])].map(
      (key) => words.caveats[key],
    ),
    minorCaveats: minor.map(({ code }) => words.caveats[code]),
  };
}

/** For a film about a cause or a clear gain. It leaves out what is usual for a busy card: power limits and scatter. */
export function listGraveCaveats(analysis: Analysis, words: Words): Caveats {
  const { findings } = analysis;
  const keys: Key[] = [...graveKeysOf(analysis)];
  if (findFinding(findings, 'throttled')?.changesTimes) keys.push('throttled');
  return {
    caveats: keys.map((key) => words.caveats[key]),
    minorCaveats: findFinding(findings, 'few-samples') ? [words.caveats['few-samples']] : [],
  };
}
