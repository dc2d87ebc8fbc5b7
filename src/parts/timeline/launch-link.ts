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

/** Evaluates that Bézier curve at its parameter `t`, which is 0 at the launch and 1 at the work. */
function getPointOnLink({ fromX, fromY, toX, toY }: LaunchLink, t: number): { x: number; y: number } {
  return {
    x: lerp(fromX, toX, t * t * (3 - 2 * t)),
    y: lerp(fromY, toY, t * (1.5 - 1.5 * t + t * t)),
  };
}

/** Returns the y at which a link crosses the vertical line at `x`. */
export function getLinkY(link: LaunchLink, x: number): number {
  const shareOfWidth = progressBetween(x, link.fromX, link.toX);
  // The curve's x follows the smoothstep function t²(3 − 2t), and this is its inverse.
  const t = 0.5 - Math.sin(Math.asin(1 - 2 * shareOfWidth) / 3);
  return getPointOnLink(link, t).y;
}

export function isLinkCrossing(link: LaunchLink, box: Box): boolean {
  if (link.toX < box.left || link.fromX > box.right) return false;
  return getLinkY(link, box.left) < box.bottom && getLinkY(link, box.right) > box.top;
}
