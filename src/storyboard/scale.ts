import { formatDuration, type Notation, type TimeUnit, unitFor } from '../measurement/units';
import type { Times } from './figures';
import { ORIGIN, PLOT_WIDTH, RIGHT } from './layout';

/** The launch's length in the close-up. */
const CLOSE_UP_WIDTH = 560;
const LEAST_ZOOM = 2;
const LEAST_TICK_GAP = 150;
/** Half of the widest tick label. */
const LABEL_REACH = 66;
/** Gives an axis to a measurement of all zeros. */
const SHORTEST_AXIS_MS = 0.001;

export interface Tick {
  ms: number;
  text: string;
  /** The distance to its neighbour, which tells when the two would crowd. */
  stepMs: number;
}

/** Both are in pixels per millisecond, and equal where there is nothing to zoom out from. */
export interface Scales {
  closeUp: number;
  whole: number;
  ticks: Tick[];
}

export const xAt = (ms: number, scale: number): number => ORIGIN + ms * scale;

const clamp = (value: number) => Math.min(1, Math.max(0, value));

function roundStep(atLeast: number): number {
  const decade = 10 ** Math.floor(Math.log10(atLeast));
  return decade * ([1, 2, 2.5, 5].find((multiple) => decade * multiple >= atLeast) ?? 10);
}

function evenTicks(scale: number, notation: Notation, unit: TimeUnit): Tick[] {
  const stepMs = roundStep(LEAST_TICK_GAP / scale);
  const count = Math.floor((RIGHT - LABEL_REACH - ORIGIN) / (stepMs * scale));
  return Array.from({ length: count }, (_, index) => {
    const ms = stepMs * (index + 1);
    return { ms, stepMs, text: formatDuration(ms, notation, unit) };
  });
}

/** The powers of ten that the zoom passes between the close-up's ticks and the final ones. */
function landmarks(afterMs: number, beforeMs: number, notation: Notation): Tick[] {
  const ticks: Tick[] = [];
  for (let power = Math.ceil(Math.log10(afterMs * 1.9)); 10 ** power * 1.9 <= beforeMs; power++) {
    ticks.push({ ms: 10 ** power, stepMs: 10 ** power, text: formatDuration(10 ** power, notation) });
  }
  return ticks;
}

export function scalesOf(times: Times, notation: Notation): Scales {
  const longest = Math.max(times.submit, times.event, times.wall, times.kernels ?? 0, SHORTEST_AXIS_MS);
  const whole = PLOT_WIDTH / longest;
  const final = evenTicks(whole, notation, times.unit);
  const closeUp = CLOSE_UP_WIDTH / times.submit;
  if (times.whole < times.submit * LEAST_ZOOM || !Number.isFinite(closeUp)) {
    return { closeUp: whole, whole, ticks: final };
  }
  const close = evenTicks(closeUp, notation, unitFor(times.submit));
  const between = landmarks(close.at(-1)?.ms ?? times.submit, final[0]?.ms ?? longest, notation);
  return { closeUp, whole, ticks: [...close, ...between, ...final] };
}

/** Zooms by an equal factor for equal steps of `progress`. */
export function zoomedScale({ closeUp, whole }: Scales, progress: number): number {
  return progress >= 1 ? whole : closeUp * (whole / closeUp) ** progress;
}

export interface ShownTick extends Tick {
  x: number;
  opacity: number;
}

/** The ticks to draw at a scale: each fades as it crowds its neighbour, and gives way to a finer one. */
export function ticksAt({ ticks, whole }: Scales, scale: number): ShownTick[] {
  const shown: ShownTick[] = [];
  const settled = scale === whole;
  for (const tick of settled ? [...ticks].reverse() : ticks) {
    const x = xAt(tick.ms, scale);
    const gap = tick.stepMs * scale;
    const opacity = settled ? Number(gap >= LEAST_TICK_GAP - 1e-6) : clamp((gap - 100) / 40);
    const collides = shown.some((other) => Math.abs(other.x - x) < 100);
    if (opacity > 0 && x <= RIGHT - LABEL_REACH + 1e-6 && !collides) shown.push({ ...tick, x, opacity });
  }
  return shown;
}

/** Lines at 1 to 9 times each power of ten, which stream towards zero as the view pulls back. */
export function rulerAt(scale: number): { x: number; opacity: number }[] {
  const finest = 10 ** Math.ceil(Math.log10(8 / scale));
  return [finest, finest * 10, finest * 100].flatMap((stepMs) =>
    Array.from({ length: 9 }, (_, index) => ({
      x: xAt(stepMs * (index + 1), scale),
      opacity: clamp((stepMs * scale - 8) / 50),
    })).filter((line) => line.x < RIGHT),
  );
}
