// The geometry of a launch link: the S-shaped curve from a launch on the CPU's lane down to the start of its work
// on the GPU's lane. It is what a flow arrow is in a profiler. The more it slants, the longer the work was queued.
import { type Box, lerp, progressBetween } from '../geometry';

export interface LaunchLink {
  fromX: number;
  fromY: number;
  toX: number;
  toY: number;
}

/** Returns the SVG path of a link: a cubic Bézier curve that leaves and arrives vertically. */
export function linkToPath({ fromX, fromY, toX, toY }: LaunchLink): string {
  const controlY = (fromY + toY) / 2;
  return `M${fromX} ${fromY}C${fromX} ${controlY} ${toX} ${controlY} ${toX} ${toY}`;
}

/** Returns the y at which a link crosses the vertical line at `x`. */
export function getLinkY(link: LaunchLink, x: number): number {
  const shareOfWidth = progressBetween(x, link.fromX, link.toX);
  // The curve's x follows the smoothstep function t²(3 − 2t) of its parameter, and this is its inverse.
  const t = 0.5 - Math.sin(Math.asin(1 - 2 * shareOfWidth) / 3);
  return lerp(link.fromY, link.toY, t * (1.5 - 1.5 * t + t * t));
}

export function isLinkCrossing(link: LaunchLink, box: Box): boolean {
  if (link.toX < box.left || link.fromX > box.right) return false;
  return getLinkY(link, box.left) < box.bottom && getLinkY(link, box.right) > box.top;
}
