import { greatest } from 'd3-array';
import {
  type TuningOutcome,
  judgeTuningOutcome,
  isTimed,
  type TimedTrial,
  type Trial,
  findWinningTrial,
} from '../../analysis/trials';
import { buildTunedSample } from '../../analysis/cures/tuned-samples';
import { STOPPED } from '../../recording/schema/trials';
import { mapDefined } from '../../common/map-defined';
import { codeComments } from '../en/code-comments';
import { fillComment } from '../placeholders';
import { describeUntimedReason } from './trial-failures';
import { formatDuration, formatNumber } from '../../common/units';
import { formatAmount, formatOutputError, formatPrecisePercent } from './quantities';
import { formatOrigin } from '../../report/names';
import { type Result, listRunResults } from '../../report/report';
import { type Cell, makeVerdictLine, type Section, type Table, type VerdictLine } from '../../report/table';

const CHECKED = {
  calls: '',
  seeded: ' The calls drew their random numbers from the same seed.',
  steps: ' That covers the first steps of training only, with dropout off, and says nothing of convergence.',
};

const PASTED_NAMES = {
  call: 'the function that you time',
  model: 'your network',
  models: 'a list of your networks',
};

const NO_WINNER: Record<Exclude<TuningOutcome, 'won'>, string> = {
  stopped: 'None yet: the tuning was stopped before all the cures were tried.',
  'none-applies': 'Nothing was tried: none of the cures applies.',
  'none-ran':
    'Nothing was tried: no cure could run. The workload must allow being built twice in one process.',
  unverified:
    'None: a cure was faster, but its output could not be checked. Return a result that repeats, holds only data, and keeps classes and counts as integers.',
  'none-helped': 'Nothing helped: no cure that was tried is clearly faster with the same output.',
};

const times = (ratio: number) => `${ratio < 10 ? ratio.toFixed(2) : formatNumber(ratio)}×`;
const seconds = (value: number) => (value < 1 ? 'under 1 s' : `${formatAmount(Math.round(value))} s`);

function memoryText({ before, after }: NonNullable<Trial['memoryMiB']>): string {
  const change = Math.round(after - before);
  return change === 0 ? 'the same' : `${formatAmount(Math.abs(change))} MiB ${change > 0 ? 'more' : 'less'}`;
}

function outputLine({ output, outputs, checked = 'calls' }: TimedTrial): VerdictLine {
  const rounding = [
    outputs?.relative && `the values by at most ${formatOutputError(outputs)}`,
    outputs?.weights && `the weights' updates by ${formatPrecisePercent(outputs.weights)}`,
  ].filter(Boolean);
  const likeness =
    output === 'equal' ? 'Equal to the last bit.' : `Rounding moves ${rounding.join(', and ')}.`;
  return { label: 'Output', text: likeness + CHECKED[checked] };
}

function howToPaste({ reusable, lines }: TimedTrial): string {
  if (!reusable)
    return 'Tune again for lines to paste. Those that an older version ran are unsafe, or use private parts of PyTorch.';
  const names = Object.entries(PASTED_NAMES).filter(([name]) =>
    lines.some((it) => new RegExp(`^(for each_model in |def )?${name}\\b`).test(it)),
  );
  return `Run these lines once${names.length > 0 ? `, where ${names.map((it) => it.join(' is ')).join(', and ')}` : ''}.`;
}

function winnerLines(winner: TimedTrial, exact?: TimedTrial): VerdictLine[] {
  const { name, speedup, beforeMs, afterMs, setupSeconds, memoryMiB } = winner;
  const costs = [
    mapDefined(setupSeconds, (it) => `Set-up in the first calls: ${seconds(it)}.`),
    mapDefined(memoryMiB, (it) => `Reserved GPU memory: ${memoryText(it)}.`),
  ].filter(Boolean);
  const exactText = exact
    ? `The best cure with an equal output is ${exact.name}: ${times(exact.speedup)} faster in its trial.`
    : 'No cure gained with an equal output.';
  const change = `${formatDuration(beforeMs)} to ${formatDuration(afterMs)}`;
  return [
    {
      label: 'Winner',
      text: `${name}: ${times(speedup)} faster, from ${change}, in a fresh pair.`,
      tone: 'good',
    },
    outputLine(winner),
    ...makeVerdictLine('Costs', costs.join(' ')),
    ...makeVerdictLine('Exact', winner.output === 'close' && exactText),
    { label: 'Paste', text: howToPaste(winner) },
  ];
}

function noWinnerText(trials: Trial[], ending: Exclude<TuningOutcome, 'won'>): string {
  const unconfirmed = greatest(
    trials.filter(isTimed).filter((it) => it.outcome === 'faster'),
    (it) => it.speedup,
  );
  return unconfirmed
    ? `None yet. ${unconfirmed.name} read ${times(unconfirmed.speedup)}, but the tuning was stopped before it was measured again.`
    : NO_WINNER[ending];
}

function speedupCell({ outcome, speedup, isWinner }: TimedTrial): Cell {
  if (outcome === 'faster') return { text: `${times(speedup)} faster`, tone: isWinner ? 'good' : 'strong' };
  if (outcome === 'slower') return { text: `${times(1 / speedup)} slower` };
  return { text: `${times(speedup)}, ${outcome === 'no-gain' ? 'no gain' : 'barred'}`, tone: 'faint' };
}

function outputCell({ output, outputs, error = 1 }: TimedTrial): Cell {
  const weights = outputs?.weights ? `; updates ${formatPrecisePercent(outputs.weights)}` : '';
  if (output === 'close') return { text: `within ${formatPrecisePercent(error)}${weights}` };
  if (output === 'equal') return { text: output };
  const isMeasured = output === 'differs' && error < 1;
  return {
    text: isMeasured ? `differs by ${formatPrecisePercent(error)}${weights}` : output,
    tone: 'warning',
  };
}

function trialTables(trials: Trial[]): Table[] {
  const timed = trials
    .filter(isTimed)
    .sort((a, b) => Number(b.isWinner) - Number(a.isWinner) || b.speedup - a.speedup)
    .map((trial) => ({
      label: trial.name,
      cells: [
        speedupCell(trial),
        outputCell(trial),
        { text: mapDefined(trial.setupSeconds, seconds) ?? '' },
        { text: mapDefined(trial.memoryMiB, memoryText) ?? '' },
      ],
    }));
  const others = trials.flatMap((trial) => {
    if (isTimed(trial)) return [];
    const reason = describeUntimedReason(trial);
    const text = `${trial.outcome}: ${reason === STOPPED ? 'the tuning was stopped first' : reason}`;
    const cell: Cell = { text, tone: trial.outcome === 'failed' ? 'warning' : 'faint' };
    return { label: trial.name, cells: [cell] };
  });
  return [
    { title: 'Trials', columns: ['Speed-up', 'Output', 'Set-up', 'Reserved memory'], rows: timed },
    { title: 'Not timed', columns: [], rows: others },
  ].filter(({ rows }) => rows.length > 0);
}

/** What the report of a tuned run opens with. */
export function buildTrialSections(results: Result[]): Section[] {
  return listRunResults(results).flatMap((result) => {
    const { trials } = result.analysis;
    if (!trials?.length) return [];
    const [winner, ending] = [findWinningTrial(trials), judgeTuningOutcome(trials)];
    const exact = trials.filter(isTimed).find((it) => it.isBestExact);
    return {
      heading: `Cures tried on ${formatOrigin(result)}`,
      lines: winner
        ? winnerLines(winner, exact)
        : makeVerdictLine('Winner', ending !== 'won' && noWinnerText(trials, ending)),
      code:
        winner &&
        (winner.reusable
          ? winner.lines
          : buildTunedSample(winner.cures, winner.checked === 'steps').map((it) =>
              fillComment(it, codeComments),
            )),
      tables: trialTables(trials),
    };
  });
}
