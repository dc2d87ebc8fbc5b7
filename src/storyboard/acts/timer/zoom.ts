// The zoom of the act "timer", from a close-up of the call out to all of the GPU's work, and the axis's ticks
// on the way. A scale is in pixels per millisecond.
import { tickStep } from 'd3-array';
import { formatDuration, type Notation, type TimeUnit } from '../../../common/units';
import { progressBetween } from '../../../parts/geometry';
import type { TimeAxis } from '../../../parts/timeline/time-axis';

/** In the close-up, the call takes this share of the lane. */
const CLOSE_UP_SHARE = 0.5;
/** There is a zoom only if the close-up magnifies by at least this much. */
const MIN_ZOOM = 1.5;
/** Ticks at rest are at least this many pixels apart, where the lane has room for five of them. */
const MIN_TICK_GAP = 185;
/** During the zoom, the labels of ticks that are closer than this would touch. */
const CROWDED_TICK_GAP = 150;
const HALF_LABEL_WIDTH = 66;

interface Tick {
  ms: number;
  text: string;
  /** The distance to the next tick, which tells at what scale the two would crowd. */
  stepMs: number;
}

/** The view zooms out from `closeUpScale` to `scale`. The two are equal where there is no zoom. */
export interface Zoom extends TimeAxis {
  closeUpScale: number;
  /** The right end of the lane. */
  right: number;
  /** The ticks once the view has zoomed out. */
  ticks: Tick[];
  /** The ticks of the close-up, and those that pass by during the zoom. */
  passingTicks: Tick[];
}

/** Rounds up to 1, 2 or 5 times a power of ten. */
function roundStepUp(ms: number): number {
  const nearest = tickStep(0, ms, 1);
  return nearest >= ms ? nearest : tickStep(0, nearest * 2.2, 1);
}

export function planZoom(
  axis: TimeAxis,
  right: number,
  callMs: number,
  notation: Notation,
  unit: TimeUnit,
): Zoom {
  const widthForTicks = right - HALF_LABEL_WIDTH - axis.origin;
  const buildTick = (ms: number, stepMs: number) => ({
    ms,
    stepMs,
    text: formatDuration(ms, notation, unit),
  });
  function listEvenTicks(scale: number): Tick[] {
    const stepMs = roundStepUp(Math.min(MIN_TICK_GAP, widthForTicks / 5) / scale);
    const count = Math.floor(widthForTicks / (stepMs * scale));
    return Array.from({ length: count }, (_, index) => buildTick(stepMs * (index + 1), stepMs));
  }

  const ticks = listEvenTicks(axis.scale);
  const closeUpScale = ((right - axis.origin) * CLOSE_UP_SHARE) / callMs;
  if (closeUpScale < axis.scale * MIN_ZOOM || !Number.isFinite(closeUpScale))
    return { ...axis, right, closeUpScale: axis.scale, ticks, passingTicks: [] };

  // Ticks at 1, 2 and 5 times each power of ten keep a label in view at any scale between the two.
  const passingTicks = listEvenTicks(closeUpScale);
  const firstCloseUpMs = passingTicks[0]?.ms ?? Infinity;
  const firstRestingMs = ticks[0]?.ms ?? 0;
  for (let ms = firstCloseUpMs; ms < firstRestingMs * 0.99; ms = roundStepUp(ms * 1.1))
    passingTicks.push(buildTick(ms, ms * 0.6));
  return { ...axis, right, closeUpScale, ticks, passingTicks };
}

/** Equal steps of `progress` change the scale by equal factors, which the eye sees as an even zoom. */
export function computeZoomScale({ closeUpScale, scale }: Zoom, progress: number): number {
  return progress >= 1 ? scale : closeUpScale * (scale / closeUpScale) ** progress;
}

/** During the zoom, a tick fades as it nears its neighbour. Of two ticks in one place, the clearer one stays. */
export function listVisibleTicks(zoom: Zoom, scale: number) {
  const isAtRest = scale === zoom.scale;
  const candidates = (isAtRest ? zoom.ticks : [...zoom.passingTicks, ...zoom.ticks])
    .map((tick) => ({
      ...tick,
      x: zoom.origin + tick.ms * scale,
      opacity: isAtRest
        ? 1
        : progressBetween(tick.stepMs * scale, CROWDED_TICK_GAP - 50, CROWDED_TICK_GAP - 15),
    }))
    .filter(({ x, opacity }) => opacity > 0 && x <= zoom.right - HALF_LABEL_WIDTH + 1e-6)
    .sort((a, b) => b.opacity - a.opacity);
  if (isAtRest) return candidates;

  const visible: typeof candidates = [];
  for (const tick of candidates)
    if (visible.every((other) => Math.abs(other.x - tick.x) >= CROWDED_TICK_GAP - 10)) visible.push(tick);
  return visible;
}
