import { formatDuration, type Notation, type TimeUnit, unitFor } from '../measurement/units';
import type { Times } from '../films/explainer/figures';
import { ORIGIN, PLOT_WIDTH, RIGHT } from './layout';

/** The launch's length in the close-up. */
const CLOSE_UP_WIDTH = 560;
const LEAST_ZOOM = 2;
const LEAST_TICK_GAP = 150;
const CROWDED_GAP = 110;
/** Leaves room for half of the widest label. */
const LAST_TICK_X = RIGHT - 66;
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
  /** Those of the whole view. */
  ticks: Tick[];
  /** Those of the close-up, and those that the zoom passes. */
  passingTicks: Tick[];
}

export const xAt = (ms: number, scale: number): number => ORIGIN + ms * scale;

const clamp = (value: number) => Math.min(1, Math.max(0, value));

function roundStep(atLeast: number): number {
  const decade = 10 ** Math.floor(Math.log10(atLeast));
  return decade * ([1, 2, 2.5, 5].find((multiple) => decade * multiple >= atLeast) ?? 10);
}

function evenTicks(scale: number, notation: Notation, unit: TimeUnit): Tick[] {
  const stepMs = roundStep(LEAST_TICK_GAP / scale);
  const count = Math.floor((LAST_TICK_X - ORIGIN) / (stepMs * scale));
  return Array.from({ length: count }, (_, index) => {
    const ms = stepMs * (index + 1);
    return { ms, stepMs, text: formatDuration(ms, notation, unit) };
  });
}

/** 1, 2 and 5 times each power of ten: at any scale, one of them is in view. */
function landmarks(fromMs: number, beforeMs: number, notation: Notation): Tick[] {
  const ticks: Tick[] = [];
  for (let power = Math.floor(Math.log10(fromMs)); 10 ** power < beforeMs; power++) {
    for (const multiple of [1, 2, 5]) {
      const ms = multiple * 10 ** power;
      ticks.push({ ms, stepMs: multiple === 1 ? ms : ms / 2, text: formatDuration(ms, notation) });
    }
  }
  return ticks.filter(({ ms }) => ms > fromMs * 0.99 && ms < beforeMs * 0.99);
}

export function scalesOf(times: Times, notation: Notation): Scales {
  const longest = Math.max(times.submit, times.event, times.wall, times.kernels ?? 0, SHORTEST_AXIS_MS);
  const whole = PLOT_WIDTH / longest;
  const final = evenTicks(whole, notation, times.unit);
  const closeUp = CLOSE_UP_WIDTH / times.submit;
  if (times.whole < times.submit * LEAST_ZOOM || !Number.isFinite(closeUp)) {
    return { closeUp: whole, whole, ticks: final, passingTicks: [] };
  }
  const close = evenTicks(closeUp, notation, unitFor(times.submit));
  const isOffTheCloseUp = ({ ms }: Tick) => xAt(ms, closeUp) > LAST_TICK_X;
  const passed = landmarks(close[0]?.ms ?? times.submit, final[0]?.ms ?? longest, notation).filter(
    (landmark) => isOffTheCloseUp(landmark) || close.some(({ ms }) => Math.abs(ms / landmark.ms - 1) < 0.01),
  );
  return { closeUp, whole, ticks: final, passingTicks: [...close, ...passed] };
}

/** Zooms by an equal factor for equal steps of `progress`. */
export function zoomedScale({ closeUp, whole }: Scales, progress: number): number {
  return progress >= 1 ? whole : closeUp * (whole / closeUp) ** progress;
}

export interface ShownTick extends Tick {
  x: number;
  opacity: number;
}

/** The ticks to draw at a scale. Each fades as it crowds its neighbour; of two in one place, the clearer stays. */
export function ticksAt({ ticks, passingTicks, whole }: Scales, scale: number): ShownTick[] {
  const candidates = (scale === whole ? ticks : [...passingTicks, ...ticks])
    .map((tick) => ({
      ...tick,
      x: xAt(tick.ms, scale),
      opacity: clamp((tick.stepMs * scale - CROWDED_GAP) / 25),
    }))
    .filter(({ x, opacity }) => opacity > 0 && x <= LAST_TICK_X + 1e-6)
    .sort((a, b) => b.opacity - a.opacity);
  const shown: ShownTick[] = [];
  for (const tick of candidates) {
    if (shown.every((other) => Math.abs(other.x - tick.x) >= CROWDED_GAP)) shown.push(tick);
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
