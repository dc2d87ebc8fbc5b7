// Removes from an SVG all that is not drawn. Editors leave the author's name, paths and whole source files in it.
import { DOMParser, Element, type Node, Text, XMLSerializer } from '@xmldom/xmldom';
import { decodeText } from '../recording/file/bytes';
import { NO_XMLNS, PictureError, SVG_NAMESPACE } from '../parts/picture/picture';

/** Cleans a picture that is embedded in the SVG. It takes a data URL, and returns the one to use instead. */
type CleanEmbedded = (dataUrl: string) => Promise<string>;

const DRAWN_NAMESPACES = [
  SVG_NAMESPACE,
  'http://www.w3.org/1999/xhtml',
  'http://www.w3.org/1998/Math/MathML',
];
const XLINK_NAMESPACE = 'http://www.w3.org/1999/xlink';
const UNDRAWN_ELEMENT = /^(metadata|title|desc|script|color-profile|meta|link)$/;
const TEXT_ELEMENT = /^(text|tspan|textPath|a|style)$/;
/** draw.io keeps a diagram's whole source in `content`. */
const UNDRAWN_ATTRIBUTE = /^(data-|aria-|on)|^(content|title|alt|name|label|author|role)$/;
const PATH_OR_ADDRESS = /\p{L}[/\\]|[/\\]\p{L}|@/u;

const ENTITY_DECLARATION = /<!ENTITY\s+([\w.-]+)\s+(["'])(.*?)\2\s*>/gs;
const CSS_URL = /url\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*))\s*\)/gi;
const CSS_FONT_FACE = /(@font-face\s*\{[^}]*\})/i;
const CSS_COMMENT_OR_IMPORT = /\/\*.*?\*\/|@import\s*(url\([^)]*\)|"[^"]*"|'[^']*')[^;]*;?/gis;

function parseSvg(file: Buffer): Element {
  let fault = 'it is not in UTF-8';
  try {
    // Like a browser, this ignores the encoding that the file declares.
    const text = decodeText(file, true);
    // Illustrator declares entities of its own, which xmldom does not expand.
    const entities = new Map(
      [...text.matchAll(ENTITY_DECLARATION)].map(([, name, , value]) => [name, value]),
    );
    const expanded = text.replace(/&([\w.-]+);/g, (whole, name: string) => entities.get(name) ?? whole);
    function onError(level: string, message: string): void {
      if (level === 'warning') return;
      fault = message;
      throw new Error(message);
    }
    const root = new DOMParser({ onError }).parseFromString(expanded, 'image/svg+xml').documentElement;
    // xmldom supplies a missing SVG namespace, but a browser does not. So the attribute itself must be there.
    if (root && [...root.attributes].some(({ value }) => value === SVG_NAMESPACE)) return root;
  } catch {
    throw new PictureError(`it is not valid XML (${fault})`);
  }
  throw new PictureError(NO_XMLNS);
}

const isDrawn = ({ namespaceURI, localName }: Element) =>
  DRAWN_NAMESPACES.includes(namespaceURI ?? '') && !UNDRAWN_ELEMENT.test(localName ?? '');

function removeUndrawnNodes(element: Element): void {
  const drawsText = element.namespaceURI !== SVG_NAMESPACE || TEXT_ELEMENT.test(element.localName ?? '');
  const stays = (node: Node) =>
    node instanceof Element
      ? isDrawn(node)
      : node instanceof Text && (drawsText || element.localName === 'foreignObject');
  for (const child of [...element.childNodes]) {
    if (!stays(child)) element.removeChild(child);
    else if (child instanceof Element) removeUndrawnNodes(child);
  }
}

/** Cleans the pictures in `url(data:…)`. Other addresses are emptied, since an SVG in a video cannot load them. */
async function cleanUrls(css: string, cleanEmbedded: CleanEmbedded): Promise<string> {
  let cleaned = css;
  for (const [whole, ...spellings] of css.matchAll(CSS_URL)) {
    const url = spellings.join('').trim();
    if (url.startsWith('#')) continue;
    const replacement = `url("${/^data:/i.test(url) ? await cleanEmbedded(url) : '#'}")`;
    cleaned = cleaned.replace(whole, () => replacement);
  }
  return cleaned;
}

async function cleanCss(css: string, cleanEmbedded: CleanEmbedded): Promise<string> {
  const keepFont = (dataUrl: string) => Promise.resolve(dataUrl);
  const parts = css.replace(CSS_COMMENT_OR_IMPORT, '').split(CSS_FONT_FACE);
  const cleaned = parts.map((part) => cleanUrls(part, CSS_FONT_FACE.test(part) ? keepFont : cleanEmbedded));
  return (await Promise.all(cleaned)).join('');
}

async function cleanAttributes(element: Element, styleSheets: string, cleanEmbedded: CleanEmbedded) {
  async function cleanValue(name: string, value: string): Promise<string | undefined> {
    if (name === 'href' || name === 'src') {
      if (/^\s*data:/i.test(value) && element.localName !== 'a') return cleanEmbedded(value);
      return value.trim().startsWith('#') ? value : undefined;
    }
    if (name === 'style' || /url\(/i.test(value)) return cleanCss(value, cleanEmbedded);
    // These affect the drawing: the conditions of a <switch>, and any attribute that a style sheet selects by.
    if (/^(required\w+|type)$/.test(name) || styleSheets.includes(`[${name}`)) return value;
    return UNDRAWN_ATTRIBUTE.test(name) || PATH_OR_ADDRESS.test(value) ? undefined : value;
  }

  for (const attribute of [...element.attributes]) {
    const { name, localName, namespaceURI, value } = attribute;
    const isLink = namespaceURI === XLINK_NAMESPACE && localName === 'href';
    const isStandard = !namespaceURI || isLink || name === 'xml:space' || name === 'xml:lang';
    // The serializer declares again the namespaces that are still in use.
    const cleaned = isStandard ? await cleanValue(localName ?? name, value) : undefined;
    if (cleaned === undefined) element.removeAttributeNode(attribute);
    else element.setAttributeNS(namespaceURI, name, cleaned);
  }
}

/** Editors name an element after its layer, or after the file that it came from. */
function removeUnusedIds(elements: Element[], styleSheets: string): void {
  const values = elements.flatMap(({ attributes }) => [...attributes].map(({ value }) => value));
  const references = [styleSheets, ...values.filter((value) => value.includes('#'))].join(' ');
  const used = new Set(references.match(/(?<=#)[\w-]*/g));
  for (const element of elements) {
    // References may escape any other character, so only the start of an id is compared.
    const start = /^[\w-]*/.exec(element.getAttribute('id') ?? '')?.[0] ?? '';
    if (!used.has(start) && !styleSheets.includes('[id')) element.removeAttribute('id');
  }
}

/** Returns the data URL of the same drawing, in UTF-8. */
export async function cleanSvg(file: Buffer, cleanEmbedded: CleanEmbedded): Promise<string> {
  const root = parseSvg(file);
  removeUndrawnNodes(root);
  const elements = [root, ...root.getElementsByTagName('*')];
  const styles = elements.filter(({ localName }) => localName === 'style');
  for (const style of styles) style.textContent = await cleanCss(style.textContent ?? '', cleanEmbedded);
  const styleSheets = styles.map(({ textContent }) => textContent).join('\n');
  for (const element of elements) await cleanAttributes(element, styleSheets, cleanEmbedded);
  removeUnusedIds(elements, styleSheets);
  const text = new XMLSerializer().serializeToString(root);
  return `data:image/svg+xml;base64,${Buffer.from(text).toString('base64')}`;
}
