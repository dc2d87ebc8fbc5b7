import { ifKnown } from '../../common/if-known';
import { screenText } from '../../common/screen-text';
import { sampleLinesOf } from '../../measurement/analysis/cures/tuned-samples';
import { isSlowSetUp, mechanismOf, switchesBetween } from '../../measurement/analysis/mechanisms';
import { type TimedTrial, winnerOf } from '../../measurement/analysis/trials';
import type { Run } from '../../measurement/run';
import { changedLinesIn, type DiffLine, diffOf, fitsWhole } from '../../parts/code/diff';
import { codeLinesOf } from '../../parts/code/listing';
import { assignmentOf, syntaxOf } from '../../parts/code/python';
import type { Kit } from '../../parts/kit';
import type { Words } from '../../words';
import { percentOfTiny } from '../../words/figures';
import { type Say, withComment } from '../../words/say';
import type { PairSubject } from './pair';

type Cases = Words['comparison']['change'];

/** What was done to the code between the two sides of a pair. */
export interface ChangeSubject {
  pair: PairSubject;
  /** Where the lines come from. A winner of --tune gives its own (`trial`), or else its cures' `sample`. */
  source: 'author' | 'trial' | 'sample' | 'switch';
  lines: DiffLine[];
  count: number;
  /** Keys in `words`, for what the change does and for what became of the output. */
  effect: keyof Cases['effects'];
  output: keyof Cases['outputs'];
  isSlowToSetUp: boolean;
  say: Say;
}

type Found = Pick<ChangeSubject, 'source' | 'lines'> & { cures?: string[]; trial?: TimedTrial };

/** The winner of --tune, if this pair is the one that confirmed it. */
export const winnerIn = ({ sides, comparison }: PairSubject): TimedTrial | undefined =>
  comparison.paired ? winnerOf(sides[0].trials) : undefined;

/** A trial's own lines around the timed line. Empty if they use `call()` and the timed line cannot become a lambda. */
function exactLinesOf(trial: TimedTrial, code: string): DiffLine[] {
  const added = codeLinesOf(trial.lines.join('\n')).map((text): DiffLine => ({ sign: '+', text }));
  if (!trial.reusable || added.length === 0) return [];
  const kept = (text: string): DiffLine => ({ sign: ' ', text });
  if (!added.some(({ text }) => /\bcall\b/.test(syntaxOf(text)))) return [...added, kept(code)];
  const parts = assignmentOf(code);
  // A line that names `call` would end up calling itself.
  if (!parts || /(?<![\w.])call\b/.test(syntaxOf(code))) return [];
  return [kept(`call = lambda: ${parts.value}`), ...added, kept(`${parts.target}call()`)];
}

function ofTrial(pair: PairSubject, { words }: Kit): Found | undefined {
  const trial = winnerIn(pair);
  if (!trial) return undefined;
  const { code, mode } = pair.sides[0];
  const exact = exactLinesOf(trial, code);
  const sample = sampleLinesOf(trial.cures, mode === 'training').map((line) =>
    withComment(line, words.profile.cure.comments),
  );
  if (exact.length + sample.length === 0) return undefined;
  const isShort = exact.length > 0 && fitsWhole(exact) && !exact.some(({ text }) => /^\s*def /.test(text));
  const shown: Found =
    isShort || sample.length === 0
      ? { source: 'trial', lines: exact }
      : {
          source: 'sample',
          lines: sample.map((text) => ({ sign: text.trim() === 'y = model(x)' ? ' ' : '+', text })),
        };
  return { ...shown, trial, cures: trial.cures };
}

function ofSwitches({ sides: [before, after], comparison }: PairSubject): Found | undefined {
  const [was, now] = [before.run, after.run];
  const flipped = switchesBetween(was, now, comparison);
  if (flipped.length === 0) return undefined;
  const linesOf = (run: Run) => [
    ...flipped.filter(({ isSet }) => isSet(run)).map((it) => it.line),
    before.code,
  ];
  const cures = flipped.length === 1 && flipped[0]?.isSet(now) ? flipped[0].cures : undefined;
  return { source: 'switch', lines: diffOf(linesOf(was), linesOf(now)), cures };
}

/** `authors` are the lines of the `codeChange` prop. */
export function changeSubjectOf(
  pair: PairSubject,
  authors: DiffLine[] | undefined,
  kit: Kit,
): ChangeSubject | undefined {
  const found: Found | undefined = authors
    ? { source: 'author', lines: authors }
    : (ofTrial(pair, kit) ?? ofSwitches(pair));
  if (!found) return undefined;
  const { source, lines, cures = [], trial } = found;
  const { words } = kit;
  const { comparison, sides, story } = pair;
  const count = changedLinesIn(lines);
  const error = comparison.paired ? sides[0].run.pair?.outputs?.relative : undefined;
  const outputs = { same: error ? 'close' : 'same', different: 'differs', unknown: 'unverified' } as const;
  const setupSeconds = trial?.setupSeconds ?? 0;
  const gains = ['faster', 'seemsFaster'].includes(story.outcome);
  const shown = cures.flatMap((it) => mechanismOf(it, sides[0].run, sides[1].run) ?? []);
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
      cure: trial && screenText(trial.name),
      error: ifKnown(error, (it) => percentOfTiny(it, words)),
      setup: trial && `${sides[0].count(Math.round(setupSeconds))}\u00a0${words.notation.units.s}`,
    }),
  };
}
