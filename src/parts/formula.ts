// Typesets TeX with MathJax, in Node and in a browser alike. MathJax is loaded from its package, on first use.
import { ExpectedError, messageOf } from '../common/errors';
import { plainText } from '../common/plain-text';
import { shortenTo } from '../common/shorten';
import { COLOR_NAMES, type Palette } from './colors';

/** A formula as a picture, which can run no script and load nothing. Its size is in ems. */
export interface Formula {
  dataUrl: string;
  width: number;
  height: number;
}

/** The key is the TeX as the author typed it. */
export type Formulas = Map<string, Formula>;

/** What is used of `MathJax.startup`. */
interface MathJax {
  promise: Promise<void>;
  adaptor: { serializeXML: (node: unknown) => string };
  input: unknown;
  getInputJax: () => unknown;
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

/** With one backslash, JSON reads the start of \frac, \beta, \theta or \rho as a control character. */
const SWALLOWED = /[\b\f]|(?<![\n\t])[\t\r](?=[a-z])/g;
/** It reads that of \nabla, \nu or \neq as a newline. At the start of an array's row, the newline is meant. */
const SWALLOWED_N = /(?<!(?:\\\\|\\begin(?:\{[^}]*\})+)\s*)\n(?=(?:abla|u|e[gq]?|ot|otin)(?![a-z]))/g;
const DELIMITERS = /^\s*(?:\$\$?([^$]*)\$\$?|\\[[(](.*)\\[\])])\s*$/s;

/** The TeX that was meant, as people type it into a JSON file. In "50%", the sign starts no comment. */
const meant = (typed: string) =>
  typed
    .replace(SWALLOWED, (it) => JSON.stringify(it).slice(1, -1))
    .replace(SWALLOWED_N, '\\n')
    .replace(/(?<=\d)%/g, '\\%')
    .replace(DELIMITERS, '$1$2');

/** Gives the SVG its strokes and the channel's colours. In \color, the palette's names stand for those. */
const styled = (svg: string, palette: Palette) =>
  COLOR_NAMES.reduce(
    (text, name) => text.replace(new RegExp(`(?<=(?:fill|stroke)=")${name}(?=")`, 'g'), palette[name]),
    svg
      .replace('>', `><style>${RULES}</style>`)
      .replace('stroke-width="0"', `stroke-width="${STROKE_WIDTH}" color="${palette.text}"`),
  );

async function typeset(tex: string, palette: Palette): Promise<Formula> {
  const mathJax = await (started ??= start());
  // A parser remembers labels and macros, and refuses to define one twice, so each formula gets its own.
  mathJax.input = mathJax.getInputJax();
  const { children } = await mathJax.getDocument().convertPromise(tex, { display: true });
  // The SVG quotes its TeX, which may hold characters that XML forbids.
  const svg = mathJax.adaptor.serializeXML(children[0]).replace(/ data-latex[\w-]*="[^"]*"/g, '');
  const lacking = /<text[^>]*>([^<]*)/.exec(svg)?.[1];
  if (lacking) throw new Error(`its font has no ${lacking}`);
  const [, width, height] = /^<svg[^>]* viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.map(Number) ?? [];
  if (!width || !height) throw new Error("it is empty, or needs a page's width, as \\tag and multline do");
  const dataUrl = `data:image/svg+xml,${encodeURIComponent(styled(svg, palette))}`;
  return { dataUrl, width: width / UNITS_PER_EM, height: height / UNITS_PER_EM };
}

export async function typesetAll(texts: string[], palette: Palette): Promise<Formulas> {
  const formulas: Formulas = new Map();
  for (const typed of texts) {
    const tex = meant(typed);
    try {
      formulas.set(typed, await typeset(tex, palette));
    } catch (error) {
      const [shown, reason] = [shortenTo(plainText(tex), 80), plainText(messageOf(error))];
      throw new ExpectedError(`The formula "${shown}" cannot be set: ${reason}.`);
    }
  }
  return formulas;
}
