// The lines of a verdict that only a script has: its pace, which step was found, and its collectives.
import type { Analysis } from '../../analysis/run-analysis';
import { formatDuration } from '../../common/units';
import { formatPlace } from './costly-line';
import { makeVerdictLine, type VerdictLine } from './lines';
import { joinReportSentences } from './phrases';
import { formatCountedNoun, formatRoundedPercent } from './quantities';

const BORDERS = {
  optimizer: 'From one optimizer step to the next',
  loop: 'One round of the loop',
  line: 'From one run of the given line to the next',
};

export function describePace({ run: { freeMs }, slowTail }: Analysis): string | undefined {
  if (!freeMs) return undefined;
  const steps = formatCountedNoun(freeMs.samples?.length ?? 0, 'step');
  const mean = slowTail ? `, but ${formatDuration(slowTail.meanMs)} on average` : '';
  return `${formatDuration(freeMs.median)} a step, as the loop runs free (median of ${steps})${mean}.`;
}

export function describeScript({ run: { script, freeMs, wallMs }, slowSteps }: Analysis): VerdictLine[] {
  if (!script) return [];
  const { border, step, ranks, collectiveShare } = script;
  const stepText = joinReportSentences(
    `${BORDERS[border]}${step ? `, at ${formatPlace(step)}` : ''}.`,
    freeMs
      ? `With a sync between steps, one takes ${formatDuration(wallMs.median)}.`
      : 'The script ended early, so its steps were timed only with a sync between them.',
    slowSteps &&
      `${formatCountedNoun(slowSteps.slowRuns, 'slow step')} took about ${formatDuration(slowSteps.slowMs)}, as one with validation or a checkpoint does. With those, the mean is ${formatDuration(slowSteps.meanMs)}.`,
  );
  const ranksText = joinReportSentences(
    `This is rank 0 of ${String(ranks)}.`,
    collectiveShare !== undefined &&
      `Collectives, such as the all-reduce, are under way for ${formatRoundedPercent(collectiveShare)} of the profiled step.`,
  );
  return [
    ...makeVerdictLine('Step', stepText),
    ...makeVerdictLine('Ranks', ranks !== undefined && ranksText),
  ];
}
