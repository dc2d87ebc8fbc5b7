// A chart places its labels where they touch nothing. They are tested against boxes, so a line must become boxes.
import { pairs, range } from 'd3-array';
import { type Box, lerp, squareAround } from '../../parts/geometry';

export type Point = [x: number, y: number];

/** The boxes are this many pixels apart. */
const STEP = 12;
const RADIUS = 10;

/** Covers the line through the points with small boxes. */
export function listLineObstacles(...points: Point[]): Box[] {
  return pairs(points).flatMap(([[fromX, fromY], [toX, toY]]) => {
    const shares = range(0, 1, STEP / Math.hypot(toX - fromX, toY - fromY));
    return shares.map((share) => squareAround(lerp(fromX, toX, share), lerp(fromY, toY, share), RADIUS));
  });
}
