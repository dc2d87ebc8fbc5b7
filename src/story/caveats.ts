// Lists the caveats about a measurement, such as "shared GPU", that the footer and the post show.
import { findFinding, type Finding, type FindingCode, hasFinding, isOfKind } from '../analysis/findings';
import type { Analysis } from '../analysis/run-analysis';
import type { Credits } from '../parts/footer';
import type { Words } from '../words';

type CaveatKey = keyof Words['caveats'];
type Caveats = Pick<Credits, 'caveats' | 'minorCaveats'>;

/** The cover states these findings, so the footer need not repeat them. */
const STATED_ON_COVER: FindingCode[] = ['inconsistent-clocks', 'no-gpu-work', 'missed-work', 'slow-tail'];

function chooseThrottlingKey({ reasons }: Finding<'throttled'>): CaveatKey {
  if (reasons.includes('temperature')) return 'overheated';
  return reasons.includes('power limit') ? 'powerLimit' : 'throttled';
}

/** Lists the caveats that change what the numbers mean, the gravest first. */
function listGraveKeys(analysis: Analysis): CaveatKey[] {
  const { run, diagnosis } = analysis;
  const keys: CaveatKey[] = diagnosis.doubts
    .map(({ code }) => code)
    .filter((code) => !STATED_ON_COVER.includes(code));
  if (hasFinding(analysis, 'autograd-on')) keys.push('autograd-on');
  if (run.conditions?.cache === 'cold') keys.push('coldCache');
  if (hasFinding(analysis, 'after-profiler')) keys.push('after-profiler');
  if (run.source === 'driver') keys.push('driver');
  return keys;
}

/** Lists every caveat, for a film about exact times. The minor ones are shown only where there is room. */
export function listAllCaveats(analysis: Analysis, words: Words): Caveats {
  const keys = listGraveKeys(analysis);
  const throttled = findFinding(analysis.findings, 'throttled');
  if (throttled) keys.push(chooseThrottlingKey(throttled));
  const minorFindings = analysis.findings
    .filter(isOfKind('caution'))
    .filter(({ code }) => code !== 'throttled' && code !== 'after-profiler');
  return {
    caveats: keys.map((key) => words.caveats[key]),
    minorCaveats: minorFindings.map(({ code }) => words.caveats[code]),
  };
}

/**
 * Lists the caveats for a film about a cause or a clear gain. It leaves out what is normal for a busy GPU and
 * does not change the conclusion: a power limit, and some scatter in the times.
 */
export function listGraveCaveats(analysis: Analysis, words: Words): Caveats {
  const keys = listGraveKeys(analysis);
  if (findFinding(analysis.findings, 'throttled')?.changesTimes) keys.push('throttled');
  return {
    caveats: keys.map((key) => words.caveats[key]),
    minorCaveats: hasFinding(analysis, 'few-samples') ? [words.caveats['few-samples']] : [],
  };
}
