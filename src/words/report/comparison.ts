import { describeFindingFact } from './findings';
import {
  type Aspect,
  ASPECTS,
  type Comparison,
  areBothHostBound,
  type Likeness,
} from '../../analysis/comparison';
import { isOutputUnverified } from '../../analysis/series';
import { toFactorAboveOne } from '../../analysis/speedup';
import { OUTPUT_TOLERANCE } from '../../analysis/trials';
import type { Run } from '../../recording/run';
import { formatDuration, formatNumber } from '../../common/units';
import { formatEnglishList } from './phrases';
import { formatOutputError, formatPrecisePercent } from './quantities';
import type { RunResult } from '../../report/report';
import { type Cell, makeVerdictLine, type VerdictLine } from '../../report/table';

/** A caveat that does not apply is `false`. */
type Caveats = (string | false)[];

const WHY_UNKNOWN = {
  'few-samples': ['too few samples to tell from noise', 'Raise --samples or --budget.'],
  'recorded-apart': [
    'but cannot tell: the same code moves this much between processes',
    'Time both in one process, in alternation: measure --workload a.py:before --versus a.py:after.',
  ],
  'wide-spread': [
    'but cannot tell: the runs spread too widely',
    'Stop other work on the machine, and raise --samples.',
  ],
  'medians-disagree': [
    'by the ratio within each round, but cannot tell: the two medians do not show it',
    'Raise --samples.',
  ],
  'host-bound': [
    'but cannot tell: the CPU sets the pace on both GPUs',
    'Compare the GPUs on a larger batch.',
  ],
  'inconsistent-clocks': ['the clocks contradict each other', undefined],
} as const;

const WORK_WARNINGS = {
  same: undefined,
  unlike: 'unlike work',
  unpaired: 'not a pair',
  'output-differs': 'output differs',
  unverified: 'work unverified',
};

const NOT_VERIFIED = 'output not verified';

const REASONS = {
  work: "The difference is in the GPU's own work.",
  launches: 'The number of launches makes the difference.',
  idle: "The GPU's pauses make the difference.",
};

export const WALL_CLOCKS_COMPARED = 'The events missed work in a run, so the wall clocks are compared.';
export const HOW_TO_VERIFY =
  'To check the outputs, return the result from each variant, and record each against one common variant: measure --workload a.py:variant --versus a.py:common --output variant.json. Then report all those files together.';
const UNPAIRED =
  'One of the two is the second half of another pair, and shows a gain only over its own first half. Give that file, or time both together with measure --versus.';
const OTHER_SWEEP =
  'It was not recorded in one sweep with the baseline, so no curve joins the two. Measure all the sizes with one --size.';

function differenceOf({ speedup, verdict, unknownBecause, outcome, isOfTwoSizes }: Comparison): string {
  if (outcome === 'unpaired') return 'no speed-up to tell';
  const why = unknownBecause && WHY_UNKNOWN[unknownBecause][0];
  if (speedup === undefined)
    return `no ratio, as ${unknownBecause === 'inconsistent-clocks' ? String(why) : 'a median is zero'}`;
  // A larger size does more work, so its longer call is not a slower one.
  if (isOfTwoSizes) return `${formatNumber(1 / speedup)}× the time`;
  if (verdict === 'within-noise') return `${speedup.toFixed(2)}×, within noise`;
  const factor = toFactorAboveOne(speedup);
  const size = factor < 1.1 ? formatPrecisePercent(factor - 1) : `${formatNumber(factor)}×`;
  return `${size} ${speedup > 1 ? 'faster' : 'slower'}${why ? `, ${why}` : ''}`;
}

/** What keeps a ratio from comparing like with like. A ranking and a comparison say it in the same words. */
export function describeWorkDoubt({ work, likeness }: Comparison): string | undefined {
  return work === 'unverified' && likeness.output === 'different' ? NOT_VERIFIED : WORK_WARNINGS[work];
}

/** The ratio, with a warning wherever the work may differ or either run is in doubt. */
export function describeSpeedup(result: RunResult): Cell {
  const { comparison, baseline } = result;
  if (!comparison || !baseline) return { text: 'baseline', tone: 'faint' };
  const difference = differenceOf(comparison) + (comparison.clock === 'wallMs' ? ' (wall clock)' : '');
  const isSweep = comparison.isOfTwoSizes;
  const warnings = [
    ...new Set([isSweep ? undefined : describeWorkDoubt(comparison), ...comparison.doubts]),
  ].filter(Boolean);
  const size = comparison.isOfOneSweep ? 'another size' : 'another size, recorded apart';
  const text = [difference, ...(isSweep ? [size] : []), ...warnings].join('; ');
  if (warnings.length > 0 || (comparison.verdict === 'noise-unknown' && !isSweep))
    return { text, tone: 'warning' };
  return { text, tone: comparison.verdict === 'faster' && !isSweep ? 'good' : 'strong' };
}

export function formatComparisonInterval({ comparison }: RunResult): string | undefined {
  if (!comparison?.paired || !comparison.interval) return undefined;
  const [low, high] = comparison.interval;
  const ends = high < 1 ? [1 / high, 1 / low] : [low, high];
  return `${ends.map((it) => it.toFixed(high / low < 1.02 ? 3 : 2)).join('–')}×${high < 1 ? ' slower' : ''}`;
}

export function describeLikeness({ comparison }: RunResult, aspect: Aspect): Cell {
  if (!comparison) return { text: '' };
  const text = comparison.likeness[aspect];
  if (aspect === 'workload' && text === 'unknown' && comparison.namesDiffer && !comparison.paired) {
    return { text: 'unknown; the names differ', tone: 'warning' };
  }
  if (aspect === 'output' && describeWorkDoubt(comparison) === NOT_VERIFIED)
    return { text: 'not verified', tone: 'warning' };
  const tones = {
    same: undefined,
    different: comparison.work === 'same' ? undefined : 'warning',
    unknown: 'faint',
  } as const;
  return { text, tone: tones[text] };
}

function outputsOfPair({ pair }: Run, likeness: Likeness): string {
  const outputs = pair?.outputs;
  if (!outputs) return 'The outputs could not be compared: return the result from both functions.';
  if (!outputs.sameShape)
    return 'The two outputs have different sizes, so these are not two ways to one answer.';
  if (!outputs.relative) return 'The two outputs are equal.';
  const apart = `The outputs differ by at most ${formatOutputError(outputs)}`;
  return {
    same: `${apart}, which rounding explains.`,
    unknown: `${apart}, but one of them changes with every call, so that shows nothing.`,
    different: `${apart}. That is over ${formatPrecisePercent(OUTPUT_TOLERANCE)}, and a faster wrong answer is no speed-up.`,
  }[likeness];
}

function pairCaveats(run: Run, { likeness, work }: Comparison): Caveats {
  const switches = run.pair?.switches ?? [];
  return [
    outputsOfPair(run, likeness.output),
    work === 'unlike' && 'The two sides have different inputs, so the ratio compares unlike work.',
    switches.length > 0 && `Each side kept its own setting of ${formatEnglishList(switches)}.`,
    switches.includes('cudnn.benchmark') &&
      "But cuDNN keeps one algorithm for each shape in a process, so both may run the first side's: to judge cudnn.benchmark, measure each by itself.",
  ];
}

function apartCaveats(result: RunResult, baseline: RunResult, comparison: Comparison): Caveats {
  const thatAre = (likeness: Likeness) =>
    ASPECTS.filter((aspect) => comparison.likeness[aspect] === likeness);
  const unknown = thatAre('unknown').filter((aspect) => aspect !== 'cache');
  return [
    comparison.work === 'unlike' &&
      `It differs from the baseline in ${formatEnglishList(thatAre('different'))}, so the ratio compares unlike work.`,
    comparison.work === 'output-differs' &&
      "Its output is not bit for bit the baseline's. Another GPU or library may round differently, but so would another precision, such as TF32.",
    comparison.work === 'same' &&
      comparison.likeness.workload === 'different' &&
      (result.analysis.run.output?.sha256 === baseline.analysis.run.output?.sha256
        ? 'Its code differs, but its output is the same to the last bit.'
        : 'Its code differs, but the pairs among these files show that the outputs agree, to within rounding.'),
    comparison.work === 'unverified' &&
      (comparison.likeness.output === 'different'
        ? 'Files recorded apart hold only hashes of their outputs. These are unequal, which rounding would cause as well as a wrong answer.'
        : comparison.likeness.workload === 'different' &&
          'Its code differs, and no output shows that it does the same task.'),
    unknown.length > 0 &&
      `A fingerprint is missing, so it is unknown whether it has the baseline's ${formatEnglishList(unknown)}.`,
    areBothHostBound([baseline.analysis, result.analysis], comparison.clock) &&
      "The CPU sets the pace of both, so the ratio follows the hosts' speed as well as the code.",
  ];
}

/** What a reader must know before trusting a run's speed-up. */
function caveatsOf(result: RunResult, baseline: RunResult, comparison: Comparison): Caveats {
  const onWall = comparison.clock === 'wallMs' && WALL_CLOCKS_COMPARED;
  if (comparison.paired) return [...pairCaveats(result.analysis.run, comparison), onWall];
  if (comparison.work === 'unpaired') return [UNPAIRED];
  if (comparison.isOfTwoSizes) return [!comparison.isOfOneSweep && OTHER_SWEEP, onWall];
  return [...apartCaveats(result, baseline, comparison), onWall];
}

/** The answer for a run that is held against the baseline. */
export function describeComparison(result: RunResult): VerdictLine[] {
  const { comparison, baseline } = result;
  if (!comparison || !baseline) return [];
  const times = [baseline, result].map(({ analysis }) =>
    formatDuration(analysis.run[comparison.clock].median),
  );
  const interval = formatComparisonInterval(result);
  const { text, tone } = describeSpeedup(result);
  const cure = comparison.unknownBecause && WHY_UNKNOWN[comparison.unknownBecause][1];
  return [
    { label: 'Change', text: `${times.join(' to ')}: ${text}.`, tone },
    ...makeVerdictLine('Noise', interval && `Timed in alternation; the 99% interval is ${interval}.`),
    ...makeVerdictLine('Why', comparison.reason && REASONS[comparison.reason]),
    ...caveatsOf(result, baseline, comparison).flatMap((caveat) => makeVerdictLine('Note', caveat)),
    ...[baseline, result].flatMap((side) =>
      side.analysis.diagnosis.doubts.flatMap((doubt) =>
        makeVerdictLine('Doubt', `${side.name}: ${describeFindingFact(doubt)}`, 'warning'),
      ),
    ),
    ...makeVerdictLine(
      'Verify',
      !comparison.paired && !comparison.isOfTwoSizes && isOutputUnverified(comparison) && HOW_TO_VERIFY,
    ),
    ...makeVerdictLine('Try', !comparison.isOfTwoSizes && cure),
  ];
}
