import { countCodeColumns, type Statement } from '../parts/code/listing';
import { parseAssignment, wrapCode } from '../parts/code/python';
import type { LayoutKit } from '../parts/layout-kit';
import { MIN_FONT_SIZE } from '../parts/typography/faces';
import type { Words } from '../words';
import type { RunStory } from './run';

const NEW_EVENT = 'torch.cuda.Event(enable_timing=True)';
const JOIN = 'torch.cuda.current_stream().wait_stream(s)';

/** The longest line of any snippet. All the snippets take the size at which it fits. */
export const WIDEST_LINE = `start = ${NEW_EVENT}`;

/** Takes the place of a timed line that is too long to show whole. */
export const LONG_CALL_STAND_IN = 'call()';

/** The listings have no spare row to wrap a line into. */
function callLine(text: string, { layout, words, warnings }: LayoutKit): Statement {
  if (wrapCode(text, countCodeColumns(layout.longCode.code, MIN_FONT_SIZE.code))?.length === 1)
    return { name: 'call', text, color: 'cpu' };
  warnings.add(`The timed line is too long for the video, so ${LONG_CALL_STAND_IN} stands for it there.`);
  return { name: 'call', text: LONG_CALL_STAND_IN, color: 'cpu', comment: words.comments.longCall };
}

/** The call, and a line that waits for the work that the events missed. JAX's work needs JAX's own wait. */
function joined(
  { wording: story, findings }: RunStory,
  code: string,
  words: Words,
): { call: string; join?: string; comment?: string } {
  if (story.events !== 'missedWork') return { call: code };
  const cure = findings.find((it) => it.code === 'missed-work')?.cure?.code;
  if (cure === 'wait-stream') return { call: code, join: JOIN, comment: `s: ${words.comments.yourStream}` };
  if (cure !== 'block-until-ready') return { call: code };
  return parseAssignment(code)?.target === ''
    ? { call: `y = ${code}`, join: 'jax.block_until_ready(y)' }
    : { call: code, join: 'jax.block_until_ready(jax.live_arrays())' };
}

export function buildTimerSnippet({ code, wording: story }: RunStory, kit: LayoutKit): Statement[] {
  const { comments } = kit.words;
  const comment =
    story.timer === 'tooLow' ? comments[story.call === 'copy' ? 'stillCopying' : 'stillRunning'] : undefined;
  return [
    { name: 'startTimer', text: 't0 = time.time()', color: 'timer' },
    callLine(code, kit),
    { name: 'stopTimer', text: 't1 = time.time()', color: 'timer', comment, key: true },
  ];
}

export function buildSetUpSnippet({ comments }: Words): Statement[] {
  return [
    { name: 'createStart', text: WIDEST_LINE, color: 'event' },
    { name: 'createEnd', text: `end = ${NEW_EVENT}`, color: 'event' },
    { name: 'drain', text: 'torch.cuda.synchronize()', color: 'timer', comment: comments.drain },
  ];
}

/** The pattern that the probe runs, with the cure where the events missed work. */
export function buildEventsSnippet(subject: RunStory, kit: LayoutKit): Statement[] {
  const { comments } = kit.words;
  const { call, join, comment } = joined(subject, subject.code, kit.words);
  return [
    { name: 'recordStart', text: 'start.record()', color: 'event' },
    callLine(call, kit),
    ...(join ? [{ name: 'join', text: join, color: 'event', comment, key: true } as const] : []),
    { name: 'recordEnd', text: 'end.record()', color: 'event' },
    {
      name: 'wait',
      text: 'torch.cuda.synchronize()',
      color: 'timer',
      comment: comments.wait,
      key: !join || undefined,
    },
    { name: 'read', text: 'ms = start.elapsed_time(end)', color: 'event' },
  ];
}

/** A whole benchmark that obeys the tips. It uses only `torch`, the names in `code`, and perhaps `s` or `jax`. */
export function buildPostSnippet(subject: RunStory, code: string, words: Words): string[] {
  const { call, join, comment } = joined(subject, code, words);
  const loop = [
    'for _ in range(60):',
    '  torch.cuda.synchronize()',
    '  start.record()',
    `  ${call}`,
    ...(join ? [`  ${join}${comment ? `  # ${comment}` : ''}`] : []),
    '  end.record()',
    '  torch.cuda.synchronize()',
    '  ms += [start.elapsed_time(end)]',
  ];
  return [
    WIDEST_LINE,
    `end = ${NEW_EVENT}`,
    'ms = []',
    ...(subject.mode === 'inference' ? ['with torch.no_grad():', ...loop.map((line) => `  ${line}`)] : loop),
    `ms = ms[10:]  # ${words.comments.warmUp}`,
    'print(torch.tensor(ms).median())',
  ];
}
