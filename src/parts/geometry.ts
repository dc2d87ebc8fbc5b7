export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const boxWidth = (box: Box): number => box.right - box.left;
export const boxHeight = (box: Box): number => box.bottom - box.top;
export const middleX = (box: Box): number => (box.left + box.right) / 2;
export const middleY = (box: Box): number => (box.top + box.bottom) / 2;

export function inset({ left, top, right, bottom }: Box, x: number, y = x): Box {
  return { left: left + x, top: top + y, right: right - x, bottom: bottom - y };
}

export const squareAround = (x: number, y: number, radius: number): Box =>
  inset({ left: x, top: y, right: x, bottom: y }, -radius);

export const areOverlapping = (a: Box, b: Box): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** The part of a box between two shares of its height. */
export function sliceRows(box: Box, from: number, to: number): Box {
  return { ...box, top: box.top + boxHeight(box) * from, bottom: box.top + boxHeight(box) * to };
}

/** The left part of a box, up to a share of its width. */
export const sliceLeft = (box: Box, share: number): Box => ({
  ...box,
  right: lerp(box.left, box.right, share),
});

/** The largest box in the middle of `room` that is `aspect` times as wide as it is tall. */
export function fitAspectRatio(aspect: number, room: Box): Box {
  const height = Math.min(boxHeight(room), boxWidth(room) / aspect);
  return inset(room, (boxWidth(room) - height * aspect) / 2, (boxHeight(room) - height) / 2);
}

/** Equal cells, row by row. */
export function splitIntoGrid(box: Box, columns: number, rows: number, gap: number): Box[] {
  const [across, down] = [(boxWidth(box) + gap) / columns, (boxHeight(box) + gap) / rows];
  return Array.from({ length: columns * rows }, (_, index) => {
    const [left, top] = [box.left + (index % columns) * across, box.top + Math.floor(index / columns) * down];
    return { left, top, right: left + across - gap, bottom: top + down - gap };
  });
}

/** Many boxes as one shape. */
export const boxesToPath = (boxes: Box[]): string =>
  boxes.map(({ left, top, right, bottom }) => `M${left} ${top}H${right}V${bottom}H${left}z`).join('');

export const lerp = (from: number, to: number, progress: number): number => from + (to - from) * progress;

/** How far `value` is on the way from one number to another, from 0 to 1. */
export function progressBetween(value: number, from: number, to: number): number {
  return value >= to ? 1 : Math.max(0, (value - from) / (to - from));
}
