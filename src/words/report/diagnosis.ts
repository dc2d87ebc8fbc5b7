// The lines of a verdict that say why a call is slow ("Why", "Line") and what to try ("Try", "Then", "Tune").
import type { Bottleneck } from '../../analysis/bottleneck';
import { findTrialName } from '../../analysis/cures';
import type { CostlyLine } from '../../analysis/costly-line';
import type { Diagnosis } from '../../analysis/diagnosis';
import type { Analysis } from '../../analysis/run-analysis';
import type { TraceAnalysis } from '../../analysis/trace-analysis';
import { describeCureAdvice } from './cures';
import { describeFindingFact } from './findings';
import { makeVerdictLine, type VerdictLine } from './lines';
import { formatCountedNoun, formatRoundedPercent } from './quantities';

const MOST_CURES_NAMED = 3;

function describeLineCost({ share, why, waits = 1 }: CostlyLine, pace: Bottleneck): string {
  const percent = formatRoundedPercent(share);
  if (why === 'cpu') return `takes ${percent} of the CPU's time`;
  if (why === 'slow-runs') return `takes ${percent} of the CPU's time in the slow runs`;
  const times = waits > 1 ? ` ${formatCountedNoun(waits, 'time')}` : '';
  // The share of a line that waits in a loop includes its launches, so it exceeds the call's time spent
  // waiting.
  const launches = pace === 'waits' ? ', its launches included' : '';
  return `waits for the GPU${times} and takes ${percent} of the call${launches}`;
}

/** Writes "train.py:30 takes 60% of the CPU's time, in Image.resize: image = load(path)". */
function describeCostlyLine(costly: CostlyLine, pace: Bottleneck): string {
  const inside = costly.inside ? `, in ${costly.inside}` : '';
  const source = costly.text ? `: ${costly.text.trim()}` : '.';
  return `${costly.file}:${costly.line} ${describeLineCost(costly, pace)}${inside}${source}`;
}

export function describeCauses({ waste, line, pace }: Diagnosis): VerdictLine[] {
  return [
    ...waste.flatMap((finding) => makeVerdictLine('Why', describeFindingFact(finding), 'warning')),
    ...makeVerdictLine('Line', line && describeCostlyLine(line, pace)),
  ];
}

function explainLackOfCure({ diagnosis, operators, layers }: Analysis | TraceAnalysis): string {
  const { pace, isTuned, healthyAt } = diagnosis;
  if (isTuned) return 'No cure that --tune tried helped with the same output.';
  if (healthyAt) {
    const costliestLayer = layers[0] ? `, of which ${layers[0].name} has the most` : '';
    return `Nothing is plainly wasted: the call runs at ${formatRoundedPercent(healthyAt)} of the card's limit. It needs a faster GPU or less work${costliestLayer}.`;
  }
  if (pace === 'gpu' && operators.length === 0)
    return "This file does not show what fills the GPU's time. The torch probe records that.";
  if (pace === 'unclear')
    return 'The GPU is mostly idle, but too briefly to name a cause. Measure more work in one call.';
  if (pace === 'unknown')
    return 'This file has only the three clocks. The torch probe records where the time goes.';
  if (pace === 'cpu')
    return "Record the CPU's calls too, with torch.profiler or the torch probe, to see why the GPU waits.";
  return 'The recording does not show a cure. The lines above say where the time goes.';
}

export function describeCures(analysis: Analysis | TraceAnalysis, canTune: boolean): VerdictLine[] {
  const cures = analysis.diagnosis.cures.slice(0, MOST_CURES_NAMED);
  if (cures.length === 0) return makeVerdictLine('Try', explainLackOfCure(analysis));
  const offersTuning = canTune && cures.some(findTrialName);
  return [
    ...cures.flatMap((cure, rank) => makeVerdictLine(rank === 0 ? 'Try' : 'Then', describeCureAdvice(cure))),
    ...makeVerdictLine(
      'Tune',
      offersTuning && 'Measure again with --tune, which tries the stock cures and times each.',
    ),
  ];
}
