import type { Analysis } from '../../measurement/analysis/analyze';
import { type Finding, type FindingCode, findingIn, isOfKind } from '../../measurement/analysis/findings';
import type { Credits } from '../../parts/footer';
import type { Words } from '../../words';

/** The cover states these findings, so the footer need not repeat them. */
const ON_THE_COVER: FindingCode[] = ['inconsistent-clocks', 'no-gpu-work', 'missed-work', 'slow-tail'];

const slowdownOf = ({ reasons }: Finding<'throttled'>) =>
  reasons.includes('temperature')
    ? 'overheated'
    : reasons.includes('power limit')
      ? 'powerLimit'
      : 'throttled';

/** What qualifies a measurement's numbers, the gravest first. The minor ones show only where there is room. */
export function caveatsOf(
  { run, findings, diagnosis }: Analysis,
  words: Words,
): Pick<Credits, 'caveats' | 'minorCaveats'> {
  const throttled = findingIn(findings, 'throttled');
  const keys: (keyof Words['caveats'] | false | undefined)[] = [
    ...diagnosis.doubts.map(({ code }) => !ON_THE_COVER.includes(code) && code),
    findingIn(findings, 'autograd-on')?.code,
    run.conditions?.cache === 'cold' && 'coldCache',
    findingIn(findings, 'after-profiler')?.code,
    run.source === 'driver' && run.source,
    throttled && slowdownOf(throttled),
  ];
  const minor = findings
    .filter(isOfKind('caution'))
    .filter(({ code }) => code !== 'throttled' && code !== 'after-profiler');
  return {
    caveats: keys.flatMap((key) => (key ? words.caveats[key] : [])),
    minorCaveats: minor.map(({ code }) => words.caveats[code]),
  };
}
