// Turns the formulas on the author's cards into SVG images. Each goes through three steps: restoreBackslashes
// undoes JSON's escapes, convertToTex turns what people type into strict TeX, and MathJax draws that.
import { ExpectedError, getErrorMessage } from '../../common/errors';
import { toPlainText } from '../../common/plain-text';
import { shortenTo } from '../../common/shorten';
import { COLOR_NAMES, type Palette } from '../colors';
import { convertToTex } from './convert-to-tex';
import { loadMathJax, type MathJax } from './load-mathjax';
import { restoreBackslashes } from './restore-backslashes';

/** A formula is drawn as an image, because an image can run no script and load nothing. Its size is in ems. */
export interface Formula {
  dataUrl: string;
  width: number;
  height: number;
  /** For a formula from saved props, the places where it could be read in two ways. */
  warnings: string[];
}

/** The key is the formula as the author typed it. */
export type Formulas = Map<string, Formula>;

const UNITS_PER_EM = 1000;
/** Every glyph is thickened by this many of MathJax's units, because the font's hairlines would vanish on a phone. */
const STROKE_WIDTH = 14;
/** MathJax expects the page to style an array's rules. Without this, the frame of an array would be a solid block. */
const ARRAY_RULES_CSS =
  '[data-line],[data-frame]{stroke-width:70px;fill:none}.mjx-dashed{stroke-dasharray:140}';

/** Gives the SVG its strokes and the channel's colours. The palette's names work in TeX, as in `\color{gpu}`. */
function styleSvg(svg: string, palette: Palette): string {
  const paletteName = new RegExp(`(?<=(?:fill|stroke)=")(?:${COLOR_NAMES.join('|')})(?=")`, 'g');
  return svg
    .replace('>', `><style>${ARRAY_RULES_CSS}</style>`)
    .replace('stroke-width="0"', `stroke-width="${STROKE_WIDTH}" color="${palette.text}"`)
    .replace(paletteName, (name) => palette[name as keyof Palette]);
}

async function drawTex(mathJax: MathJax, tex: string, palette: Palette) {
  const { children } = await mathJax.getDocument().convertPromise(tex, { display: true });
  // MathJax copies the TeX into attributes. They are dropped, because TeX may hold characters that XML forbids.
  const svg = mathJax.adaptor.serializeXML(children[0]).replace(/ data-latex[\w-]*="[^"]*"/g, '');
  // MathJax draws glyphs as paths, and falls back on a <text> element only if its font lacks one.
  const missingGlyphs = /<text[^>]*>([^<]*)/.exec(svg)?.[1];
  if (missingGlyphs) throw new Error(`its font has no ${missingGlyphs}`);
  const [, width, height] = /^<svg[^>]* viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.map(Number) ?? [];
  if (!width || !height) throw new Error("it is empty, or needs a page's width, as \\tag and multline do");
  const dataUrl = `data:image/svg+xml,${encodeURIComponent(styleSvg(svg, palette)).replaceAll("'", '%27')}`;
  return { dataUrl, width: width / UNITS_PER_EM, height: height / UNITS_PER_EM };
}

async function typesetFormula(typed: string, palette: Palette, isSaved: boolean): Promise<Formula> {
  const mathJax = await loadMathJax();
  // A parser remembers labels and macros, and refuses to define one twice, so each formula gets a new parser.
  mathJax.input = mathJax.getInputJax();
  const macros = mathJax.input[0]?.parseOptions.handlers.get('macro');
  const ambiguities: string[] = [];
  const restored = restoreBackslashes(typed, (name) => macros?.contains(name) ?? false, ambiguities);
  const tex = convertToTex(restored, ambiguities);
  const name = `The formula "${shortenTo(toPlainText(restored), 80)}"`;
  try {
    if (ambiguities[0] && !isSaved) throw new Error(ambiguities[0]);
    const warnings = ambiguities.map((ambiguity) => `${name} may be misread: ${toPlainText(ambiguity)}.`);
    return { ...(await drawTex(mathJax, tex, palette)), warnings };
  } catch (error) {
    throw new ExpectedError(`${name} cannot be drawn: ${toPlainText(getErrorMessage(error))}.`);
  }
}

/**
 * A formula that could be read in two ways is refused. Props that a render has saved must always open, so with
 * `areSaved` such a formula is read as TeX would read it, and gets a warning.
 */
export async function typesetFormulas(
  texts: string[],
  palette: Palette,
  areSaved = false,
): Promise<Formulas> {
  const formulas: Formulas = new Map();
  for (const typed of texts) formulas.set(typed, await typesetFormula(typed, palette, areSaved));
  return formulas;
}
