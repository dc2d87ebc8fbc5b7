// The story of a change to the code: the lines that differ between the two sides of a pair, and what they do.
import { buildBackendSample, findAttentionBackend } from '../analysis/attention-backend';
import { buildTunedSample } from '../analysis/cures/tuned-samples';
import { findSharedWork, findShownMechanism, isSlowSetUp } from '../analysis/mechanisms';
import { listChangedSwitches } from '../analysis/switches';
import { findWinningTrial, type TimedTrial } from '../analysis/trials';
import { ExpectedError } from '../common/errors';
import { mapDefined } from '../common/map-defined';
import { toScreenText } from '../common/screen-text';
import { canShowWholeDiff, countChangedLines, diffCodeLines, type DiffLine } from '../parts/code/diff';
import { splitCodeLines } from '../parts/code/listing';
import { maskStringsAndComment, parseAssignment } from '../parts/code/python';
import type { LayoutKit } from '../parts/layout-kit';
import type { Props } from '../props/props';
import type { Run } from '../recording/run';
import type { Words } from '../words';
import { formatCounted, formatTinyPercent, formatWholeNumber } from '../words/figures';
import { fillComment, type TextFormatter } from '../words/placeholders';
import type { PairStory } from './pair';
import { isGain } from './pair-wording';

type ChangeTexts = Words['comparison']['change'];

export interface ChangeStory {
  pair: PairStory;
  /**
   * Where the lines come from:
   * - `author`: the `codeChange` prop.
   * - `trial`: the exact lines that the winner of --tune ran.
   * - `sample`: a short sample of that winner's cures, if its exact lines are too long to show.
   * - `switch`: a recorded setting that differs between the two runs, such as TF32.
   * - `backend`: a sample that chooses the backend of attention on which the faster side ran.
   */
  source: 'author' | 'trial' | 'sample' | 'switch' | 'backend';
  lines: DiffLine[];
  /** The number of changed lines. A sample's lines are not the real ones, so they are not counted. */
  count?: number;
  /** The key of the text that says what the change does. */
  effect: keyof ChangeTexts['effects'];
  /** The key of the text that says whether the output stayed the same. */
  output: keyof ChangeTexts['outputs'];
  isSlowToSetUp: boolean;
  say: TextFormatter;
}

/** The changed lines, with the cures and the trial that they stand for, if those are known. */
type CodeChange = Pick<ChangeStory, 'source' | 'lines'> & { cures?: string[]; trial?: TimedTrial };

/** Turns the `codeChange` prop into a diff. */
export function diffCodeChange(codeChange: Props['codeChange']): DiffLine[] | undefined {
  const before = splitCodeLines(codeChange?.before ?? '');
  const after = splitCodeLines(codeChange?.after ?? '');
  // Studio's form starts both fields as empty texts, which counts as no change being given.
  if (before.length + after.length === 0) return undefined;
  const lines = diffCodeLines(before, after);
  if (countChangedLines(lines) > 0) return lines;
  throw new ExpectedError('Invalid prop "codeChange": "before" and "after" are the same code.');
}

/** Returns the winner of --tune, if this pair is the one that confirmed it. */
export function findConfirmedWinner({ sides, comparison }: PairStory): TimedTrial | undefined {
  return comparison.paired ? findWinningTrial(sides[0].trials) : undefined;
}

/**
 * Puts a trial's own lines before the timed line. A trial that wraps `call()` needs the timed line as a lambda
 * named `call`. The result is empty if the timed line cannot be written that way.
 */
function buildExactDiff(trial: TimedTrial, timedLine: string): DiffLine[] {
  const added = splitCodeLines(trial.lines.join('\n')).map((text): DiffLine => ({ sign: '+', text }));
  if (!trial.reusable || added.length === 0) return [];
  const keep = (text: string): DiffLine => ({ sign: ' ', text });
  const usesCall = added.some(({ text }) => /\bcall\b/.test(maskStringsAndComment(text)));
  if (!usesCall) return [...added, keep(timedLine)];
  const assignment = parseAssignment(timedLine);
  const wouldCallItself = /(?<![\w.])call\b/.test(maskStringsAndComment(timedLine));
  if (!assignment || wouldCallItself) return [];
  return [keep(`call = lambda: ${assignment.value}`), ...added, keep(`${assignment.target}call()`)];
}

function findTunedChange(pair: PairStory, words: Words): CodeChange | undefined {
  const trial = findConfirmedWinner(pair);
  if (!trial) return undefined;
  const { code, mode } = pair.sides[0];
  const exactDiff = buildExactDiff(trial, code);
  const sampleDiff = buildTunedSample(trial.cures, mode === 'training').map((line): DiffLine => {
    const text = fillComment(line, words.profile.cure.comments);
    return { sign: text.trim() === 'y = model(x)' ? ' ' : '+', text };
  });
  if (exactDiff.length + sampleDiff.length === 0) return undefined;
  const definesFunction = exactDiff.some(({ text }) => /^\s*def /.test(text));
  const isExactDiffShort = exactDiff.length > 0 && canShowWholeDiff(exactDiff) && !definesFunction;
  return isExactDiffShort || sampleDiff.length === 0
    ? { source: 'trial', lines: exactDiff, trial, cures: trial.cures }
    : { source: 'sample', lines: sampleDiff, trial, cures: trial.cures };
}

function findSwitchChange({ sides: [before, after], comparison }: PairStory): CodeChange | undefined {
  const switches = listChangedSwitches(before.run, after.run, comparison);
  const [firstSwitch] = switches;
  if (!firstSwitch) return undefined;
  const listLines = (run: Run) => [
    ...switches.filter((it) => it.isSet(run)).map((it) => it.line),
    before.code,
  ];
  const isOneSwitchTurnedOn = switches.length === 1 && firstSwitch.isSet(after.run);
  return {
    source: 'switch',
    lines: diffCodeLines(listLines(before.run), listLines(after.run)),
    cures: isOneSwitchTurnedOn ? firstSwitch.cures : undefined,
  };
}

function findBackendChange({ sides, wording }: PairStory): CodeChange | undefined {
  const [before, after] = sides.map(({ run }) => findAttentionBackend(run));
  if (!after || after === before || !isGain(wording) || findSharedWork(sides) !== 'attention')
    return undefined;
  return { source: 'backend', lines: buildBackendSample(after).map((text) => ({ sign: '+', text })) };
}

/** A film names an effect only if the change gained time, and the recordings show the cure's mechanism at work. */
function chooseEffectKey(
  { sides: [before, after], wording }: PairStory,
  cures: string[],
): ChangeStory['effect'] {
  if (!isGain(wording)) return 'other';
  const mechanisms = cures.flatMap((cure) => findShownMechanism(cure, before.run, after.run) ?? []);
  const lowersPrecision = mechanisms.some((it) => ['tf32', 'bf16', 'fp16'].includes(it));
  if (lowersPrecision && mechanisms.includes('compile')) return 'together';
  return mechanisms[0] ?? 'other';
}

/** `authorsDiff` comes from the `codeChange` prop, and wins over anything that the recordings show. */
export function buildChangeStory(
  pair: PairStory,
  authorsDiff: DiffLine[] | undefined,
  { words, sayWith }: LayoutKit,
): ChangeStory | undefined {
  const change: CodeChange | undefined = authorsDiff
    ? { source: 'author', lines: authorsDiff }
    : (findTunedChange(pair, words) ?? findSwitchChange(pair) ?? findBackendChange(pair));
  if (!change) return undefined;
  const { source, lines, cures = [], trial } = change;
  const { comparison, sides } = pair;
  const count = source === 'sample' || source === 'backend' ? undefined : countChangedLines(lines);
  const outputError = comparison.paired ? sides[0].run.pair?.outputs?.relative : undefined;
  const outputKeys = {
    same: outputError ? 'close' : 'same',
    // Recordings that were made apart have only hashes, which rounding alone makes unequal.
    different: comparison.work === 'output-differs' ? 'differs' : 'unverified',
    unknown: 'unverified',
  } as const;
  const setupSeconds = trial?.setupSeconds ?? 0;
  return {
    pair,
    source,
    lines,
    count,
    effect: chooseEffectKey(pair, cures),
    output: outputKeys[comparison.likeness.output],
    isSlowToSetUp: isSlowSetUp(setupSeconds),
    say: sayWith({
      ...pair.figures,
      lines: mapDefined(count, (it) => formatCounted(it, 'lines', words)),
      cure: trial && toScreenText(trial.name),
      error: mapDefined(outputError, (it) => formatTinyPercent(it, words)),
      setup: trial && `${formatWholeNumber(Math.round(setupSeconds), words)}\u00a0${words.notation.units.s}`,
    }),
  };
}
