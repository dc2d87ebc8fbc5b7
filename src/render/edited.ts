import { existsSync, readFileSync } from 'node:fs';
import { storyboardOf } from '../films/storyboard';
import type { Props } from '../films/props';
import type { History } from '../system/history';
import { beside, type Companions } from './outputs';

/** The post and the subtitles that an earlier render's props file makes, or none if that file no longer opens. */
function textsMadeFrom(propsFile: string): Partial<Companions> {
  try {
    const { post, subtitles } = storyboardOf(JSON.parse(readFileSync(propsFile, 'utf8')) as Props);
    return { '.post.txt': post, '.srt': subtitles };
  } catch {
    return {};
  }
}

/**
 * Copies to the history the texts beside `video` that `fresh` is about to change. The props file is always kept,
 * since it may hold the only copy of a measurement. The post and the subtitles are kept only if they were edited.
 */
export function keepEdited(video: string, fresh: Companions, history: History): void {
  const differsFrom = (texts: Partial<Companions>) => (ending: string) =>
    existsSync(beside(video, ending)) && readFileSync(beside(video, ending), 'utf8') !== texts[ending];
  const changed = ['.props.json', '.post.txt', '.srt'].filter(differsFrom(fresh));
  if (changed.length === 0) return;
  const edited = changed.filter(differsFrom(textsMadeFrom(beside(video, '.props.json'))));
  for (const ending of edited) history.keep(beside(video, ending));
}
