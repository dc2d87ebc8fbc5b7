import type { Analysis } from '../../analysis/run-analysis';
import { findTrialName } from '../../analysis/cures';
import type { CostlyLine, Diagnosis } from '../../analysis/diagnosis';
import type { Bottleneck } from '../../analysis/bottleneck';
import type { TraceAnalysis } from '../../analysis/trace-analysis';
import { describeCureAdvice } from './cures';
import { describeFindingFact } from './findings';
import { formatCountedNoun, formatRoundedPercent } from './phrases';
import { makeVerdictLine, type VerdictLine } from '../../report/table';

const CURES_NAMED = 3;

const NO_CAUSE = 'The recording does not show a cure. The lines above say where the time goes.';
const NONE_HELPED = 'No cure that --tune tried helped with the same output.';
const NO_TIMELINE = "This file does not show what fills the GPU's time. The torch probe records that.";

/** What to say where no cure is known to help. */
const NO_CURE: Partial<Record<Bottleneck, string>> = {
  unclear: 'The GPU is mostly idle, but too briefly to name a cause. Measure more work in one call.',
  unknown: 'This file has only the three clocks. The torch probe records where the time goes.',
  cpu: "Record the CPU's calls too, with torch.profiler or the torch probe, to see why the GPU waits.",
};

function lineWords(
  { file, line: number, text, share, inside, why, waits = 1 }: CostlyLine,
  pace: Bottleneck,
): string {
  const cost = {
    cpu: `takes ${formatRoundedPercent(share)} of the CPU's time`,
    'slow-runs': `takes ${formatRoundedPercent(share)} of the CPU's time in the slow runs`,
    // The share of a line that waits in a loop holds its launches too, so it is more than the call's waiting.
    waits: `waits for the GPU${waits > 1 ? ` ${formatCountedNoun(waits, 'time')}` : ''} and takes ${formatRoundedPercent(share)} of the call${pace === 'waits' ? ', its launches included' : ''}`,
  }[why];
  return `${file}:${number} ${cost}${inside ? `, in ${inside}` : ''}${text ? `: ${text.trim()}` : '.'}`;
}

export function describeCauses(diagnosis: Diagnosis): VerdictLine[] {
  return [
    ...diagnosis.waste.flatMap((it) => makeVerdictLine('Why', describeFindingFact(it), 'warning')),
    ...makeVerdictLine('Line', diagnosis.line && lineWords(diagnosis.line, diagnosis.pace)),
  ];
}

export function describeCures(
  { diagnosis: { cures, pace, isTuned, healthyAt }, operators, layers: [layer] }: Analysis | TraceAnalysis,
  canTune: boolean,
): VerdictLine[] {
  const named = cures.slice(0, CURES_NAMED);
  const offersTuning = canTune && named.some(findTrialName);
  const healthy =
    healthyAt &&
    `Nothing is plainly wasted: the call runs at ${formatRoundedPercent(healthyAt)} of the card's limit. It needs a faster GPU or less work${layer ? `, of which ${layer.name} has the most` : ''}.`;
  const untuned =
    healthy || (pace === 'gpu' && operators.length === 0 ? NO_TIMELINE : (NO_CURE[pace] ?? NO_CAUSE));
  return [
    ...named.flatMap((cure, rank) => makeVerdictLine(rank === 0 ? 'Try' : 'Then', describeCureAdvice(cure))),
    ...makeVerdictLine('Try', named.length === 0 && (isTuned ? NONE_HELPED : untuned)),
    ...makeVerdictLine(
      'Tune',
      offersTuning && 'Measure again with --tune, which tries the stock cures and times each.',
    ),
  ];
}
