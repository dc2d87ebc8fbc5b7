// A card's roof on two logarithmic axes, and the operations that fall onto it or below it.
import { max, min, pairs, range, sort, sum } from 'd3-array';
import type { GpuShares } from '../../../analysis/gpu-shares';
import type { ColorName } from '../../../parts/colors';
import { stagger, type Mark, type CueRange } from '../../../parts/drawing';
import {
  type Box,
  inset,
  middleX,
  middleY,
  lerp,
  areOverlapping,
  squareAround,
} from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';

export type JudgedOperation = GpuShares['arithmetic'][number] & { ofLimit: number };

/** In TFLOP/s and TB/s. `higher` is the roof in fp16, where the work runs in a slower type. */
export interface Roof {
  tflops: number;
  tbPerSecond: number;
  higher?: number;
}

type Point = [x: number, y: number];

const STEP = 12;
const intensityOf = (it: JudgedOperation) => it.flops / it.bytes;
const pathOf = (...points: Point[]) => `M${points.join('L')}`;

/** Small boxes all along a line, for labels to keep clear of. */
const trailOf = (...points: Point[]): Box[] =>
  pairs(points).flatMap(([[x, y], [toX, toY]]) =>
    range(0, 1, STEP / Math.hypot(toX - x, toY - y)).map((at) =>
      squareAround(lerp(x, toX, at), lerp(y, toY, at), 10),
    ),
  );

/** The captions speak of the first operation. The roof stands `headroom` below the area's top. */
export function layOutRoofline(
  roof: Roof,
  operations: JudgedOperation[],
  area: Box,
  headroom: number,
  kit: LayoutKit,
) {
  const { tflops, tbPerSecond, higher = tflops } = roof;
  const limitOf = (it: JudgedOperation) => Math.min(tflops, intensityOf(it) * tbPerSecond);
  // The axes start well below the slowest dot, at a point of the slope, so that the slope rises from the corner.
  const lowest = Math.min(tflops / 40, (min(operations, (it) => limitOf(it) * it.ofLimit) ?? tflops) / 4);
  const [first, last] = [
    lowest / tbPerSecond,
    5 * Math.max((1.5 * higher) / tbPerSecond, max(operations, intensityOf) ?? 0),
  ];
  const x = (intensity: number) =>
    lerp(area.left, area.right, Math.log(intensity / first) / Math.log(last / first));
  const y = (rate: number) =>
    lerp(area.bottom, area.top + headroom, Math.log(rate / lowest) / Math.log(higher / lowest));
  const flatAt = (rate: number): [Point, Point] => [
    [x(rate / tbPerSecond), y(rate)],
    [area.right, y(rate)],
  ];
  const [corner, [ridge, end], upper] = [[area.left, area.bottom] as Point, flatAt(tflops), flatAt(higher)];
  const dots = operations.map((it) => {
    const [left, radius] = [x(intensityOf(it)), 10 + 30 * Math.sqrt(it.share)];
    const at = (top: number) => squareAround(left, top, radius);
    return { start: at(area.top + radius), due: at(y(limitOf(it))), real: at(y(limitOf(it) * it.ofLimit)) };
  });
  const { due = area, real = area } = dots[0] ?? {};
  const gap: [Point, Point] = [
    [middleX(due), middleY(due)],
    [middleX(real), middleY(real)],
  ];
  const lines: Mark[] = [
    {
      color: 'panel',
      d: pathOf(corner, ridge, end, [area.right, area.bottom]),
      fill: 1,
      enters: ['flat', 0.5],
    },
    ...(roof.higher
      ? [{ color: 'faint', d: pathOf(ridge, ...upper), isDashed: true, enters: ['sink', 0.5] } satisfies Mark]
      : []),
    { color: 'event', d: pathOf(corner, ridge), width: 8, enters: ['slope'] },
    { color: 'event', d: pathOf(ridge, end), width: 8, enters: ['flat'] },
    { color: 'timer', d: pathOf(...gap), width: 6, isDashed: true, enters: ['sink', 0.7] },
  ];
  // A dot lands where the card could run it, and then sinks to where it did. A rim sets it off from the others.
  const falling = dots.map(({ start, due, real }, at) =>
    [3, 0].map((rim): Mark => {
      const drop = stagger('drop', at, dots.length, dots.length > 1 ? 0.6 : 1);
      return {
        color: rim ? 'panel' : at === 0 ? 'gpu' : 'accent',
        box: inset(start, -rim),
        isRound: true,
        enters: ['drop', drop[1], (drop[1] ?? 0) + 0.15],
        moves: [
          [drop, inset(due, -rim)],
          [['sink'], inset(real, -rim)],
        ],
      };
    }),
  );

  const taken = [
    ...[
      trailOf(corner, ridge, end),
      trailOf(ridge, ...upper),
      trailOf(...gap).map((it) => inset(it, -6, 0)),
    ].flat(),
    ...dots.map((it) => inset(it.real, -8)),
  ];
  /** A name, and perhaps a smaller line under it, at the free place that is nearest to a point. */
  function noteBy(
    [nearX, nearY]: Point,
    texts: string[],
    size: number,
    color: ColorName,
    enters: CueRange,
  ): Mark[] {
    const labels = texts.map((text, row) =>
      kit.typesetter.line(text, row ? STYLE.plainLabel : { ...STYLE.label, size }, area, 'middle'),
    );
    const heights = labels.map((it) => it.size * 1.24);
    const [across, down] = [(max(labels, (it) => it.width) ?? 0) / 2, sum(heights) / 2];
    const room = inset(area, across + 4, down + 2);
    const places = range(room.right, room.left, -STEP).flatMap((left) =>
      range(room.top, room.bottom, STEP).map((top) => inset(squareAround(left, top, 0), -across, -down)),
    );
    const distanceOf = (it: Box) =>
      Math.hypot((middleX(it) - nearX) / (across + 40), (middleY(it) - nearY) / (down + 40));
    const place = sort(places, distanceOf).find((box) => !taken.some((it) => areOverlapping(it, box)));
    if (!place) return [];
    taken.push(inset(place, -10, -4));
    return labels.map((label, row) => {
      const middle = row ? place.bottom - (heights[row] ?? 0) / 2 : place.top + (heights[0] ?? 0) / 2;
      return { color: row ? 'text' : color, label: { ...label, x: middleX(place), y: middle }, enters };
    });
  }

  const between = (from: Point, to: Point, share: number, [right, down]: Point): Point => [
    lerp(from[0], to[0], share) + right,
    lerp(from[1], to[1], share) + down,
  ];
  /** Where each note belongs, a little to the side that suits it. */
  const spots = {
    slope: between(corner, ridge, 0.6, [-80, -40]),
    flat: between(ridge, end, 0.6, [0, -30]),
    higher: between(...upper, 0.5, [0, -30]),
    gap: between(...gap, 0.45, [-20, 0]),
    dots: dots.map(({ real }): Point => [middleX(real), middleY(real) + 24]),
  };
  return { marks: [...lines, ...falling.toReversed().flat()], spots, noteBy, y, lowest };
}
