// Rectangles in the frame's pixels, ways to divide them, and linear interpolation.
import { range } from 'd3-array';

/** A rectangle, given by its edges. As in SVG, y grows downwards. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The thinnest line that a phone shows, in pixels. */
export const HAIRLINE = 4;

/** Linear interpolation: returns `from` at progress 0, and `to` at progress 1. */
export const lerp = (from: number, to: number, progress: number): number => from + (to - from) * progress;

/**
 * Returns how far `value` has come from `from` to `to`, clamped to between 0 and 1. It gives a motion a part of
 * a cue: `progressBetween(cue, 0.5, 1)` waits through the cue's first half and runs in its second.
 */
export function progressBetween(value: number, from: number, to: number): number {
  return value >= to ? 1 : Math.max(0, (value - from) / (to - from));
}

export const boxWidth = (box: Box): number => box.right - box.left;
export const boxHeight = (box: Box): number => box.bottom - box.top;
export const middleX = (box: Box): number => (box.left + box.right) / 2;
export const middleY = (box: Box): number => (box.top + box.bottom) / 2;

/** Moves each edge of a box inwards. A negative distance makes the box larger. */
export function inset({ left, top, right, bottom }: Box, x: number, y = x): Box {
  return { left: left + x, top: top + y, right: right - x, bottom: bottom - y };
}

export const squareAround = (x: number, y: number, radius: number): Box =>
  inset({ left: x, top: y, right: x, bottom: y }, -radius);

export const areOverlapping = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Returns a horizontal band of a box. For example, `sliceRows(box, 0, 0.5)` is its upper half. */
export function sliceRows(box: Box, from: number, to: number): Box {
  return { ...box, top: lerp(box.top, box.bottom, from), bottom: lerp(box.top, box.bottom, to) };
}

/** Returns the left part of a box, up to a share of its width. */
export function sliceLeft(box: Box, share: number): Box {
  return { ...box, right: lerp(box.left, box.right, share) };
}

/** Returns the largest box of this aspect ratio (width over height) that fits in `room`, centred in it. */
export function fitAspectRatio(aspect: number, room: Box): Box {
  const height = Math.min(boxHeight(room), boxWidth(room) / aspect);
  return inset(room, (boxWidth(room) - height * aspect) / 2, (boxHeight(room) - height) / 2);
}

/** Divides a box into equal cells with `gap` pixels between them, and lists them row by row. */
export function splitIntoGrid(box: Box, columns: number, rows: number, gap: number): Box[] {
  const stepX = (boxWidth(box) + gap) / columns;
  const stepY = (boxHeight(box) + gap) / rows;
  return range(columns * rows).map((index) => {
    const left = box.left + (index % columns) * stepX;
    const top = box.top + Math.floor(index / columns) * stepY;
    return { left, top, right: left + stepX - gap, bottom: top + stepY - gap };
  });
}

/** Returns the data of one SVG path that draws all the boxes. */
export const boxesToPath = (boxes: Box[]): string =>
  boxes.map(({ left, top, right, bottom }) => `M${left} ${top}H${right}V${bottom}H${left}z`).join('');
