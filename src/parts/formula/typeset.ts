// Typesets TeX with MathJax, in Node and in a browser alike. MathJax is loaded from its package, on first use.
import { ExpectedError, getErrorMessage } from '../../common/errors';
import { toPlainText } from '../../common/plain-text';
import { shortenTo } from '../../common/shorten';
import { COLOR_NAMES, type Palette } from '../colors';
import { restoreBackslashes } from './restore-backslashes';
import { convertToTex } from './convert-to-tex';

/** A formula as a picture, which can run no script and load nothing. Its size is in ems. */
export interface Formula {
  dataUrl: string;
  width: number;
  height: number;
  /** Where the formula of saved props could be read in two ways. */
  warnings: string[];
}

/** The key is the TeX as the author typed it. */
export type Formulas = Map<string, Formula>;

interface TexParser {
  parseOptions: { handlers: { get: (kind: 'macro') => { contains: (name: string) => boolean } } };
}

/** What is used of `MathJax.startup`. */
interface MathJax {
  promise: Promise<void>;
  adaptor: { serializeXML: (node: unknown) => string };
  input: TexParser[];
  getInputJax: () => TexParser[];
  getDocument: () => { convertPromise: (tex: string, options: object) => Promise<{ children: unknown[] }> };
}

const UNITS_PER_EM = 1000;
/** A longer formula is broken into lines, so that it stays large enough for a phone. */
const LINE_EMS = 20;
/** Thickens every glyph, in MathJax's units, because the font's hairlines would vanish on a phone. */
const STROKE_WIDTH = 14;
/** MathJax leaves an array's rules to a style sheet. Without this one, a frame would be a solid block. */
const RULES = '[data-line],[data-frame]{stroke-width:70px;fill:none}.mjx-dashed{stroke-dasharray:140}';

/** Each path is written out, so that a bundler takes these files and no others. */
const TEX_PACKAGES = {
  ams: () => import('mathjax/input/tex/extensions/ams.js'),
  boldsymbol: () => import('mathjax/input/tex/extensions/boldsymbol.js'),
  cancel: () => import('mathjax/input/tex/extensions/cancel.js'),
  color: () => import('mathjax/input/tex/extensions/color.js'),
  mathtools: () => import('mathjax/input/tex/extensions/mathtools.js'),
  newcommand: () => import('mathjax/input/tex/extensions/newcommand.js'),
  textmacros: () => import('mathjax/input/tex/extensions/textmacros.js'),
};
const FILES: Partial<Record<string, () => Promise<unknown>>> = {
  ...TEX_PACKAGES,
  core: () => import('mathjax/core.js'),
  liteDOM: () => import('mathjax/adaptors/liteDOM.js'),
  'tex-base': () => import('mathjax/input/tex-base.js'),
  enclose: () => import('mathjax/input/tex/extensions/enclose.js'),
};

/** Loads a file that MathJax asks for: a part of itself, or a range of its font. */
function load(path: string): Promise<unknown> {
  const name = path.replace(/.*\/|\.js$/g, '');
  if (path.endsWith('output/svg.js')) return import('mathjax/output/svg.js');
  if (name === 'svg') return import('@mathjax/mathjax-newcm-font/svg.js');
  return FILES[name]?.() ?? import(`@mathjax/mathjax-newcm-font/svg/dynamic/${name}.js`);
}

async function start(): Promise<MathJax> {
  const packages = Object.keys(TEX_PACKAGES);
  const parts = ['adaptors/liteDOM', 'input/tex-base', 'output/svg', ...packages.map((it) => `[tex]/${it}`)];
  // MathJax takes its settings from this global, and then replaces it with itself.
  const global = globalThis as unknown as { MathJax: object };
  global.MathJax = {
    loader: { load: parts, require: load },
    startup: { typeset: false, adaptor: 'liteAdaptor', document: '' },
    tex: {
      packages: { '[+]': packages },
      formatError(_: unknown, { message }: { message: string }) {
        throw new Error(message);
      },
    },
    svg: { fontCache: 'none', displayOverflow: 'linebreak', linebreaks: { width: `${LINE_EMS}em` } },
  };
  await import('mathjax/startup.js');
  const { startup } = global.MathJax as { startup: MathJax };
  await startup.promise;
  return startup;
}

let started: Promise<MathJax> | undefined;

/** Gives the SVG its strokes and the channel's colours. In \color, the palette's names stand for those. */
const styled = (svg: string, palette: Palette) =>
  COLOR_NAMES.reduce(
    (text, name) => text.replace(new RegExp(`(?<=(?:fill|stroke)=")${name}(?=")`, 'g'), palette[name]),
    svg
      .replace('>', `><style>${RULES}</style>`)
      .replace('stroke-width="0"', `stroke-width="${STROKE_WIDTH}" color="${palette.text}"`),
  );

async function typeset(mathJax: MathJax, tex: string, palette: Palette) {
  const { children } = await mathJax.getDocument().convertPromise(tex, { display: true });
  // The SVG quotes its TeX, which may hold characters that XML forbids.
  const svg = mathJax.adaptor.serializeXML(children[0]).replace(/ data-latex[\w-]*="[^"]*"/g, '');
  const lacking = /<text[^>]*>([^<]*)/.exec(svg)?.[1];
  if (lacking) throw new Error(`its font has no ${lacking}`);
  const [, width, height] = /^<svg[^>]* viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.map(Number) ?? [];
  if (!width || !height) throw new Error("it is empty, or needs a page's width, as \\tag and multline do");
  const dataUrl = `data:image/svg+xml,${encodeURIComponent(styled(svg, palette)).replaceAll("'", '%27')}`;
  return { dataUrl, width: width / UNITS_PER_EM, height: height / UNITS_PER_EM };
}

/**
 * A formula that could be read in two ways is refused. Props that a render has saved must always open, so there it
 * is read as TeX reads it, with a warning.
 */
export async function typesetFormulas(
  texts: string[],
  palette: Palette,
  areSaved = false,
): Promise<Formulas> {
  const formulas: Formulas = new Map();
  for (const typed of texts) {
    const mathJax = await (started ??= start());
    // A parser remembers labels and macros, and refuses to define one twice, so each formula gets its own.
    mathJax.input = mathJax.getInputJax();
    const macros = mathJax.input[0]?.parseOptions.handlers.get('macro');
    const doubts: string[] = [];
    const restored = restoreBackslashes(typed, (name) => macros?.contains(name) ?? false, doubts);
    const tex = convertToTex(restored, doubts);
    const name = `The formula "${shortenTo(toPlainText(restored), 80)}"`;
    try {
      if (doubts[0] && !areSaved) throw new Error(doubts[0]);
      const warnings = doubts.map((doubt) => `${name} may be misread: ${toPlainText(doubt)}.`);
      formulas.set(typed, { ...(await typeset(mathJax, tex, palette)), warnings });
    } catch (error) {
      throw new ExpectedError(`${name} cannot be set: ${toPlainText(getErrorMessage(error))}.`);
    }
  }
  return formulas;
}
