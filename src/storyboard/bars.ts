import { type Band, barBand, bottomOf, middleOf, ORIGIN, RIGHT } from './layout';
import { xAt } from './scale';
import type { Script } from '../films/explainer/script';
import { STYLE, type Style } from './typography/faces';
import { type Label, leastWidth, type Typesetter } from './typography/typesetter';

export interface BarLabel extends Label {
  /** On the bar, as opposed to beside it. */
  inside: boolean;
}

const PADDING = 16;
export const PAST_BAR = { gap: 20, right: RIGHT - PADDING };

interface Place {
  left: number;
  right: number;
  y: number;
}

export function fitsInside(text: string, style: Style, { left, right }: Place): boolean {
  return leastWidth(text, style) <= right - left - 2 * PADDING;
}

/** Sets the text on the bar, or after it where it does not fit and there is more room there. */
export function barLabel(text: string, style: Style, bar: Place, type: Typesetter): BarLabel {
  const after = { left: bar.right + PAST_BAR.gap, right: PAST_BAR.right, y: bar.y };
  const within = { left: bar.left + PADDING, right: bar.right - PADDING, y: bar.y, align: 'middle' as const };
  const inside = fitsInside(text, style, bar) || within.right - within.left > after.right - after.left;
  return { ...type.set(text, style, inside ? within : after), inside };
}

/** Work fades in, because no clock saw it start. This is where it is solid. */
export function solidFrom(submitX: number, endX: number): number {
  return ORIGIN + Math.min((submitX - ORIGIN) * 0.7, (Math.min(endX, RIGHT) - ORIGIN) * 0.35);
}

/** The time between the events, where it is not all work: an outline, with the kernels' total inside. */
export interface EventSpan {
  label: BarLabel;
  kernels?: { band: Band; ms: number; label: BarLabel };
}

export function eventSpanOf(script: Script, lane: Band, scale: number, type: Typesetter): EventSpan {
  const { times, words, figures } = script;
  const right = xAt(times.event, scale);
  const band = barBand(lane);
  const spanLabel = (style: Style, y: number) => {
    const bar = { left: ORIGIN, right, y };
    const full = words.bars.betweenEvents(figures.event);
    return barLabel(fitsInside(full, style, bar) ? full : words.bars.events(figures.event), style, bar, type);
  };
  if (times.kernels === undefined || !figures.kernels)
    return { label: spanLabel(STYLE.label, middleOf(band)) };

  const lower = { top: bottomOf(band) - 38, height: 38 };
  const kernelsText = words.bars.kernels(figures.kernels);
  const kernelsBar = { left: ORIGIN, right: xAt(times.kernels, scale), y: middleOf(lower) };
  let kernelsLabel = barLabel(kernelsText, STYLE.smallLabel, kernelsBar, type);
  const crossesOutline = kernelsLabel.x < right + 4 && kernelsLabel.x + kernelsLabel.width > right - 8;
  if (!kernelsLabel.inside && crossesOutline) {
    kernelsLabel = barLabel(kernelsText, STYLE.smallLabel, { ...kernelsBar, left: right, right }, type);
  }
  return {
    label: spanLabel(STYLE.smallLabel, band.top + 22),
    kernels: { band: lower, ms: times.kernels, label: kernelsLabel },
  };
}
