// Draws the labelled lines of a verdict, and picks the few of them that open the page.
import type { VerdictLine } from '../../words/report/lines';
import { type Content, type Markup, markup } from './markup';

/**
 * Picks the time, any doubt about it, the line to change and the first thing to try. A line that is only the
 * costliest explains nothing, so the first cause takes its place, if there is one.
 */
export function pickAnswer(lines: VerdictLine[], isLineCause = false): VerdictLine[] {
  const findLine = (label: string) => lines.find((line) => line.label === label);
  const doubt = lines.find(({ label, tone }) => label === 'Trust' && tone === 'warning');
  const cause = isLineCause ? findLine('Line') : (findLine('Why') ?? findLine('Line'));
  return [lines[0], doubt, cause, findLine('Try')].flatMap((line) => line ?? []);
}

/** Sets a quoted line of source as code, and the method in brackets after a time in small print. */
function drawText({ label, text }: VerdictLine, source?: string): Content {
  if (source && text.endsWith(source)) return markup`${text.slice(0, -source.length)}<code>${source}</code>`;
  const isTime = label === 'Call' || label === 'Step';
  const [, time, method, rest] = /^(.*?)(\(median.*?\)\.?)(.*)$/.exec(isTime ? text : '') ?? [];
  return method ? markup`${time}<small>${method}</small>${rest}` : text;
}

/** `source` is the text of the user's line that the verdict names. */
export function drawVerdict(lines: VerdictLine[], style: 'answer' | 'plain', source?: string): Markup {
  const items = lines.map(
    (line) =>
      markup`<dt>${line.label}</dt><dd class="${line.tone}" data-label="${line.label}">${drawText(line, source)}</dd>`,
  );
  return markup`<dl class="verdict ${style}">${items}</dl>`;
}
