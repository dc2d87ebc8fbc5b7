import type { Captions } from '../parts/captions';
import type { FrameRange, Schedule } from './schedule';

/** SubRip has no way to escape markup, so signs that could open a tag become their look-alikes. */
const HARMLESS: Record<string, string> = { '<': '‹', '>': '›', '{': '(', '}': ')', '\\': '∖' };

const asText = (line: string) => line.replace(/[<>{}\\]/g, (sign) => HARMLESS[sign] ?? sign);

/** SubRip text: the hook while the cover shows, then each act's title and its verdict or tips. */
export function formatSubtitles(hook: string, captions: Captions[], schedule: Schedule): string {
  const timestamp = (frame: number) =>
    new Date(Math.round((frame * 1000) / schedule.fps)).toISOString().slice(11, 23).replace('.', ',');

  const subtitles = schedule.acts.flatMap(
    ({ from, to, cues }, index): (FrameRange & { lines: string[] })[] => {
      const { title = '', headline = '', detail = '', tips } = captions[index] ?? {};
      const [opens, concludes] = [cues.clear?.from ?? from, cues.verdict?.from ?? to];
      return [
        { from, to: opens, lines: [hook] },
        { from: opens, to: tips ? to : concludes, lines: [title, tips?.join(' · ') ?? ''] },
        { from: concludes, to, lines: [headline, detail] },
      ];
    },
  );
  return subtitles
    .map(({ from, to, lines }) => ({ from, to, text: lines.filter(Boolean).map(asText).join('\n') }))
    .filter(({ from, to, text }) => from < to && text)
    .map(({ from, to, text }, index) => `${index + 1}\n${timestamp(from)} --> ${timestamp(to)}\n${text}\n`)
    .join('\n');
}
