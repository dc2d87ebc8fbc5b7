import { FPS } from './format';
import type { Speech } from '../films/explainer/script';
import type { Storyboard } from '../films/storyboard';
import type { Frames } from './schedule';

interface Subtitle extends Frames {
  lines: (string | undefined)[];
}

function spoken(
  { title, subtitle, callout, verdict }: Speech,
  { from, to }: Frames,
  verdictFrom: number,
): Subtitle[] {
  return [
    { from, to: verdictFrom, lines: [title, subtitle] },
    {
      from: verdictFrom,
      to,
      lines: [[callout, verdict?.headline].filter(Boolean).join(': '), verdict?.detail],
    },
  ];
}

function timestamp(frame: number): string {
  return new Date(Math.round((frame * 1000) / FPS)).toISOString().slice(11, 23).replace('.', ',');
}

/** SubRip text. It holds no names from the measurement: the format has no way to escape markup. */
export function subtitlesOf({ script, timeline: { acts, cues }, checklist }: Storyboard): string {
  const subtitles = [
    ...(['launch', 'naive', 'events'] as const).flatMap((act) =>
      spoken(script.speech[act], acts[act], cues[act].verdict.from),
    ),
    {
      ...acts.checklist,
      lines: [script.speech.checklist.title, checklist.cards.map((card) => card.heading.text).join(' · ')],
    },
  ];
  return subtitles
    .map(({ from, to, lines }, index) => {
      const text = lines.filter(Boolean).join('\n');
      return `${index + 1}\n${timestamp(from)} --> ${timestamp(to)}\n${text}\n`;
    })
    .join('\n');
}
