// The Python snippets that the explainer shows: the wrong way to time a call, and the right way with CUDA events.
import { findFinding } from '../analysis/findings';
import { countCodeColumns, type Statement } from '../parts/code/listing';
import { parseAssignment, wrapCode } from '../parts/code/python';
import type { LayoutKit } from '../parts/layout-kit';
import { MIN_FONT_SIZE } from '../parts/typography/faces';
import type { Words } from '../words';
import type { RunStory } from './run';

const NEW_EVENT = 'torch.cuda.Event(enable_timing=True)';
const WAIT_FOR_STREAM = 'torch.cuda.current_stream().wait_stream(s)';

/** The longest line of any snippet. The events' snippet has the font size at which this line fits. */
export const WIDEST_LINE = `start = ${NEW_EVENT}`;

/** This takes the place of a timed line that is too long to show. */
export const LONG_CALL_STAND_IN = 'call()';

/** The timed line must fit one row, because the snippets have no spare row to wrap it into. */
export function buildCallStatement(timedLine: string, { layout, words, warnings }: LayoutKit): Statement {
  const columns = countCodeColumns(layout.withCode.code, MIN_FONT_SIZE.code);
  if (wrapCode(timedLine, columns)?.length === 1) return { name: 'call', text: timedLine, color: 'cpu' };
  warnings.add(`The timed line is too long for the video, so ${LONG_CALL_STAND_IN} stands for it there.`);
  return { name: 'call', text: LONG_CALL_STAND_IN, color: 'cpu', comment: words.comments.longCall };
}

interface TimedLines {
  call: string;
  /** A line after the call that waits for work which the events would miss. */
  join?: string;
  joinComment?: string;
}

/** If the events missed work, this adds the line that waits for it: for another stream, or for JAX. */
function listTimedLines({ wording, findings }: RunStory, timedLine: string, words: Words): TimedLines {
  const cure = wording.events === 'missedWork' ? findFinding(findings, 'missed-work')?.cure?.code : undefined;
  if (cure === 'wait-stream')
    return { call: timedLine, join: WAIT_FOR_STREAM, joinComment: `s: ${words.comments.yourStream}` };
  if (cure !== 'block-until-ready') return { call: timedLine };
  const isBareExpression = parseAssignment(timedLine)?.target === '';
  return isBareExpression
    ? { call: `y = ${timedLine}`, join: 'jax.block_until_ready(y)' }
    : { call: timedLine, join: 'jax.block_until_ready(jax.live_arrays())' };
}

/** Times the call with `time.time()` and no sync. */
export function buildTimerSnippet({ code, wording }: RunStory, kit: LayoutKit): Statement[] {
  const commentKey = wording.call === 'copy' ? 'stillCopying' : 'stillRunning';
  const comment = wording.timer === 'tooLow' ? kit.words.comments[commentKey] : undefined;
  return [
    { name: 'startTimer', text: 't0 = time.time()', color: 'timer' },
    buildCallStatement(code, kit),
    { name: 'stopTimer', text: 't1 = time.time()', color: 'timer', comment, key: true },
  ];
}

/** Times the call with CUDA events. A line that joins another stream takes the room of those that create them. */
export function buildEventsSnippet(story: RunStory, kit: LayoutKit): Statement[] {
  const { call, join, joinComment } = listTimedLines(story, story.code, kit.words);
  const creation: Statement[] = [
    { name: 'createStart', text: WIDEST_LINE, color: 'event' },
    { name: 'createEnd', text: `end = ${NEW_EVENT}`, color: 'event' },
  ];
  const joining: Statement[] = join
    ? [{ name: 'join', text: join, color: 'event', comment: joinComment, key: true }]
    : [];
  return [
    ...(story.wording.events === 'missedWork' ? [] : creation),
    { name: 'recordStart', text: 'start.record()', color: 'event' },
    buildCallStatement(call, kit),
    ...joining,
    { name: 'recordEnd', text: 'end.record()', color: 'event' },
    { name: 'wait', text: 'torch.cuda.synchronize()', color: 'timer', comment: kit.words.comments.wait },
    { name: 'read', text: 'ms = start.elapsed_time(end)', color: 'event' },
  ];
}

/** A whole benchmark for the post. It needs only `torch`, the names in `timedLine`, and perhaps `s` or `jax`. */
export function buildPostSnippet(story: RunStory, timedLine: string, words: Words): string[] {
  const { call, join, joinComment } = listTimedLines(story, timedLine, words);
  const joinLines = join ? [joinComment ? `  ${join}  # ${joinComment}` : `  ${join}`] : [];
  const loop = [
    'for _ in range(60):',
    '  torch.cuda.synchronize()',
    '  start.record()',
    `  ${call}`,
    ...joinLines,
    '  end.record()',
    '  torch.cuda.synchronize()',
    '  ms += [start.elapsed_time(end)]',
  ];
  return [
    WIDEST_LINE,
    `end = ${NEW_EVENT}`,
    'ms = []',
    ...(story.mode === 'inference' ? ['with torch.no_grad():', ...loop.map((line) => `  ${line}`)] : loop),
    `ms = ms[10:]  # ${words.comments.warmUp}`,
    'print(torch.tensor(ms).median())',
  ];
}
