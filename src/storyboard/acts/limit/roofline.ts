// A roofline chart: TFLOP/s against FLOPs per byte, both logarithmic. The roof's slope is the limit of the card's
// memory, its flat part is the limit of its arithmetic, and the two meet at the ridge. Each operation is a dot.
import { max, min } from 'd3-array';
import { computeIntensity } from '../../../analysis/roofline';
import type { RatedOperation, RooflineFact } from '../../../analysis/roofline-fact';
import type { ColorName } from '../../../parts/colors';
import { type Mark, stagger } from '../../../parts/drawing';
import { type Box, inset, lerp, middleX, middleY, squareAround } from '../../../parts/geometry';
import { listLineObstacles, type Point } from '../../scenes/obstacles';

export type RooflineChart = ReturnType<typeof layOutRoofline>;

/** A dot appears at the top, drops onto the roof, and then sinks to the rate that it really reached. */
interface DotPlaces {
  start: Box;
  onRoof: Box;
  real: Box;
}

const traceLine = (...points: Point[]) => `M${points.join('L')}`;
const findCenter = (box: Box): Point => [middleX(box), middleY(box)];

/** Returns the point that is `share` of the way along a line, moved aside by an offset. */
function findPointBeside([fromX, fromY]: Point, [toX, toY]: Point, share: number, [dx, dy]: Point): Point {
  return [lerp(fromX, toX, share) + dx, lerp(fromY, toY, share) + dy];
}

/** A dot is two discs. The larger has the panel's colour, and sets the dot off from those under it. */
function drawDot({ start, onRoof, real }: DotPlaces, index: number, dots: DotPlaces[]): Mark[] {
  const drop = stagger('drop', index, dots.length, dots.length > 1 ? 0.6 : 1);
  const [, dropStart = 0] = drop;
  const drawDisc = (color: ColorName, rim: number): Mark => ({
    box: inset(start, -rim),
    color,
    isRound: true,
    enters: ['drop', dropStart, dropStart + 0.15],
    moves: [
      [drop, inset(onRoof, -rim)],
      [['sink'], inset(real, -rim)],
    ],
  });
  return [drawDisc('panel', 3), drawDisc(index === 0 ? 'gpu' : 'accent', 0)];
}

/** The first operation is the one that the captions speak of. The highest roof is `headroom` below the area's top. */
export function layOutRoofline(
  roofline: RooflineFact,
  operations: RatedOperation[],
  area: Box,
  headroom: number,
) {
  const { peakTflops, halfPeakTflops } = roofline;
  const tbPerSecond = roofline.gbPerSecond / 1000;
  const highestTflops = halfPeakTflops ?? peakTflops;
  const computeLimit = (operation: RatedOperation) =>
    Math.min(peakTflops, computeIntensity(operation) * tbPerSecond);
  const computeRate = (operation: RatedOperation) => computeLimit(operation) * operation.ofLimit;

  // The axes start well below the slowest dot, at a point of the slope, so that the slope rises from the corner.
  const lowestTflops = Math.min(peakTflops / 40, (min(operations, computeRate) ?? peakTflops) / 4);
  const lowestIntensity = lowestTflops / tbPerSecond;
  const highestIntensity =
    5 * Math.max((1.5 * highestTflops) / tbPerSecond, max(operations, computeIntensity) ?? 0);
  const placeIntensity = (intensity: number) =>
    lerp(
      area.left,
      area.right,
      Math.log(intensity / lowestIntensity) / Math.log(highestIntensity / lowestIntensity),
    );
  const placeRate = (tflops: number) =>
    lerp(
      area.bottom,
      area.top + headroom,
      Math.log(tflops / lowestTflops) / Math.log(highestTflops / lowestTflops),
    );

  const layOutFlatPart = (tflops: number): [Point, Point] => [
    [placeIntensity(tflops / tbPerSecond), placeRate(tflops)],
    [area.right, placeRate(tflops)],
  ];
  const corner: Point = [area.left, area.bottom];
  const [ridge, roofEnd] = layOutFlatPart(peakTflops);
  const upperRoof = layOutFlatPart(highestTflops);

  const dots = operations.map((operation): DotPlaces => {
    const x = placeIntensity(computeIntensity(operation));
    // A dot's area grows with the operation's share of the GPU's time.
    const radius = 10 + 30 * Math.sqrt(operation.share);
    return {
      start: squareAround(x, area.top + radius, radius),
      onRoof: squareAround(x, placeRate(computeLimit(operation)), radius),
      real: squareAround(x, placeRate(computeRate(operation)), radius),
    };
  });
  // The gap is the line from the roof down to the first dot.
  const gap: [Point, Point] = [findCenter(dots[0]?.onRoof ?? area), findCenter(dots[0]?.real ?? area)];

  const upperRoofMark: Mark = {
    d: traceLine(ridge, ...upperRoof),
    color: 'faint',
    isDashed: true,
    enters: ['sink', 0.5],
  };
  const marks: Mark[] = [
    {
      d: traceLine(corner, ridge, roofEnd, [area.right, area.bottom]),
      color: 'panel',
      fill: 1,
      enters: ['flat', 0.5],
    },
    ...(halfPeakTflops ? [upperRoofMark] : []),
    { d: traceLine(corner, ridge), color: 'event', width: 8, enters: ['slope'] },
    { d: traceLine(ridge, roofEnd), color: 'event', width: 8, enters: ['flat'] },
    { d: traceLine(...gap), color: 'timer', width: 6, isDashed: true, enters: ['sink', 0.7] },
    // The first dot is drawn last, so that it lies on top.
    ...dots.map(drawDot).toReversed().flat(),
  ];
  const obstacles = [
    ...listLineObstacles(corner, ridge, roofEnd),
    ...listLineObstacles(ridge, ...upperRoof),
    ...listLineObstacles(...gap).map((box) => inset(box, -6, 0)),
    ...dots.map(({ real }) => inset(real, -8)),
  ];
  // A note goes as near to its anchor as it can. Each anchor lies a little to the side that suits its note.
  const anchors = {
    slope: findPointBeside(corner, ridge, 0.6, [-80, -40]),
    flat: findPointBeside(ridge, roofEnd, 0.6, [0, -30]),
    halfPeak: findPointBeside(...upperRoof, 0.5, [0, -30]),
    gap: findPointBeside(...gap, 0.45, [-20, 0]),
    findDot: (operation: RatedOperation): Point => {
      const [x, y] = findCenter(dots[operations.indexOf(operation)]?.real ?? area);
      return [x, y + 24];
    },
  };
  return { marks, obstacles, anchors, placeRate, lowestTflops };
}
