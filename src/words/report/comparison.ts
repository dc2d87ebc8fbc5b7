// The report's words for a run that is compared with a baseline: the speed-up, and what qualifies it.
import { areBothHostBound, type Comparison } from '../../analysis/comparison';
import { type Aspect, ASPECTS, type Likeness } from '../../analysis/likeness';
import type { Analysis } from '../../analysis/run-analysis';
import { isOutputUnverified } from '../../analysis/ranking';
import { toFactorAboveOne, readClock } from '../../analysis/speedup';
import { OUTPUT_TOLERANCE } from '../../analysis/trials';
import { formatDuration, formatNumber } from '../../common/units';
import type { Run } from '../../recording/run';
import { describeFindingFact } from './findings';
import { type Cell, makeVerdictLine, type OptionalText, type VerdictLine } from './lines';
import { chooseCallNoun, formatEnglishList, formatOutputError } from './phrases';
import { formatPrecisePercent } from './quantities';

interface NamedRun {
  name: string;
  analysis: Analysis;
}

/** A smaller change reads better as "5% faster" than as "1.05× faster". */
const SMALLEST_FACTOR_WRITTEN = 1.1;

/** Why a difference cannot be told from noise, and what would settle it. */
const WHY_UNKNOWN: Record<NonNullable<Comparison['unknownBecause']>, { reason: string; advice?: string }> = {
  'few-samples': {
    reason: 'but cannot tell: there are too few runs',
    advice: 'Raise --samples or --budget.',
  },
  'recorded-apart': {
    reason: 'but cannot tell: the same code moves this much between processes',
    advice: 'Time both in turns, in one process: measure --workload a.py:before --versus a.py:after.',
  },
  'wide-spread': {
    reason: 'but cannot tell: the runs spread too widely',
    advice: 'Stop other work on the machine, and raise --samples.',
  },
  'medians-disagree': {
    reason: 'but cannot tell: the rounds show this, and the two medians do not',
    advice: 'Raise --samples.',
  },
  'host-bound': {
    reason: 'but cannot tell: the CPU sets the pace on both GPUs',
    advice: 'Compare the GPUs on a larger batch.',
  },
  'inconsistent-clocks': { reason: 'the clocks contradict each other' },
};

const WORK_DOUBTS: Record<Comparison['work'], string | undefined> = {
  same: undefined,
  unlike: 'unlike work',
  unpaired: 'not a pair',
  'output-differs': 'output differs',
  unverified: 'work unverified',
};

const REASONS_FOR_CHANGE = {
  work: "The difference is in the GPU's own work.",
  launches: 'The number of launches makes the difference.',
  idle: "The GPU's idle time makes the difference.",
};

const OUTPUT_NOT_VERIFIED = 'output not verified';
export const WALL_CLOCKS_COMPARED =
  'The events missed work in a measurement, so the wall times are compared.';
export const HOW_TO_VERIFY =
  'To check the outputs, return the result from each variant, and measure each against one common variant: measure --workload a.py:variant --versus a.py:common --output variant.json. Then report all those files together.';
const HALF_OF_ANOTHER_PAIR =
  'One of the two is the second half of another pair, so it can be compared only with its own first half. Add that file, or time these two in turns with measure --versus.';
const SIZE_OF_ANOTHER_SWEEP =
  'It was not measured in one sweep with the baseline, so no curve joins the two. Measure all the sizes with one --size.';

/** Writes the size of the change, such as "2× faster" or "1.00×, within noise". */
function describeRatio({ speedup, verdict, unknownBecause, outcome, isOfTwoSizes }: Comparison): string {
  if (outcome === 'unpaired') return 'no speed-up can be given';
  if (speedup === undefined) {
    const hasBadClocks = unknownBecause === 'inconsistent-clocks';
    return `no ratio, as ${hasBadClocks ? WHY_UNKNOWN[unknownBecause].reason : 'a median is zero'}`;
  }
  // A larger size does more work, so its longer call is not a slower one.
  if (isOfTwoSizes) return `${formatNumber(1 / speedup)}× the time`;
  if (verdict === 'within-noise') return `${speedup.toFixed(2)}×, within noise`;
  const factor = toFactorAboveOne(speedup);
  const size =
    factor < SMALLEST_FACTOR_WRITTEN ? formatPrecisePercent(factor - 1) : `${formatNumber(factor)}×`;
  const change = `${size} ${speedup > 1 ? 'faster' : 'slower'}`;
  return unknownBecause ? `${change}, ${WHY_UNKNOWN[unknownBecause].reason}` : change;
}

/** Names what keeps a ratio from comparing like with like, such as "unlike work". */
export function describeWorkDoubt({ work, likeness }: Comparison): string | undefined {
  return work === 'unverified' && likeness.output === 'different' ? OUTPUT_NOT_VERIFIED : WORK_DOUBTS[work];
}

/**
 * Writes the ratio with its warnings, such as "2× faster; shared-gpu". A run with no comparison is the
 * baseline.
 */
export function describeSpeedup(comparison: Comparison | undefined): Cell {
  if (!comparison) return { text: 'baseline', tone: 'faint' };
  const { clock, doubts, verdict, isOfTwoSizes, isOfOneSweep } = comparison;
  const ratio = describeRatio(comparison) + (clock === 'wallMs' ? ' (wall time)' : '');
  if (isOfTwoSizes) {
    const size = isOfOneSweep ? 'another size' : 'another size, measured apart';
    return { text: [ratio, size, ...doubts].join('; '), tone: doubts.length > 0 ? 'warning' : 'strong' };
  }
  const warnings = [describeWorkDoubt(comparison), ...doubts].filter(Boolean);
  const text = [ratio, ...warnings].join('; ');
  if (warnings.length > 0 || verdict === 'noise-unknown') return { text, tone: 'warning' };
  return { text, tone: verdict === 'faster' ? 'good' : 'strong' };
}

/** Writes a pair's 99% interval, such as "1.95–2.04×". Runs that were measured apart get none. */
export function formatComparisonInterval({ paired, interval }: Comparison): string | undefined {
  if (!paired || !interval) return undefined;
  const [low, high] = interval;
  const isSlower = high < 1;
  const ends = isSlower ? [1 / high, 1 / low] : [low, high];
  // A narrow interval needs a third decimal, or its two ends would read the same.
  const decimals = high / low < 1.02 ? 3 : 2;
  return `${ends.map((end) => end.toFixed(decimals)).join('–')}×${isSlower ? ' slower' : ''}`;
}

/** Says whether a run is the same as the baseline in one aspect, such as its input. */
export function describeLikeness(comparison: Comparison, aspect: Aspect): Cell {
  const likeness = comparison.likeness[aspect];
  if (aspect === 'workload' && likeness === 'unknown' && comparison.namesDiffer && !comparison.paired)
    return { text: 'unknown; the names differ', tone: 'warning' };
  if (aspect === 'output' && describeWorkDoubt(comparison) === OUTPUT_NOT_VERIFIED)
    return { text: 'not verified', tone: 'warning' };
  if (likeness === 'unknown') return { text: likeness, tone: 'faint' };
  const matters = likeness === 'different' && comparison.work !== 'same';
  return { text: likeness, tone: matters ? 'warning' : undefined };
}

function describePairOutputs({ pair }: Run, likeness: Likeness): string {
  const outputs = pair?.outputs;
  if (!outputs) return 'The outputs could not be compared: return the result from both functions.';
  if (!outputs.sameShape)
    return 'The two outputs have different sizes, so the two workloads do not compute the same thing.';
  if (!outputs.relative) return 'The two outputs are equal.';
  const difference = `The outputs differ by at most ${formatOutputError(outputs)}`;
  switch (likeness) {
    case 'same':
      return `${difference}, which rounding explains.`;
    case 'unknown':
      return `${difference}, but one of them changes with every call, so that shows nothing.`;
    case 'different':
      return `${difference}. That is over ${formatPrecisePercent(OUTPUT_TOLERANCE)}, and a faster wrong answer is no speed-up.`;
  }
}

function listPairCaveats(run: Run, { likeness, work }: Comparison): OptionalText[] {
  const switches = run.pair?.switches ?? [];
  return [
    describePairOutputs(run, likeness.output),
    work === 'unlike' && 'The two sides have different inputs, so the ratio compares unlike work.',
    switches.length > 0 && `Each side kept its own setting of ${formatEnglishList(switches)}.`,
    switches.includes('cudnn.benchmark') &&
      "But cuDNN keeps one algorithm for each shape in a process, so both may run the first side's: to judge cudnn.benchmark, measure each by itself.",
  ];
}

const listAspects = (comparison: Comparison, likeness: Likeness) =>
  ASPECTS.filter((aspect) => comparison.likeness[aspect] === likeness);

/** Says what is known about whether two runs that were measured apart do the same work. */
function describeWorkRecordedApart(baseline: Run, run: Run, comparison: Comparison): OptionalText {
  const { work, likeness } = comparison;
  const hasOtherCode = likeness.workload === 'different';
  if (work === 'unlike')
    return `It differs from the baseline in ${formatEnglishList(listAspects(comparison, 'different'))}, so the ratio compares unlike work.`;
  if (work === 'output-differs')
    return "Its output is not bit for bit the baseline's. Another GPU or library may round differently, but so would another precision, such as TF32.";
  if (work === 'same' && hasOtherCode)
    return run.output?.sha256 === baseline.output?.sha256
      ? 'Its code differs, but its output is the same to the last bit.'
      : 'Its code differs, but the pairs among these files show that the outputs agree, to within rounding.';
  if (work !== 'unverified') return undefined;
  if (likeness.output === 'different')
    return 'The two were measured apart, so only the hashes of their outputs can be compared. The hashes differ, which may be due to rounding or to a wrong answer.';
  return hasOtherCode && 'Its code differs, and no output shows that it does the same task.';
}

/** Lists what a reader must know before trusting a speed-up. */
function listCaveats(baseline: Analysis, other: Analysis, comparison: Comparison): OptionalText[] {
  const wallClockNote = comparison.clock === 'wallMs' && WALL_CLOCKS_COMPARED;
  if (comparison.paired) return [...listPairCaveats(other.run, comparison), wallClockNote];
  if (comparison.work === 'unpaired') return [HALF_OF_ANOTHER_PAIR];
  if (comparison.isOfTwoSizes) return [!comparison.isOfOneSweep && SIZE_OF_ANOTHER_SWEEP, wallClockNote];
  const missing = listAspects(comparison, 'unknown').filter((aspect) => aspect !== 'cache');
  return [
    describeWorkRecordedApart(baseline.run, other.run, comparison),
    missing.length > 0 &&
      `A fingerprint is missing, so it is unknown whether it has the baseline's ${formatEnglishList(missing)}.`,
    areBothHostBound([baseline, other], comparison.clock) &&
      'The CPU sets the pace of both, so the ratio depends on the speed of each CPU as well as on the code.',
    wallClockNote,
  ];
}

function describeDoubts({ name, analysis }: NamedRun): VerdictLine[] {
  return analysis.diagnosis.doubts.flatMap((doubt) =>
    makeVerdictLine('Doubt', `${name}: ${describeFindingFact(doubt, chooseCallNoun(analysis))}`, 'warning'),
  );
}

export function describeComparison(
  baseline: NamedRun,
  other: NamedRun,
  comparison: Comparison,
): VerdictLine[] {
  const { clock, reason, unknownBecause, paired, isOfTwoSizes } = comparison;
  const before = formatDuration(readClock(baseline.analysis.run, clock).median);
  const after = formatDuration(readClock(other.analysis.run, clock).median);
  const speedup = describeSpeedup(comparison);
  const interval = formatComparisonInterval(comparison);
  const caveats = listCaveats(baseline.analysis, other.analysis, comparison);
  return [
    ...makeVerdictLine('Change', `${before} to ${after}: ${speedup.text}.`, speedup.tone),
    ...makeVerdictLine('Noise', interval && `Timed in turns; the 99% interval is ${interval}.`),
    ...makeVerdictLine('Why', reason && REASONS_FOR_CHANGE[reason]),
    ...caveats.flatMap((caveat) => makeVerdictLine('Note', caveat)),
    ...describeDoubts(baseline),
    ...describeDoubts(other),
    ...makeVerdictLine('Verify', !paired && !isOfTwoSizes && isOutputUnverified(comparison) && HOW_TO_VERIFY),
    ...makeVerdictLine('Try', !isOfTwoSizes && unknownBecause && WHY_UNKNOWN[unknownBecause].advice),
  ];
}
