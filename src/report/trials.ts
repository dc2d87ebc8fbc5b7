import { greatest } from 'd3-array';
import { isTimed, type TimedTrial, type Trial, winnerOf } from '../measurement/analysis/trials';
import { STOPPED } from '../measurement/formats/trials';
import { formatDuration, formatNumber } from '../measurement/units';
import { amount, percent } from './quantities';
import { originOf, type Result, runsOf } from './report';
import { type Cell, type Table, type VerdictLine } from './table';
import { ifKnown } from '../common/if-known';

/** What the report of a tuned run opens with. */
export interface TrialsSection {
  heading: string;
  lines: VerdictLine[];
  /** The winner's Python, exactly as it was run. */
  code: string[];
  tables: Table[];
}

const CHECKED = {
  calls: '',
  seeded: ' The calls drew their random numbers from the same seed.',
  steps: ' That covers the first steps of training only, and says nothing of convergence.',
};

const times = (ratio: number) => `${ratio < 10 ? ratio.toFixed(2) : formatNumber(ratio)}×`;
const seconds = (value: number) => (value < 1 ? 'under 1 s' : `${amount(Math.round(value))} s`);
const errorText = (error = 0) => (error < 1e-4 ? '0.01%' : percent(error));

function memoryText({ before, after }: NonNullable<Trial['memoryMiB']>): string {
  const change = Math.round(after - before);
  return change === 0 ? 'the same' : `${amount(Math.abs(change))} MiB ${change > 0 ? 'more' : 'less'}`;
}

function outputLine({ output, error, checked = 'calls' }: TimedTrial): VerdictLine {
  if (output === 'unverified') {
    const text = 'Unverified: the call returns no result that repeats. Check the result yourself.';
    return { label: 'Output', text, tone: 'warning' };
  }
  const likeness =
    output === 'equal'
      ? 'Equal to the last bit.'
      : `It rounds differently: by at most ${errorText(error)} of the largest value.`;
  return { label: 'Output', text: likeness + CHECKED[checked] };
}

function winnerLines(winner: TimedTrial, exact?: TimedTrial): VerdictLine[] {
  const { name, speedup, beforeMs, afterMs, setupSeconds, memoryMiB, lines, cures } = winner;
  const costs = [
    ifKnown(setupSeconds, (it) => `Set-up in the first calls: ${seconds(it)}.`),
    ifKnown(memoryMiB, (it) => `GPU memory: ${memoryText(it)}.`),
  ].filter(Boolean);
  const exactText = exact
    ? `The best cure with an equal output is ${exact.name}: ${times(exact.speedup)} faster in its trial.`
    : 'No cure gained with an equal output.';
  const paste = [
    'Run these lines once, where call is the function that you time',
    lines.some((line) => line.startsWith('model')) ? ' and model is its network.' : '.',
    cures.includes('graph')
      ? ' A graph runs no Python and rereads the same tensors: copy each new input into them.'
      : '',
    cures.some((it) => ['graph', 'reduce-overhead'].includes(it))
      ? ' The next call overwrites the result: clone what you keep.'
      : '',
  ];
  const change = `${formatDuration(beforeMs)} to ${formatDuration(afterMs)}`;
  return [
    { label: 'Winner', text: `${name}: ${times(speedup)} faster, from ${change}, in a fresh pair.` },
    outputLine(winner),
    ...(costs.length > 0 ? [{ label: 'Costs', text: costs.join(' ') }] : []),
    ...(winner.output === 'close' ? [{ label: 'Exact', text: exactText }] : []),
    { label: 'Paste', text: paste.join('') },
  ];
}

function noWinnerText(trials: Trial[]): string {
  const fastest = (outcome: Trial['outcome']) =>
    greatest(
      trials.filter(isTimed).filter((it) => it.outcome === outcome),
      (it) => it.speedup,
    );
  const unconfirmed = fastest('faster');
  if (unconfirmed)
    return `None yet. ${unconfirmed.name} read ${times(unconfirmed.speedup)}, but the tuning was stopped before it was measured again.`;
  if (trials.some((it) => it.outcome === 'skipped' && it.reason === STOPPED))
    return 'None yet: the tuning was stopped before all the cures were tried.';
  if (trials.every((it) => it.outcome === 'skipped')) return 'Nothing helped: none of the cures applies.';
  if (!trials.some(isTimed)) return 'Nothing helped: every cure that was tried failed.';
  return 'Nothing helped: no cure was clearly faster with the same output.';
}

function speedupCell({ outcome, speedup, isWinner }: TimedTrial): Cell {
  if (outcome === 'faster') return { text: `${times(speedup)} faster`, tone: isWinner ? 'good' : 'strong' };
  if (outcome === 'slower') return { text: `${times(1 / speedup)} slower` };
  return { text: `${times(speedup)}, ${outcome === 'no-gain' ? 'no gain' : 'barred'}`, tone: 'faint' };
}

function outputCell({ output, error }: TimedTrial): Cell {
  if (output === 'close') return { text: `within ${errorText(error)}` };
  if (output === 'equal') return { text: output };
  const isMeasured = output === 'differs' && error !== undefined && error < 1;
  return { text: isMeasured ? `differs by ${percent(error)}` : output, tone: 'warning' };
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
        { text: ifKnown(trial.setupSeconds, seconds) ?? '' },
        { text: ifKnown(trial.memoryMiB, memoryText) ?? '' },
      ],
    }));
  const others = trials.flatMap((trial) => {
    if (isTimed(trial)) return [];
    const cell: Cell =
      trial.outcome === 'failed'
        ? { text: `failed: ${trial.reason}`, tone: 'warning' }
        : {
            text: `skipped: ${trial.reason === STOPPED ? 'the tuning was stopped first' : trial.reason}`,
            tone: 'faint',
          };
    return { label: trial.name, cells: [cell] };
  });
  return [
    { title: 'Trials', columns: ['Speed-up', 'Output', 'Set-up', 'GPU memory'], rows: timed },
    { title: 'Not timed', columns: [], rows: others },
  ].filter(({ rows }) => rows.length > 0);
}

export function trialsSections(results: Result[]): TrialsSection[] {
  return runsOf(results).flatMap((result) => {
    const { trials } = result.analysis;
    if (!trials?.length) return [];
    const winner = winnerOf(trials);
    const exact = trials.filter(isTimed).find((it) => it.isBestExact);
    return {
      heading: `Cures tried on ${originOf(result)}`,
      lines: winner ? winnerLines(winner, exact) : [{ label: 'Winner', text: noWinnerText(trials) }],
      code: winner?.lines ?? [],
      tables: trialTables(trials),
    };
  });
}
