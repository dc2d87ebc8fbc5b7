import { SEPARATOR } from '../../storyboard/footer';
import type { Script } from './script';
import { eventsSnippet } from './snippets';
import { shorten } from '../../storyboard/typography/shorten';

/** Telegram counts UTF-16 units, as `String.length` does. */
export const CAPTION_LIMIT = 1024;
const LONGEST_NAME = 200;
const SHORTEST_NAME = 12;

function draft(script: Script, nameLength: number, caveats: string[]): string {
  const { words, figures, story, analysis } = script;
  const short = (name: string) => shorten(name, (candidate) => candidate.length <= nameLength);
  const provenance = [
    script.gpu && short(script.gpu),
    short(script.workload),
    ...script.method,
    ...caveats,
    analysis.run.measuredAt?.slice(0, 10),
  ];
  const paragraphs = [
    [words.topic],
    [story.post],
    [
      `${words.post.naive}: ${figures.submit}`,
      `${words.post.synced}: ${figures.wall}`,
      `${words.post.events}: ${figures.event}`,
      ...(figures.kernels ? [`${words.post.kernels}: ${figures.kernels}`] : []),
      provenance.filter(Boolean).join(SEPARATOR),
    ],
    words.post.tips.map((tip, index) => `${index + 1}. ${tip}`),
    ['```python', ...Object.values(eventsSnippet(short(script.code))), '```'],
    [short(script.channel)],
  ];
  return `${paragraphs
    .map((lines) => lines.join('\n'))
    .join('\n\n')
    .trim()}\n`;
}

/** The caption for the video. To fit, it shortens long names first, then drops the mildest caveats. */
export function postOf(script: Script): { text: string; warning?: string } {
  const whole = draft(script, Infinity, script.caveats);
  if (whole.length <= CAPTION_LIMIT) return { text: whole };
  for (let kept = script.caveats.length; kept >= 0; kept--) {
    for (let nameLength = LONGEST_NAME; nameLength >= SHORTEST_NAME; nameLength -= 4) {
      const text = draft(script, nameLength, script.caveats.slice(0, kept));
      if (text.length <= CAPTION_LIMIT) {
        return { text, warning: `The post is shortened to fit Telegram's ${CAPTION_LIMIT} characters.` };
      }
    }
  }
  return {
    text: whole,
    warning: `The post has ${whole.length} characters, and Telegram takes ${CAPTION_LIMIT}.`,
  };
}
