// The lines of a verdict that say why a call is slow ("Line", "Why", "Also") and what to try ("Try", "Then", "Tune").
import { findTrialName } from '../../analysis/cures';
import type { Finding } from '../../analysis/findings';
import type { Analysis } from '../../analysis/run-analysis';
import type { TraceAnalysis } from '../../analysis/trace-analysis';
import { describeCostlyLine } from './costly-line';
import { describeCureAdvice } from './cures';
import { describeFindingFact } from './findings';
import { makeVerdictLine, type VerdictLine } from './lines';
import { type CallNoun, chooseCallNoun } from './phrases';
import { formatRoundedPercent } from './quantities';

const MOST_CURES_NAMED = 3;

function explainLackOfCure(
  { diagnosis, operators, layers }: Analysis | TraceAnalysis,
  call: CallNoun,
): string {
  const { pace, isTuned, healthyAt } = diagnosis;
  if (isTuned) return 'No cure that --tune tried helped without changing the output.';
  if (healthyAt) {
    const costliestLayer = layers[0] ? ` The costliest layer is ${layers[0].name}.` : '';
    return `Nothing is plainly wasted: the ${call} runs at ${formatRoundedPercent(healthyAt)} of the card's limit. It needs a faster GPU or less work.${costliestLayer}`;
  }
  if (pace === 'gpu' && operators.length === 0)
    return "This file does not show what fills the GPU's time. The PyTorch probe records that.";
  if (pace === 'unclear')
    return `The GPU is mostly idle, but the ${call} is too short to show why. Put more work in one ${call}.`;
  if (pace === 'unknown')
    return 'This file has only the three clocks. The PyTorch probe records where the time goes.';
  if (pace === 'cpu')
    return 'To see why the GPU waits, record what the CPU does too, with torch.profiler or the PyTorch probe.';
  return 'This file shows no cure. The rest of the verdict says where the time goes.';
}

function describeCures(analysis: Analysis | TraceAnalysis, canTune: boolean): VerdictLine[] {
  const call = chooseCallNoun(analysis);
  const cures = analysis.diagnosis.cures.slice(0, MOST_CURES_NAMED);
  if (cures.length === 0) return makeVerdictLine('Try', explainLackOfCure(analysis, call));
  const offersTuning = canTune && cures.some(findTrialName);
  return [
    ...cures.flatMap((cure, rank) =>
      makeVerdictLine(rank === 0 ? 'Try' : 'Then', describeCureAdvice(cure, call)),
    ),
    ...makeVerdictLine(
      'Tune',
      offersTuning && 'Measure again with --tune, which tries the usual cures and times each.',
    ),
  ];
}

/** The answer: the line, the cause, and what to do. Any other waste follows it. */
export function describeAnswer(analysis: Analysis | TraceAnalysis, canTune: boolean): VerdictLine[] {
  const { waste, line, cures } = analysis.diagnosis;
  const call = chooseCallNoun(analysis);
  const describeWaste = (label: string) => (finding: Finding) =>
    makeVerdictLine(label, describeFindingFact(finding, call), 'warning');
  const cured = waste.find(({ cure }) => cure && cure.code === cures[0]?.code);
  const leads = (finding: Finding) => finding === waste[0] || finding === cured;
  return [
    ...makeVerdictLine('Line', line && describeCostlyLine(line, call)),
    ...waste.filter(leads).flatMap(describeWaste('Why')),
    ...describeCures(analysis, canTune),
    ...waste.filter((finding) => !leads(finding)).flatMap(describeWaste('Also')),
  ];
}
