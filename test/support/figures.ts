// Reads the figures out of what a person sees: the terminal, the page, a film and its post.
import { buildStoryboard } from '../../src/storyboard/storyboard';
import { parseProps } from '../../src/props/parse-props';
import { listCaptionTexts } from '../../src/parts/captions';
import { formatPage } from '../../src/report/html/page';
import type { Result } from '../../src/report/result';
import { formatReport } from '../../src/report/terminal';
import { DEFAULT_PROPS } from './cases';

/** The text of each place that shows a figure, by the name of that place. */
export type Places = Record<string, string>;

const tidy = (text: string) => text.replace(/[^\S\n]+/g, ' ').replace(/&#39;|’/g, "'");

export function readReport(results: Result[]): Places {
  const page = formatPage(results)
    .replace(/<(style|svg)[^]*?<\/\1>|<wbr>/g, '')
    .replace(/<li>[^]*?<\/li>/g, (item) => item.replaceAll('\n', ' '))
    .replace(/<\/(li|tr|dd|h\d)>/g, '\n')
    .replace(/<[^>]+>/g, ' ');
  return { terminal: tidy(formatReport(results, 10_000)), page: tidy(page) };
}

/** Every label of a scene, in the order in which the scene holds them. */
function listLabels(part: unknown): string[] {
  if (typeof part !== 'object' || part === null) return [];
  if ('text' in part && typeof part.text === 'string') return [part.text];
  // A scene begins from what the one before has left, and those labels are not its own.
  return Object.entries(part).flatMap(([key, inner]) => (key === 'from' ? [] : listLabels(inner)));
}

export function readFilm(film: string, props: object): Places {
  const board = buildStoryboard(parseProps({ ...DEFAULT_PROPS, locale: 'en', film, ...props }));
  const acts = board.acts.map(({ kind, captions, scene }) => [
    `${film}, act ${kind}`,
    tidy([...listCaptionTexts(captions), listLabels(scene).join(' | ')].join('\n')),
  ]);
  return {
    [`${film}, cover`]: tidy(`${board.cover.hook}\n${listLabels(board.cover).join(' | ')}`),
    [`${film}, footer`]: tidy(listLabels(board.footer).join(' | ')),
    ...Object.fromEntries(acts),
    [`${film}, post`]: tidy(board.post),
  };
}

const UNITS: Record<string, number> = { µs: 1e-3, ms: 1, s: 1000, '%': 0.01 };

/** Stands for a figure in a phrase. */
export const FIGURE = String.raw`(?<figure>(?:over |under |<)?\d[\d,]*(?:\.\d+)?(?: ?(?:µs|ms|s\b|%))?)`;

/** Whether `figure`, such as "4.72 ms" or "25%", is `value` rounded. `slack` is in the value's own unit. */
export function isRounded(figure: string, value: number, slack = 0): boolean {
  const [, bound, digits, unit] = /^(over |under |<)?([\d,.]+) ?(.*)$/.exec(figure)!;
  const [whole, fraction] = digits.replaceAll(',', '').split('.');
  const scale = UNITS[unit] ?? 1;
  const shown = Number(`${whole}.${fraction ?? 0}`) * scale;
  if (bound) return bound === 'over ' ? value > shown - slack : value < shown + slack;
  // A film never rounds a share up to 100%.
  if (figure === '99%' && value >= 0.99 && value < 1) return true;
  // Past its third digit, a whole number may be filled with zeros.
  const zeros = Math.min(/0*$/.exec(whole)![0].length, Math.max(0, whole.length - 3));
  const step = 10 ** (fraction ? -fraction.length : zeros) * scale;
  return Math.abs(shown - value) <= step * 0.50001 + slack;
}
