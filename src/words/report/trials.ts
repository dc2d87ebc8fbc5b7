// The report's words for the trials of --tune: the winner, the code to paste, and the cells of each trial's
// row.
import { buildTunedSample } from '../../analysis/cures/tuned-samples';
import {
  findFastestGain,
  findWinningTrial,
  isTimed,
  judgeTuningOutcome,
  type TimedTrial,
  type Trial,
  type TuningOutcome,
  type UntimedTrial,
} from '../../analysis/trials';
import { formatDuration, formatNumber } from '../../common/units';
import { STOPPED } from '../../recording/schema/trials';
import { codeComments } from '../en/code-comments';
import { fillComment } from '../placeholders';
import { type Cell, makeVerdictLine, type OptionalText, type VerdictLine } from './lines';
import { formatOutputError, joinReportSentences } from './phrases';
import { formatAmount, formatPrecisePercent } from './quantities';
import { describeUntimedReason } from './trial-failures';

/** What a check of the outputs covered, where that was more or less than plain calls. */
const OUTPUT_CHECK_NOTES = {
  calls: undefined,
  seeded: 'The calls drew their random numbers from the same seed.',
  steps: 'That covers the first steps of training only, with dropout off, and says nothing of convergence.',
};

/** The names that a winner's Python may use, and what the user must bind each to. */
const NAMES_IN_PASTED_CODE = {
  call: 'the function that you time',
  model: 'your network',
  models: 'a list of your networks',
};

const WHY_NO_WINNER: Record<Exclude<TuningOutcome, 'won'>, string> = {
  stopped: 'None yet: the tuning was stopped before all the cures were tried.',
  'none-applies': 'Nothing was tried: none of the cures applies.',
  'none-ran':
    'Nothing was tried: no cure could run. The workload must allow being built twice in one process.',
  unverified:
    'None: a cure was faster, but its output could not be checked. Return a result that repeats, holds only data, and keeps classes and counts as integers.',
  'none-helped': 'Nothing helped: no cure that was tried is clearly faster and keeps the output.',
};

const formatFactor = (ratio: number) => `${ratio < 10 ? ratio.toFixed(2) : formatNumber(ratio)}×`;

export function formatSetUpTime(seconds: number): string {
  return seconds < 1 ? 'under 1 s' : `${formatAmount(Math.round(seconds))} s`;
}

export function formatMemoryChange({ before, after }: NonNullable<Trial['memoryMiB']>): string {
  const change = Math.round(after - before);
  return change === 0 ? 'the same' : `${formatAmount(Math.abs(change))} MiB ${change > 0 ? 'more' : 'less'}`;
}

function describeWinnerOutput({ output, outputs, checked = 'calls' }: TimedTrial): string {
  const changes = [
    outputs?.relative && `the values by at most ${formatOutputError(outputs)}`,
    outputs?.weights && `the weights' updates by ${formatPrecisePercent(outputs.weights)}`,
  ].filter(Boolean);
  return joinReportSentences(
    output === 'equal' ? 'Equal to the last bit.' : `Rounding moves ${changes.join(', and ')}.`,
    OUTPUT_CHECK_NOTES[checked],
  );
}

function describeWinnerCosts({ setupSeconds, memoryMiB }: TimedTrial): string {
  return joinReportSentences(
    setupSeconds !== undefined && `Set-up in the first calls: ${formatSetUpTime(setupSeconds)}.`,
    memoryMiB && `Reserved GPU memory: ${formatMemoryChange(memoryMiB)}.`,
  );
}

/** Names the best cure for a user who cannot accept the winner's rounding. */
function describeBestExactCure(trials: Trial[]): string {
  const exact = trials.filter(isTimed).find((trial) => trial.isBestExact);
  if (!exact) return 'No cure that was faster left the output exactly equal.';
  return `The best cure that leaves the output exactly equal is ${exact.name}: ${formatFactor(exact.speedup)} faster in its trial.`;
}

function explainHowToPaste({ reusable, lines }: TimedTrial): string {
  if (!reusable)
    return 'Tune again to get lines to paste. The lines in this file are unsafe, or use private parts of PyTorch.';
  const isUsed = (name: string) =>
    lines.some((line) => new RegExp(`^(for each_model in |def )?${name}\\b`).test(line));
  const meanings = Object.entries(NAMES_IN_PASTED_CODE)
    .filter(([name]) => isUsed(name))
    .map(([name, meaning]) => `${name} is ${meaning}`);
  return `Run these lines once${meanings.length > 0 ? `, where ${meanings.join(', and ')}` : ''}.`;
}

function explainLackOfWinner(trials: Trial[]): OptionalText {
  const unconfirmed = findFastestGain(trials);
  if (unconfirmed)
    return `None yet. ${unconfirmed.name} was ${formatFactor(unconfirmed.speedup)} faster, but the tuning was stopped before it was measured again.`;
  const outcome = judgeTuningOutcome(trials);
  return outcome !== 'won' && WHY_NO_WINNER[outcome];
}

export function describeTuning(trials: Trial[]): VerdictLine[] {
  const winner = findWinningTrial(trials);
  if (!winner) return makeVerdictLine('Winner', explainLackOfWinner(trials));
  const times = `from ${formatDuration(winner.beforeMs)} to ${formatDuration(winner.afterMs)}`;
  const gain = `${winner.name}: ${formatFactor(winner.speedup)} faster, ${times}, in a fresh pair.`;
  return [
    ...makeVerdictLine('Winner', gain, 'good'),
    ...makeVerdictLine('Output', describeWinnerOutput(winner)),
    ...makeVerdictLine('Costs', describeWinnerCosts(winner)),
    ...makeVerdictLine('Exact', winner.output === 'close' && describeBestExactCure(trials)),
    ...makeVerdictLine('Paste', explainHowToPaste(winner)),
  ];
}

/**
 * Lists the Python that the winner ran. If that is unsafe to reuse, a sample of the same cures takes its
 * place.
 */
export function listWinnerCode({ reusable, lines, cures, checked }: TimedTrial): string[] {
  if (reusable) return lines;
  return buildTunedSample(cures, checked === 'steps').map((line) => fillComment(line, codeComments));
}

export function describeTrialSpeedup({ outcome, speedup, isWinner }: TimedTrial): Cell {
  if (outcome === 'faster')
    return { text: `${formatFactor(speedup)} faster`, tone: isWinner ? 'good' : 'strong' };
  if (outcome === 'slower') return { text: `${formatFactor(1 / speedup)} slower` };
  return {
    text: `${formatFactor(speedup)}, ${outcome === 'no-gain' ? 'no gain' : 'ruled out'}`,
    tone: 'faint',
  };
}

export function describeTrialOutput({ output, outputs, error = 1 }: TimedTrial): Cell {
  if (output === 'equal') return { text: output };
  const updates = outputs?.weights ? `; updates ${formatPrecisePercent(outputs.weights)}` : '';
  const difference = formatPrecisePercent(error) + updates;
  if (output === 'close') return { text: `within ${difference}` };
  // An error of 100% or more says only that the outputs have nothing in common.
  const hasUsefulError = output === 'differs' && error < 1;
  return { text: hasUsefulError ? `differs by ${difference}` : output, tone: 'warning' };
}

export function describeUntimedTrial(trial: UntimedTrial): Cell {
  const isStopped = trial.outcome === 'skipped' && trial.reason === STOPPED;
  const reason = isStopped ? 'the tuning was stopped first' : describeUntimedReason(trial);
  return { text: `${trial.outcome}: ${reason}`, tone: trial.outcome === 'failed' ? 'warning' : 'faint' };
}
