// Sets TeX with MathJax, in Node and in a browser alike. Its files come from the package, and only for a formula.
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

/** By their TeX, as the author typed it. */
export type Formulas = Map<string, Formula>;

interface MathJax {
  startup: { promise: Promise<void>; adaptor: { serializeXML: (node: unknown) => string } };
  tex2svgPromise: (tex: string, options: object) => Promise<{ children: unknown[] }>;
}

const UNITS_PER_EM = 1000;
/** A longer formula is broken into lines, so that it stays large enough for a phone. */
const LINE_EMS = 20;
/** In MathJax's units. The font's hairlines would not survive a phone's screen. */
const STROKE_WIDTH = 14;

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
  const mathJax = global.MathJax as MathJax;
  await mathJax.startup.promise;
  return mathJax;
}

let started: Promise<MathJax> | undefined;

/** With one backslash, JSON reads the start of \frac, \theta or \nabla as a control character. */
const SWALLOWED = /[\b\f]|(?<![\n\t])[\t\r](?=[a-z])|\n(?=(?:abla|u|eq?|ot|otin)(?![a-z]))/g;
const DELIMITERS = /^\s*(?:\$\$?([^$]*)\$\$?|\\[[(](.*)\\[\])])\s*$/s;

/** The TeX that was meant, as people paste it into a JSON file. */
const meant = (typed: string) =>
  typed.replace(SWALLOWED, (it) => JSON.stringify(it).slice(1, -1)).replace(DELIMITERS, '$1$2');

/** In \color, the palette's names stand for the channel's colours. */
const colored = (svg: string, palette: Palette) =>
  COLOR_NAMES.reduce(
    (text, name) => text.replace(new RegExp(`(?<=(?:fill|stroke)=")${name}(?=")`, 'g'), palette[name]),
    svg.replace('stroke-width="0"', `stroke-width="${STROKE_WIDTH}" color="${palette.text}"`),
  );

async function typeset(tex: string, palette: Palette): Promise<Formula> {
  const { tex2svgPromise, startup } = await (started ??= start());
  const svg = startup.adaptor.serializeXML((await tex2svgPromise(tex, { display: true })).children[0]);
  const lacking = /<text[^>]*>([^<]*)/.exec(svg)?.[1];
  if (lacking) throw new Error(`its font has no ${lacking}`);
  const [, width, height] = /^<svg[^>]* viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.map(Number) ?? [];
  if (!width || !height) throw new Error('it is empty, or has a \\tag, which a card cannot show');
  const dataUrl = `data:image/svg+xml,${encodeURIComponent(colored(svg, palette))}`;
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
