// Rewrites an SVG so that sharp draws it as a browser would. A browser supplies some things that sharp does not:
// labels in HTML, a background in CSS, 96 pixels to an inch, and a size that follows from the viewBox.
import { type Document, DOMParser, Element, type Node, XMLSerializer } from '@xmldom/xmldom';
import { hasSize, NO_SIZE, SVG_NAMESPACE } from '../parts/picture/picture';

/** An SVG with only a viewBox gets this width. At a small width, rounding to pixels would change its proportions. */
const DEFAULT_WIDTH = 4096;
const PIXELS_PER_UNIT: Record<string, number> = { in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pc: 16, pt: 96 / 72 };
const PRINTED_LENGTH = /(\d*\.?\d+)(in|cm|mm|pc|pt)\b/g;
const LENGTH_ATTRIBUTE = /^(width|height|[cdr]?[xy][12]?|r|font-size|stroke-width|style)$/;
const BACKGROUND = /(?:^|;)\s*background(?:-color)?\s*:\s*(#\w+|rgba?\([^)]*\)|[a-z]+)\s*(?:;|$)/i;

const LINE_HEIGHT_EMS = 1.4;
/** Half a capital's height, in ems. */
const MIDDLE_TO_BASELINE = 0.36;
const STARTS_A_LINE = /^(br|p|div|li|tr|h\d)$/;
const TEXT_STYLE = /(?<![\w-])(color|font-[\w-]+)\s*:[^;]+/g;

function readText(node: Node): string {
  if (!(node instanceof Element)) return (node.textContent ?? '').replace(/\s+/g, ' ');
  if (node.localName === 'style') return '';
  return (STARTS_A_LINE.test(node.localName ?? '') ? '\n' : '') + [...node.childNodes].map(readText).join('');
}

/** Mermaid writes its labels as HTML. Each is a few lines, centred in a box that was measured for them. */
function toSvgText(label: Element, document: Document): Element {
  const createElement = (name: string) => document.createElementNS(SVG_NAMESPACE, name);
  const readNumber = (name: string) => Number.parseFloat(label.getAttribute(name) ?? '0');
  const styles = [...label.getElementsByTagName('*')].map((it) => it.getAttribute('style') ?? '');
  const style = (styles.join(';').match(TEXT_STYLE) ?? []).map((it) => it.replace(/^color/, 'fill'));
  const group = createElement('g');
  group.setAttribute('transform', label.getAttribute('transform') ?? 'translate(0)');
  const lines = readText(label)
    .split('\n')
    .filter((line) => line.trim());
  for (const [row, line] of lines.entries()) {
    const text = createElement('text');
    text.setAttribute('style', [...style, 'text-anchor:middle', 'stroke:none'].join(';'));
    text.setAttribute('x', String(readNumber('x') + readNumber('width') / 2));
    text.setAttribute('y', String(readNumber('y') + readNumber('height') / 2));
    text.setAttribute('dy', `${(row - (lines.length - 1) / 2) * LINE_HEIGHT_EMS + MIDDLE_TO_BASELINE}em`);
    text.textContent = line.trim();
    group.appendChild(text);
  }
  return group;
}

function replaceHtmlLabels(document: Document): void {
  for (const label of [...document.getElementsByTagNameNS(SVG_NAMESPACE, 'foreignObject')]) {
    // In a <switch>, as draw.io writes it, the next element already holds the label for viewers with no HTML.
    if (label.parentElement?.localName === 'switch' && label.nextSibling)
      label.parentNode?.removeChild(label);
    else label.parentNode?.replaceChild(toSvgText(label, document), label);
  }
}

/** sharp counts 72 pixels to an inch, where a browser counts 96. */
function convertLengths(element: Element): void {
  const toPixels = (_: string, amount: string, unit: string) =>
    `${Number(amount) * (PIXELS_PER_UNIT[unit] ?? 1)}px`;
  for (const { name, value } of [...element.attributes])
    if (LENGTH_ATTRIBUTE.test(name)) element.setAttribute(name, value.replace(PRINTED_LENGTH, toPixels));
}

function sizeByViewBox(root: Element): void {
  const hasUnits = ['width', 'height'].every((side) => /^[\d.]+[a-z]*$/.test(root.getAttribute(side) ?? ''));
  const [, , width, height] = (root.getAttribute('viewBox') ?? '')
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  if (hasUnits || !width || !height) return;
  root.setAttribute('width', String(DEFAULT_WIDTH));
  root.setAttribute('height', String((DEFAULT_WIDTH * height) / width));
}

/** Turns a background in CSS into a rectangle behind the drawing, which is large enough to cover any viewBox. */
function drawBackground(root: Element, document: Document): void {
  const color = BACKGROUND.exec(root.getAttribute('style') ?? '')?.[1];
  if (!color) return;
  const backdrop = document.createElementNS(SVG_NAMESPACE, 'rect');
  const attributes = { x: '-500%', y: '-500%', width: '1100%', height: '1100%', style: `fill:${color}` };
  for (const [name, value] of Object.entries(attributes)) backdrop.setAttribute(name, value);
  root.insertBefore(backdrop, root.firstChild);
}

export function toPlainSvg(svg: string): string {
  const document = new DOMParser().parseFromString(svg, 'image/svg+xml');
  const root = document.documentElement;
  if (!root || !hasSize(root)) throw new Error(NO_SIZE);
  if (!root.hasAttribute('font-family')) root.setAttribute('font-family', 'sans-serif');
  [root, ...root.getElementsByTagName('*')].forEach(convertLengths);
  sizeByViewBox(root);
  drawBackground(root, document);
  replaceHtmlLabels(document);
  return new XMLSerializer().serializeToString(document);
}
