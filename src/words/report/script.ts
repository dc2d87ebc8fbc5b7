// The lines of a verdict that only a script has: its pace, which step was found, and its collectives.
import type { Analysis } from '../../analysis/run-analysis';
import { formatDuration } from '../../common/units';
import { formatPlace } from './costly-line';
import { makeVerdictLine, type VerdictLine } from './lines';
import { joinReportSentences } from './phrases';
import { formatCountedNoun, formatRoundedPercent } from './quantities';

const BORDERS = {
  optimizer: 'A step lasts from one optimizer.step() to the next',
  loop: 'A step is one round of the loop',
  line: 'A step begins at the line that you gave',
};

export function describePace({ run: { freeMs }, slowTail }: Analysis): string | undefined {
  if (!freeMs) return undefined;
  const steps = formatCountedNoun(freeMs.samples?.length ?? 0, 'step');
  const mean = slowTail ? `, but ${formatDuration(slowTail.meanMs)} on average` : '';
  return `${formatDuration(freeMs.median)} (median of ${steps}, as the loop runs freely)${mean}.`;
}

export function describeScript({ run: { script, freeMs, wallMs }, slowSteps }: Analysis): VerdictLine[] {
  if (!script) return [];
  const { border, step, ranks, collectiveShare } = script;
  const stepText = joinReportSentences(
    `${BORDERS[border]}${step ? `, at ${formatPlace(step)}` : ''}.`,
    freeMs
      ? `With a sync between steps, a step takes ${formatDuration(wallMs.median)}.`
      : 'The script ended early, so its steps were timed only with a sync between them.',
    slowSteps &&
      `${formatCountedNoun(slowSteps.slowRuns, 'slow step')} took about ${formatDuration(slowSteps.slowMs)}, perhaps for validation or a checkpoint. They bring the mean to ${formatDuration(slowSteps.meanMs)}.`,
  );
  const ranksText = joinReportSentences(
    `This is rank 0 of ${String(ranks)}.`,
    collectiveShare !== undefined &&
      `Collectives, such as the all-reduce, are under way for ${formatRoundedPercent(collectiveShare)} of the profiled step.`,
  );
  return [
    ...makeVerdictLine('Script', stepText),
    ...makeVerdictLine('Ranks', ranks !== undefined && ranksText),
  ];
}
