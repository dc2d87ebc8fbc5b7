import { tickStep } from 'd3-array';
import { formatDuration, type Notation, type TimeUnit } from '../../../common/units';
import { progressBetween } from '../../../parts/geometry';
import type { TimeAxis } from '../../../parts/timeline/bars';

/** The share of the lane that the call takes in the close-up. */
const CLOSE_UP_SHARE = 0.66;
const LEAST_ZOOM = 2;
/** In pixels, between the middles of two labels. */
const LEAST_TICK_GAP = 185;
const CROWDED_GAP = 150;
/** Half of the widest label. */
const LABEL_REACH = 66;

interface Tick {
  ms: number;
  text: string;
  /** The distance to its neighbour, which tells when the two would crowd. */
  stepMs: number;
}

/** The view pulls back from `closeUp` to `scale`, which are equal where there is nothing to zoom out from. */
interface Zoom extends TimeAxis {
  closeUp: number;
  right: number;
  /** The ticks once the view has zoomed out. */
  ticks: Tick[];
  /** The ticks of the close-up, and those that pass by during the zoom. */
  passingTicks: Tick[];
}

/** The least of 1, 2 and 5 times a power of ten that is at least `ms`. */
function roundStep(ms: number): number {
  const near = tickStep(0, ms, 1);
  return near >= ms ? near : tickStep(0, near * 2.2, 1);
}

export function planZoom(
  axis: TimeAxis,
  right: number,
  callMs: number,
  notation: Notation,
  unit: TimeUnit,
): Zoom {
  const reach = right - LABEL_REACH - axis.origin;
  const tick = (ms: number, stepMs: number) => ({ ms, stepMs, text: formatDuration(ms, notation, unit) });
  function evenTicks(scale: number): Tick[] {
    const stepMs = roundStep(Math.min(LEAST_TICK_GAP, reach / 5) / scale);
    const count = Math.floor(reach / (stepMs * scale));
    return Array.from({ length: count }, (_, index) => tick(stepMs * (index + 1), stepMs));
  }

  const ticks = evenTicks(axis.scale);
  const closeUp = ((right - axis.origin) * CLOSE_UP_SHARE) / callMs;
  if (closeUp < axis.scale * LEAST_ZOOM * CLOSE_UP_SHARE || !Number.isFinite(closeUp)) {
    return { ...axis, right, closeUp: axis.scale, ticks, passingTicks: [] };
  }
  // Ticks at 1, 2 and 5 times each power of ten keep a label in view at any scale.
  const passingTicks = evenTicks(closeUp);
  for (let ms = passingTicks[0]?.ms ?? Infinity; ms < (ticks[0]?.ms ?? 0) * 0.99; ms = roundStep(ms * 1.1)) {
    passingTicks.push(tick(ms, ms * 0.6));
  }
  return { ...axis, right, closeUp, ticks, passingTicks };
}

/** Zooms by an equal factor for equal steps of `progress`. */
export function computeZoomScale({ closeUp, scale }: Zoom, progress: number): number {
  return progress >= 1 ? scale : closeUp * (scale / closeUp) ** progress;
}

/** The ticks to draw at a scale. Each fades as it crowds its neighbour; of two in one place, the clearer stays. */
export function listVisibleTicks(zoom: Zoom, scale: number) {
  const isAtRest = scale === zoom.scale;
  const candidates = (isAtRest ? zoom.ticks : [...zoom.passingTicks, ...zoom.ticks])
    .map((tick) => ({
      ...tick,
      x: zoom.origin + tick.ms * scale,
      opacity: isAtRest ? 1 : progressBetween(tick.stepMs * scale, CROWDED_GAP - 50, CROWDED_GAP - 15),
    }))
    .filter(({ x, opacity }) => opacity > 0 && x <= zoom.right - LABEL_REACH + 1e-6)
    .sort((a, b) => b.opacity - a.opacity);
  const shown: typeof candidates = [];
  for (const tick of candidates) {
    if (isAtRest || shown.every((other) => Math.abs(other.x - tick.x) >= CROWDED_GAP - 10)) shown.push(tick);
  }
  return shown;
}

/** Lines at 1 to 9 times each power of ten, which stream towards zero as the view pulls back. */
export function listRulerLines({ origin, right }: Zoom, scale: number): { x: number; opacity: number }[] {
  const finest = 10 ** Math.ceil(Math.log10(8 / scale));
  return [finest, finest * 10, finest * 100].flatMap((stepMs) =>
    Array.from({ length: 9 }, (_, index) => ({
      x: origin + stepMs * (index + 1) * scale,
      opacity: progressBetween(stepMs * scale, 8, 58),
    })).filter((line) => line.x < right),
  );
}
