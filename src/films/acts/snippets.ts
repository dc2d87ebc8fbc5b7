import type { Statement } from '../../storyboard/listing';
import type { Words } from '../../storyboard/words';
import type { RunSubject } from '../subjects/run';

const NEW_EVENT = 'torch.cuda.Event(enable_timing=True)';
const JOIN = 'torch.cuda.current_stream().wait_stream(s)';

/** The longest line of any snippet. All the snippets take the size at which it fits. */
export const WIDEST_LINE = `start = ${NEW_EVENT}`;

const callLine = (text: string): Statement => ({ name: 'call', text, color: 'cpu' });

export function timerSnippet({ code, story }: RunSubject, { comments }: Words): Statement[] {
  const comment =
    story.timer === 'tooLow' ? comments[story.call === 'copy' ? 'stillCopying' : 'stillRunning'] : undefined;
  return [
    { name: 'startTimer', text: 't0 = time.time()', color: 'timer' },
    callLine(code),
    { name: 'stopTimer', text: 't1 = time.time()', color: 'timer', comment, key: true },
  ];
}

export function setUpSnippet({ comments }: Words): Statement[] {
  return [
    { name: 'createStart', text: WIDEST_LINE, color: 'event' },
    { name: 'createEnd', text: `end = ${NEW_EVENT}`, color: 'event' },
    { name: 'drain', text: 'torch.cuda.synchronize()', color: 'timer', comment: comments.drain },
  ];
}

/** The pattern that the probe runs, with the cure where the events missed work. */
export function eventsSnippet({ code, story }: RunSubject, { comments }: Words): Statement[] {
  const joins = story.events === 'missedWork';
  return [
    { name: 'recordStart', text: 'start.record()', color: 'event' },
    callLine(code),
    ...(joins ? [{ name: 'join', text: JOIN, color: 'event', key: true } as const] : []),
    { name: 'recordEnd', text: 'end.record()', color: 'event' },
    {
      name: 'wait',
      text: 'torch.cuda.synchronize()',
      color: 'timer',
      comment: comments.wait,
      key: !joins || undefined,
    },
    { name: 'read', text: 'ms = start.elapsed_time(end)', color: 'event' },
  ];
}

/** A whole benchmark that obeys the tips. It needs only `torch`, the names in `code`, and `s` to join. */
export function postSnippet({ story, facts }: RunSubject, code: string, { comments }: Words): string[] {
  const joins = story.events === 'missedWork';
  const loop = [
    'for _ in range(60):',
    '  torch.cuda.synchronize()',
    '  start.record()',
    `  ${code}`,
    ...(joins ? [`  ${JOIN}  # s: ${comments.yourStream}`] : []),
    '  end.record()',
    '  torch.cuda.synchronize()',
    '  ms += [start.elapsed_time(end)]',
  ];
  return [
    WIDEST_LINE,
    `end = ${NEW_EVENT}`,
    'ms = []',
    ...(facts.mode === 'inference' ? ['with torch.no_grad():', ...loop.map((line) => `  ${line}`)] : loop),
    `ms = ms[10:]  # ${comments.warmUp}`,
    'print(torch.tensor(ms).median())',
  ];
}
