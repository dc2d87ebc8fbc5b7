// Maps the times of a call to positions on a timeline's lanes.
import { type Box, boxWidth, inset } from '../geometry';
import type { Lane } from '../lanes';

/** A linear scale from milliseconds to pixels. */
export interface TimeAxis {
  /** The x of time 0. */
  origin: number;
  /** Pixels per millisecond. */
  scale: number;
}

/** The space between the edge of a lane's track and its bars. */
export const TRACK_PADDING = { x: 12, y: 8 };
/** An axis covers at least this time, so that a measurement of all zeros does not divide by zero. */
const MIN_AXIS_MS = 0.001;

export const timeToX = ({ origin, scale }: TimeAxis, ms: number): number => origin + ms * scale;

/** Returns the axis on which a time of `ms` fills the lane. */
export function fitTimeAxis(lane: Lane, ms: number): TimeAxis {
  const room = inset(lane.track, TRACK_PADDING.x);
  return { origin: room.left, scale: boxWidth(room) / Math.max(ms, MIN_AXIS_MS) };
}

export function getSpanBox(lane: Lane, axis: TimeAxis, fromMs: number, toMs: number): Box {
  return {
    ...inset(lane.track, 0, TRACK_PADDING.y),
    left: timeToX(axis, fromMs),
    right: timeToX(axis, toMs),
  };
}
