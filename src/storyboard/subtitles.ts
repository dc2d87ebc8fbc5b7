// Writes the captions of a video as subtitles, in the SubRip (.srt) format.
import type { Captions } from '../parts/captions';
import type { FrameRange, Schedule } from './schedule';

/** SubRip cannot escape markup, so each character that could open a tag is replaced with one that looks like it. */
const LOOK_ALIKES: Record<string, string> = { '<': '‹', '>': '›', '{': '(', '}': ')', '\\': '∖' };

const replaceMarkup = (line: string) => line.replace(/[<>{}\\]/g, (sign) => LOOK_ALIKES[sign] ?? sign);

/** Formats a time as "00:00:01,083". */
function formatTimestamp(frame: number, fps: number): string {
  return new Date(Math.round((frame * 1000) / fps)).toISOString().slice(11, 23).replace('.', ',');
}

function createSubtitle(from: number, to: number, lines: string[]): FrameRange & { text: string } {
  return { from, to, text: lines.filter(Boolean).map(replaceMarkup).join('\n') };
}

/** The subtitles are the cover's text while it shows, and then each act's title, its lead, and its verdict or its tips. */
export function formatSubtitles(coverText: string, captions: Captions[], { acts, fps }: Schedule): string {
  const subtitles = acts.flatMap(({ from, to, cues }, index) => {
    const { title = '', headline = '', detail = '', tips, lead } = captions[index] ?? {};
    const titleFrame = cues.clear?.from ?? from;
    const verdictFrame = cues.verdict?.from ?? to;
    const leadFrame = (lead && cues.lead?.from) ?? verdictFrame;
    const tipsFrame = lead ? verdictFrame : titleFrame;
    return [
      // This range is empty for every act but the first, whose cues start after the cover.
      createSubtitle(from, titleFrame, [coverText]),
      createSubtitle(titleFrame, tips && !lead ? titleFrame : leadFrame, [lead?.title ?? title]),
      createSubtitle(leadFrame, verdictFrame, [lead?.headline ?? lead?.title ?? '', lead?.detail ?? '']),
      tips
        ? createSubtitle(tipsFrame, to, [title, tips.join(' · ')])
        : createSubtitle(verdictFrame, to, [headline, detail]),
    ];
  });
  return subtitles
    .filter(({ from, to, text }) => from < to && text)
    .map(
      ({ from, to, text }, index) =>
        `${index + 1}\n${formatTimestamp(from, fps)} --> ${formatTimestamp(to, fps)}\n${text}\n`,
    )
    .join('\n');
}
