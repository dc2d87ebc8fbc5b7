// Builds the video's theme from the author's colours, and keeps text legible on whatever lies behind it.
import { differenceEuclidean, formatHex, interpolate, parse, wcagContrast } from 'culori';
import { mapValues } from '../common/collections';
import { PALETTE } from '../common/palette';
import type { TokenKind } from './code/syntax';

export type ColorName = keyof typeof PALETTE;
export type Palette = Record<ColorName, string>;

export interface Theme extends Palette {
  /** The colours of code. `stressed` is for the comment of a highlighted line. */
  syntax: Record<TokenKind | 'stressed', string>;
}

export const COLOR_NAMES = Object.keys(PALETTE) as [ColorName, ...ColorName[]];

/** The colours that lie behind other things. All the others are foreground colours. */
const SURFACE_NAMES = ['background', 'panel', 'edge', 'code'] as const;
/** The contrast ratio that WCAG asks of text at level AA. */
const MIN_CONTRAST = 4.5;
/** The least distance between the colours "cpu" and "gpu" in the OKLab space. The built-in two are 0.3 apart. */
const MIN_CPU_GPU_DISTANCE = 0.12;
/** How strongly a highlighted line of code is tinted. The colours of code are chosen to be legible on that tint. */
export const HIGHLIGHT_TINT = 0.16;

/** The built-in foreground colours suit a dark background. These replace them on a light one. */
const FOREGROUND_ON_LIGHT = {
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
const FOREGROUND_NAMES = Object.keys(FOREGROUND_ON_LIGHT) as (keyof typeof FOREGROUND_ON_LIGHT)[];

const SYNTAX_ON_DARK = { function: '#82b8ff', module: '#cbb2ff', constant: '#ffb86b' };
const SYNTAX_ON_LIGHT = { function: '#0b57c2', module: '#7a3ec8', constant: '#a8480a' };

/** Whether the text is a CSS colour with no transparency. */
export function isOpaqueColor(text: string): boolean {
  const color = parse(text.trim());
  return color !== undefined && (color.alpha ?? 1) === 1;
}

/** Mixes `share` of `color` into `base`. The result looks like `color` at that opacity, but is opaque. */
export const tint = (color: string, share: number, base: string): string =>
  formatHex(interpolate([base, color])(share));

const isDark = (color: string) => wcagContrast(color, '#fff') > wcagContrast(color, '#000');

/** Makes a colour lighter or darker, no more than is needed, until it can be read on all of `surfaces`. */
export function makeLegible(color: string, ...surfaces: [string, ...string[]]): string {
  const extreme = isDark(surfaces[0]) ? '#fff' : '#000';
  for (let share = 0; share < 1; share += 0.04) {
    const candidate = tint(extreme, share, color);
    if (surfaces.every((surface) => wcagContrast(candidate, surface) >= MIN_CONTRAST)) return candidate;
  }
  return extreme;
}

/** Picks the colour of text that is written on a shape of the colour `fill`. */
export const pickTextColor = (fill: string): string => makeLegible(isDark(fill) ? '#fff' : '#12122a', fill);

/** Picks the colour behind a transparent picture, so that a plot with black labels does not vanish on a dark panel. */
export function pickBackdropColor(labelColor: string, panel: string): string {
  if (wcagContrast(labelColor, panel) >= MIN_CONTRAST) return panel;
  return isDark(labelColor) ? '#fff' : PALETTE.panel;
}

/** Derives the colours of panels, edges and code from the author's background. */
function deriveSurfaceColors(background: string | undefined, accent: string) {
  if (background === undefined) return PALETTE;
  const tinted = tint(accent, 0.05, background);
  const edge = tint(accent, 0.2, background);
  return isDark(background)
    ? { background, edge, panel: tinted, code: tint('#000', 0.45, background) }
    : { background, edge, panel: tint('#fff', 0.8, background), code: tinted };
}

function deriveSyntaxColors({ code, text, faint, event, timer, cpu, wrong }: Palette): Theme['syntax'] {
  const highlights = [event, timer, cpu, wrong].map((color) => tint(color, HIGHLIGHT_TINT, code));
  const fixedColors = isDark(code) ? SYNTAX_ON_DARK : SYNTAX_ON_LIGHT;
  const colors = {
    ...fixedColors,
    plain: text,
    type: event,
    punctuation: faint,
    comment: faint,
    stressed: timer,
  };
  return mapValues(colors, (color) => makeLegible(color, code, ...highlights)) as Theme['syntax'];
}

/**
 * Returns the colours that the author has changed, as hex codes. The command `words` prints the whole palette for
 * the author to edit, so a colour that still equals the built-in one counts as not chosen.
 */
function findChosenColors(colors: Partial<Palette>): Partial<Palette> {
  const entries = COLOR_NAMES.map((name) => [name, formatHex(colors[name]?.trim())] as const);
  return Object.fromEntries(entries.filter(([name, color]) => color !== PALETTE[name]));
}

/** Keeps the author's colours as they are, and chooses all the others to go with them. */
function completePalette(chosen: Partial<Palette>): Palette {
  // No colour can be read on both a light panel and the built-in dark background, so the background turns light too.
  const lightBackground =
    chosen.panel && !isDark(chosen.panel) ? tint(FOREGROUND_ON_LIGHT.accent, 0.05, chosen.panel) : undefined;
  const background = chosen.background ?? lightBackground;
  const foreground = isDark(background ?? PALETTE.background) ? PALETTE : FOREGROUND_ON_LIGHT;
  const surfaces = deriveSurfaceColors(background, chosen.accent ?? foreground.accent);

  const palette: Palette = { ...PALETTE };
  for (const name of SURFACE_NAMES) palette[name] = chosen[name] ?? surfaces[name];
  for (const name of FOREGROUND_NAMES) {
    palette[name] = chosen[name] ?? makeLegible(foreground[name], palette.background, palette.panel);
  }
  return palette;
}

function listColorWarnings(palette: Palette): string[] {
  const warnings: string[] = [];
  for (const name of FOREGROUND_NAMES) {
    const color = palette[name];
    const getContrast = (surface: ColorName) => wcagContrast(color, palette[surface]);
    const surface = (['background', 'panel'] as const).find((it) => getContrast(it) < MIN_CONTRAST);
    if (!surface) continue;
    const ratio = Math.floor(getContrast(surface) * 10) / 10;
    warnings.push(
      `The colour "${name}" (${color}) is hard to read on "${surface}" (${palette[surface]}): ` +
        `their contrast is ${ratio}, and ${MIN_CONTRAST} is needed.`,
    );
  }
  if (differenceEuclidean('oklab')(palette.cpu, palette.gpu) < MIN_CPU_GPU_DISTANCE) {
    warnings.push(
      `The colours "cpu" (${palette.cpu}) and "gpu" (${palette.gpu}) look alike. Bright colours cannot be read on a ` +
        'middling background, so set "background" and "panel" both darker or both lighter, or set these two.',
    );
  }
  return warnings;
}

/** Builds a theme around the author's colours, and warns of any that are hard to read or to tell apart. */
export function buildTheme(colors: Partial<Palette> = {}): { theme: Theme; warnings: string[] } {
  const palette = completePalette(findChosenColors(colors));
  return { theme: { ...palette, syntax: deriveSyntaxColors(palette) }, warnings: listColorWarnings(palette) };
}
