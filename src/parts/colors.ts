import { differenceEuclidean, formatHex, interpolate, parse, wcagContrast } from 'culori';
import { mapValues } from '../common/collections';
import { PALETTE } from '../common/palette';
import type { TokenKind } from './code/syntax';

export type ColorName = keyof typeof PALETTE;
export type Palette = Record<ColorName, string>;

export interface Theme extends Palette {
  syntax: Record<TokenKind | 'stressed', string>;
}

export const COLOR_NAMES = Object.keys(PALETTE) as [ColorName, ...ColorName[]];

const SURFACES = ['background', 'panel', 'edge', 'code'] as const;
const LEAST_CONTRAST = 4.5;
/** Between "cpu" and "gpu" in the OKLab space, where the built-in two are 0.3 apart. */
const LEAST_DISTANCE = 0.12;
/** The strongest tint that text stands on. */
export const HIGHLIGHT_TINT = 0.16;

const ON_LIGHT = {
  text: '#1b1b2f',
  faint: '#5d5d78',
  accent: '#5145cd',
  cpu: '#0074d1',
  gpu: '#db1a6a',
  queue: '#cc4a00',
  timer: '#a66000',
  event: '#0c8540',
  wrong: '#dc2318',
};

const SYNTAX = {
  dark: { function: '#82b8ff', module: '#cbb2ff', constant: '#ffb86b' },
  light: { function: '#0b57c2', module: '#7a3ec8', constant: '#a8480a' },
};

/** Anything that CSS takes for a colour, and that is not see-through. */
export function isOpaqueColor(text: string): boolean {
  const color = parse(text.trim());
  return color !== undefined && (color.alpha ?? 1) === 1;
}

/** `color` laid thinly over `base`, as an opaque colour. */
export const tint = (color: string, share: number, base: string): string =>
  formatHex(interpolate([base, color])(share));

const isDark = (color: string) => wcagContrast(color, '#fff') > wcagContrast(color, '#000');

/** The colour, made lighter or darker until it can be read on all of `surfaces`. */
export function makeLegible(color: string, ...surfaces: [string, ...string[]]): string {
  const extreme = isDark(surfaces[0]) ? '#fff' : '#000';
  for (let share = 0; share < 1; share += 0.04) {
    const tried = tint(extreme, share, color);
    if (surfaces.every((surface) => wcagContrast(tried, surface) >= LEAST_CONTRAST)) return tried;
  }
  return extreme;
}

/** The colour of text on a shape of this colour. */
export const pickTextColor = (color: string): string =>
  makeLegible(isDark(color) ? '#fff' : '#12122a', color);

/** What to lay under a see-through picture, such as a plot in black ink: the panel, if that shows it. */
export const pickBackdropColor = (ink: string, panel: string): string =>
  wcagContrast(ink, panel) >= LEAST_CONTRAST ? panel : isDark(ink) ? '#fff' : PALETTE.panel;

function deriveSurfaceColors(background: string | undefined, accent: string) {
  if (background === undefined) return PALETTE;
  const [tinted, edge] = [tint(accent, 0.05, background), tint(accent, 0.2, background)];
  return isDark(background)
    ? { background, edge, panel: tinted, code: tint('#000', 0.45, background) }
    : { background, edge, panel: tint('#fff', 0.8, background), code: tinted };
}

function deriveSyntaxColors({ code, text, faint, event, timer, cpu, wrong }: Palette): Theme['syntax'] {
  const litRows = [event, timer, cpu, wrong].map((color) => tint(color, HIGHLIGHT_TINT, code));
  const own = SYNTAX[isDark(code) ? 'dark' : 'light'];
  const wanted = { ...own, plain: text, type: event, punctuation: faint, comment: faint, stressed: timer };
  return mapValues(wanted, (color) => makeLegible(color, code, ...litRows)) as Theme['syntax'];
}

/**
 * The author's colours as they are, and all the others chosen to go with them. A colour that equals the
 * built-in one counts as not given, since `words` prints the whole palette for the author to edit.
 */
export function buildTheme(colors: Partial<Palette> = {}): { theme: Theme; warnings: string[] } {
  const own = COLOR_NAMES.map((name) => [name, formatHex(colors[name]?.trim())] as const);
  const given: Partial<Palette> = Object.fromEntries(own.filter(([name, color]) => color !== PALETTE[name]));
  // No colour can be read on both a light panel and the dark background, so the background follows.
  if (given.panel && !isDark(given.panel)) given.background ??= tint(ON_LIGHT.accent, 0.05, given.panel);
  const inks = isDark(given.background ?? PALETTE.background) ? PALETTE : ON_LIGHT;
  const surfaces = deriveSurfaceColors(given.background, given.accent ?? inks.accent);
  const palette: Palette = { ...PALETTE, ...inks };
  for (const name of SURFACES) palette[name] = given[name] ?? surfaces[name];

  const { background, panel } = palette;
  const warnings: string[] = [];
  for (const name of Object.keys(ON_LIGHT) as (keyof typeof ON_LIGHT)[]) {
    const color = given[name] ?? makeLegible(inks[name], background, panel);
    palette[name] = color;
    const surface = (['background', 'panel'] as const).find(
      (it) => wcagContrast(color, palette[it]) < LEAST_CONTRAST,
    );
    if (surface) {
      const ratio = Math.floor(wcagContrast(color, palette[surface]) * 10) / 10;
      warnings.push(
        `The colour "${name}" (${color}) is hard to read on "${surface}" (${palette[surface]}): ` +
          `their contrast is ${ratio}, and ${LEAST_CONTRAST} is needed.`,
      );
    }
  }
  if (differenceEuclidean('oklab')(palette.cpu, palette.gpu) < LEAST_DISTANCE) {
    warnings.push(
      `The colours "cpu" (${palette.cpu}) and "gpu" (${palette.gpu}) look alike. Bright colours cannot be read on a ` +
        'middling background, so set "background" and "panel" both darker or both lighter, or set these two.',
    );
  }
  return { theme: { ...palette, syntax: deriveSyntaxColors(palette) }, warnings };
}
