import { toPlainText } from '../../common/plain-text';

/** Text that is already HTML. Everything else is escaped on its way into a template. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === undefined || content === false) return '';
  return toPlainText(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + render(contents[index])).join(''));
}

/** Lets a path such as "model.layers.*.mlp" wrap at its dots. */
export const allowBreaksAtDots = (text: string) =>
  new Markup(render(text).replace(/\.(?=[a-z*])/gi, '.<wbr>'));

/** A share of the way along an axis, as a length in CSS or SVG. */
export function toCssPercent(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}
