import { buildStoryboard } from '../../src/storyboard/storyboard';
import { parseProps } from '../../src/props/parse-props';
import { listCaptionTexts } from '../../src/parts/captions';
import { propsOf } from '../support/cases';

export const boardOf = (name: string, props: object = {}): any =>
  buildStoryboard(parseProps(propsOf(name, props)));

export const spaced = (text: string) => text.replace(/\u00a0/g, ' ');

/** The cover's hook, then each act's sentences. */
export function saidIn(name: string, props: object = {}): string[] {
  const { cover, acts } = boardOf(name, { locale: 'en', ...props });
  return [cover.hook, ...acts.map(({ captions }) => listCaptionTexts(captions).join(' / '))].map(spaced);
}

export const footerOf = (board: any): string[] => board.footer.lines.map((line) => line.text);

export const warningsOf = (board: any): string[] => board.notices.filter((it) => it.startsWith('Warning'));
