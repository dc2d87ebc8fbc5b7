// Builds HTML from templates. Every value is escaped on its way in, so a name from a file cannot become a
// tag.
import { toPlainText } from '../../common/plain-text';

/** Text that is already HTML, and so is not escaped again. */
export class Markup {
  constructor(readonly source: string) {}
}

/** What a template may hold. `false` and `undefined` draw nothing, which allows `${isShown && part}`. */
export type Content = Markup | string | number | false | undefined | Content[];

function renderContent(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(renderContent).join('');
  if (content === undefined || content === false) return '';
  return toPlainText(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The tag for a template, as in markup`<b>${name}</b>`. */
export function markup(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + renderContent(contents[index])).join(''));
}

/** Lets a path such as "model.layers.*.mlp" wrap at its dots. */
export function allowBreaksAtDots(text: string): Markup {
  return new Markup(renderContent(text).replace(/\.(?=[a-z*])/gi, '.<wbr>'));
}

/** Writes a share of a plot's width or height as a length for CSS or SVG, such as "12.50%". */
export function toCssPercent(share: number): string {
  return `${(share * 100).toFixed(2)}%`;
}
