// Loads MathJax from its package on first use, in Node and in a browser alike. It never fetches anything from a CDN.

interface TexParser {
  parseOptions: { handlers: { get: (kind: 'macro') => { contains: (name: string) => boolean } } };
}

/** The part of `MathJax.startup` that we use. MathJax's own files come without types. */
export interface MathJax {
  promise: Promise<void>;
  adaptor: { serializeXML: (node: unknown) => string };
  input: TexParser[];
  getInputJax: () => TexParser[];
  getDocument: () => { convertPromise: (tex: string, options: object) => Promise<{ children: unknown[] }> };
}

/** A wider formula is broken into lines, so that it stays large enough for a phone. */
const MAX_LINE_EMS = 20;

// Each path is written out, so that a bundler takes these files and no others.
const TEX_PACKAGES = {
  ams: () => import('mathjax/input/tex/extensions/ams.js'),
  boldsymbol: () => import('mathjax/input/tex/extensions/boldsymbol.js'),
  cancel: () => import('mathjax/input/tex/extensions/cancel.js'),
  color: () => import('mathjax/input/tex/extensions/color.js'),
  mathtools: () => import('mathjax/input/tex/extensions/mathtools.js'),
  newcommand: () => import('mathjax/input/tex/extensions/newcommand.js'),
  textmacros: () => import('mathjax/input/tex/extensions/textmacros.js'),
};
const COMPONENTS: Partial<Record<string, () => Promise<unknown>>> = {
  ...TEX_PACKAGES,
  core: () => import('mathjax/core.js'),
  liteDOM: () => import('mathjax/adaptors/liteDOM.js'),
  'tex-base': () => import('mathjax/input/tex-base.js'),
  enclose: () => import('mathjax/input/tex/extensions/enclose.js'),
};

/** Imports a file that MathJax asks for: one of its components, or a range of its font's glyphs. */
function importMathJaxFile(path: string): Promise<unknown> {
  const name = path.replace(/.*\/|\.js$/g, '');
  if (path.endsWith('output/svg.js')) return import('mathjax/output/svg.js');
  if (name === 'svg') return import('@mathjax/mathjax-newcm-font/svg.js');
  return COMPONENTS[name]?.() ?? import(`@mathjax/mathjax-newcm-font/svg/dynamic/${name}.js`);
}

async function startMathJax(): Promise<MathJax> {
  const packages = Object.keys(TEX_PACKAGES);
  const components = [
    'adaptors/liteDOM',
    'input/tex-base',
    'output/svg',
    ...packages.map((name) => `[tex]/${name}`),
  ];
  // MathJax takes its settings from this global, and then replaces it with itself.
  const global = globalThis as unknown as { MathJax: object };
  global.MathJax = {
    loader: { load: components, require: importMathJaxFile },
    startup: { typeset: false, adaptor: 'liteAdaptor', document: '' },
    tex: {
      packages: { '[+]': packages },
      formatError(_: unknown, { message }: { message: string }) {
        throw new Error(message);
      },
    },
    svg: { fontCache: 'none', displayOverflow: 'linebreak', linebreaks: { width: `${MAX_LINE_EMS}em` } },
  };
  await import('mathjax/startup.js');
  const { startup } = global.MathJax as { startup: MathJax };
  await startup.promise;
  return startup;
}

let mathJax: Promise<MathJax> | undefined;

export function loadMathJax(): Promise<MathJax> {
  mathJax ??= startMathJax();
  return mathJax;
}
