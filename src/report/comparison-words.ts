import { type Aspect, ASPECTS, type Comparison, type Likeness } from '../measurement/analysis/comparison';
import { formatNumber } from '../measurement/units';
import { percent } from './quantities';
import type { RunResult } from './report';
import type { Cell } from './table';

const LIST = new Intl.ListFormat('en-GB');

function aspectsThatAre(likeness: Likeness, comparison: Comparison): Aspect[] {
  return ASPECTS.filter((aspect) => comparison.likeness[aspect] === likeness);
}

function differenceOf({ speedup, verdict }: Comparison): string {
  if (speedup === undefined) return 'no ratio, as a median is zero';
  const ratio = speedup.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  if (verdict === 'within-noise') return `${ratio}×, within noise`;
  const factor = Math.max(speedup, 1 / speedup);
  const size = factor < 1.1 ? percent(factor - 1) : `${formatNumber(factor)}×`;
  const difference = `${size} ${speedup > 1 ? 'faster' : 'slower'}`;
  return verdict === 'noise-unknown' ? `${difference}, too few samples to tell from noise` : difference;
}

/** The ratio never stands alone where the work is not known to be the same. */
export function speedupCell({ comparison }: RunResult): Cell {
  if (!comparison) return { text: 'baseline', tone: 'faint' };
  const { clock, likeness, verdict } = comparison;
  const difference = differenceOf(comparison) + (clock === 'wallMs' ? ' (wall clock)' : '');
  const work = [likeness.workload, likeness.input, likeness.probe];
  if (work.includes('different')) return { text: `${difference}; unlike work`, tone: 'warning' };
  if (likeness.output === 'different') return { text: `${difference}; output differs`, tone: 'warning' };
  if (work.includes('unknown')) return { text: `${difference}; work unverified`, tone: 'warning' };
  return { text: difference, tone: verdict === 'faster' ? 'good' : 'strong' };
}

export function likenessCell({ comparison }: RunResult, aspect: Aspect): Cell {
  if (!comparison) return { text: '' };
  const text = comparison.likeness[aspect];
  if (aspect === 'workload' && text === 'unknown' && comparison.namesDiffer) {
    return { text: 'unknown; the names differ', tone: 'warning' };
  }
  return { text, tone: ({ same: undefined, different: 'warning', unknown: 'faint' } as const)[text] };
}

/** What a reader must know before trusting a run's speed-up. */
export function caveatsOf({ comparison }: RunResult): string[] {
  if (!comparison) return [];
  const different = aspectsThatAre('different', comparison);
  const unknown = aspectsThatAre('unknown', comparison);
  const caveats = [];
  if (different.some((aspect) => aspect !== 'output')) {
    caveats.push(
      `It differs from the baseline in ${LIST.format(different)}, so the ratio ranks neither GPU.`,
    );
  } else if (different.length > 0) {
    caveats.push(
      "Its output is not bit for bit the baseline's. Another GPU or library may round differently, " +
        'but so would another precision, such as TF32.',
    );
  }
  if (unknown.length > 0) {
    caveats.push(
      `A fingerprint is missing, so it is unknown whether it has the baseline's ${LIST.format(unknown)}.`,
    );
  }
  if (comparison.clock === 'wallMs') {
    caveats.push('The events missed work in one of the two, so their wall clocks are compared.');
  }
  return caveats;
}
