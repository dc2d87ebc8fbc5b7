import { mapDefined } from '../common/map-defined';
import { toScreenText } from '../common/screen-text';
import { buildTunedSample } from '../analysis/cures/tuned-samples';
import { isSlowSetUp, findShownMechanism } from '../analysis/mechanisms';
import { listChangedSwitches } from '../analysis/switches';
import { type TimedTrial, findWinningTrial } from '../analysis/trials';
import type { Run } from '../recording/run';
import { countChangedLines, type DiffLine, diffCodeLines, canShowWholeDiff } from '../parts/code/diff';
import { splitCodeLines } from '../parts/code/listing';
import { parseAssignment, maskStringsAndComment } from '../parts/code/python';
import type { LayoutKit } from '../parts/layout-kit';
import type { Words } from '../words';
import { formatTinyPercent } from '../words/figures';
import { type TextFormatter, fillComment } from '../words/placeholders';
import type { PairStory } from './pair';

type Cases = Words['comparison']['change'];

/** What was done to the code between the two sides of a pair. */
export interface ChangeStory {
  pair: PairStory;
  /** Where the lines come from. A winner of --tune gives its own (`trial`), or else its cures' `sample`. */
  source: 'author' | 'trial' | 'sample' | 'switch';
  lines: DiffLine[];
  count: number;
  /** Keys in `words`, for what the change does and for what became of the output. */
  effect: keyof Cases['effects'];
  output: keyof Cases['outputs'];
  isSlowToSetUp: boolean;
  say: TextFormatter;
}

type Found = Pick<ChangeStory, 'source' | 'lines'> & { cures?: string[]; trial?: TimedTrial };

/** The winner of --tune, if this pair is the one that confirmed it. */
export const findConfirmedWinner = ({ sides, comparison }: PairStory): TimedTrial | undefined =>
  comparison.paired ? findWinningTrial(sides[0].trials) : undefined;

/** A trial's own lines around the timed line. Empty if they use `call()` and the timed line cannot become a lambda. */
function exactLinesOf(trial: TimedTrial, code: string): DiffLine[] {
  const added = splitCodeLines(trial.lines.join('\n')).map((text): DiffLine => ({ sign: '+', text }));
  if (!trial.reusable || added.length === 0) return [];
  const kept = (text: string): DiffLine => ({ sign: ' ', text });
  if (!added.some(({ text }) => /\bcall\b/.test(maskStringsAndComment(text)))) return [...added, kept(code)];
  const parts = parseAssignment(code);
  // A line that names `call` would end up calling itself.
  if (!parts || /(?<![\w.])call\b/.test(maskStringsAndComment(code))) return [];
  return [kept(`call = lambda: ${parts.value}`), ...added, kept(`${parts.target}call()`)];
}

function ofTrial(pair: PairStory, { words }: LayoutKit): Found | undefined {
  const trial = findConfirmedWinner(pair);
  if (!trial) return undefined;
  const { code, mode } = pair.sides[0];
  const exact = exactLinesOf(trial, code);
  const sample = buildTunedSample(trial.cures, mode === 'training').map((line) =>
    fillComment(line, words.profile.cure.comments),
  );
  if (exact.length + sample.length === 0) return undefined;
  const isShort =
    exact.length > 0 && canShowWholeDiff(exact) && !exact.some(({ text }) => /^\s*def /.test(text));
  const shown: Found =
    isShort || sample.length === 0
      ? { source: 'trial', lines: exact }
      : {
          source: 'sample',
          lines: sample.map((text) => ({ sign: text.trim() === 'y = model(x)' ? ' ' : '+', text })),
        };
  return { ...shown, trial, cures: trial.cures };
}

function ofSwitches({ sides: [before, after], comparison }: PairStory): Found | undefined {
  const [was, now] = [before.run, after.run];
  const flipped = listChangedSwitches(was, now, comparison);
  if (flipped.length === 0) return undefined;
  const linesOf = (run: Run) => [
    ...flipped.filter(({ isSet }) => isSet(run)).map((it) => it.line),
    before.code,
  ];
  const cures = flipped.length === 1 && flipped[0]?.isSet(now) ? flipped[0].cures : undefined;
  return { source: 'switch', lines: diffCodeLines(linesOf(was), linesOf(now)), cures };
}

/** `authors` are the lines of the `codeChange` prop. */
export function buildChangeStory(
  pair: PairStory,
  authors: DiffLine[] | undefined,
  kit: LayoutKit,
): ChangeStory | undefined {
  const found: Found | undefined = authors
    ? { source: 'author', lines: authors }
    : (ofTrial(pair, kit) ?? ofSwitches(pair));
  if (!found) return undefined;
  const { source, lines, cures = [], trial } = found;
  const { words } = kit;
  const { comparison, sides, wording: story } = pair;
  const count = countChangedLines(lines);
  const error = comparison.paired ? sides[0].run.pair?.outputs?.relative : undefined;
  const outputs = { same: error ? 'close' : 'same', different: 'differs', unknown: 'unverified' } as const;
  const setupSeconds = trial?.setupSeconds ?? 0;
  const gains = ['faster', 'seemsFaster'].includes(story.outcome);
  const shown = cures.flatMap((it) => findShownMechanism(it, sides[0].run, sides[1].run) ?? []);
  const isRounded = shown.some((it) => ['tf32', 'bf16', 'fp16'].includes(it));
  const effect = isRounded && shown.includes('compile') ? 'together' : shown[0];
  return {
    pair,
    source,
    lines,
    count,
    effect: gains && effect ? effect : 'other',
    output: outputs[comparison.likeness.output],
    isSlowToSetUp: isSlowSetUp(setupSeconds),
    say: kit.sayWith({
      ...pair.figures,
      lines: source === 'sample' ? undefined : words.counts.lines(sides[0].count(count), count),
      cure: trial && toScreenText(trial.name),
      error: mapDefined(error, (it) => formatTinyPercent(it, words)),
      setup: trial && `${sides[0].count(Math.round(setupSeconds))}\u00a0${words.notation.units.s}`,
    }),
  };
}
