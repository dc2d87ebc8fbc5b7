// Writes a change to the code for a post.
import type { DiffLine } from '../../parts/code/diff';
import type { ChangeStory } from '../../story/change';
import type { PostFormatter } from './draft';
import { formatCodeBlock } from './markup';

/** Formats a diff. In a brief one, "…" stands for the unchanged lines. */
export function formatDiff(lines: DiffLine[], isBrief: boolean): string {
  const isKept = (index: number) => !isBrief || lines[index]?.sign !== ' ';
  const rows = lines.flatMap(({ sign, text }, index) => {
    if (isKept(index)) return `${sign} ${text}`;
    return isKept(index - 1) ? '  …' : [];
  });
  return formatCodeBlock('diff', rows);
}

/** A winner of --tune or a backend is given as plain code, so that a reader can paste it. Any other change is given as a diff. */
export function formatChange(
  { source, lines, say }: ChangeStory,
  format: PostFormatter,
  isBrief: boolean,
): string {
  const leftOutNote = say((it) => it.comparison.change.leftOutPost);
  if (source === 'author') return format.ownCode(formatDiff(lines, isBrief), leftOutNote);
  if (source === 'switch') return format.code(formatDiff(lines, isBrief), leftOutNote);
  const texts = lines.map(({ text }) => text);
  const code = formatCodeBlock('python', texts);
  const intro = source === 'trial' ? '' : `${say((it) => it.comparison.change[`${source}Post`])}\n`;
  return format.code(intro + code, leftOutNote);
}
