import { type Box, lerp, progressBetween } from '../geometry';

/** An S-curve from a launch down to where its work starts. */
export interface LaunchLink {
  fromX: number;
  fromY: number;
  toX: number;
  toY: number;
}

export function linkToPath({ fromX, fromY, toX, toY }: LaunchLink): string {
  const bend = (fromY + toY) / 2;
  return `M${fromX} ${fromY}C${fromX} ${bend} ${toX} ${bend} ${toX} ${toY}`;
}

export function getPointOnLink(
  { fromX, fromY, toX, toY }: LaunchLink,
  along: number,
): { x: number; y: number } {
  return {
    x: lerp(fromX, toX, along * along * (3 - 2 * along)),
    y: lerp(fromY, toY, along * (1.5 - 1.5 * along + along * along)),
  };
}

/** Where a thread crosses the upright line at `x`. */
export function getLinkY(thread: LaunchLink, x: number): number {
  const across = progressBetween(x, thread.fromX, thread.toX);
  return getPointOnLink(thread, 0.5 - Math.sin(Math.asin(1 - 2 * across) / 3)).y;
}

export function isLinkCrossing(thread: LaunchLink, box: Box): boolean {
  if (thread.toX < box.left || thread.fromX > box.right) return false;
  return getLinkY(thread, box.left) < box.bottom && getLinkY(thread, box.right) > box.top;
}
