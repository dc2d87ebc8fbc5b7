// The covers of the scene "turns".
import type { ColorName } from '../../../parts/colors';
import type { Mark } from '../../../parts/drawing';
import { type Box, splitIntoGrid, inset, middleY, sliceRows, squareAround } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import { drawCoverFigure, type CoverFigure } from './lane-marks';

const [RADIUS, RIM] = [190, 74];

/** One round as a ring. The part in which nothing is computed takes `share` of it. */
export function drawRingCover(lost: CoverFigure, work: CoverFigure, share: number, kit: LayoutKit): Mark[] {
  const { bars } = kit.layout.cover;
  const [x, y] = [bars.left + RADIUS, middleY(bars)];
  function arc(from: number, to: number, color: ColorName): Mark {
    const at = (turn: number, radius: number) =>
      `${x + radius * Math.sin(2 * Math.PI * turn)} ${y - radius * Math.cos(2 * Math.PI * turn)}`;
    const [isLong, inner] = [Number(to - from > 0.5), RADIUS - RIM];
    const outer = `M${at(from, RADIUS)}A${RADIUS} ${RADIUS} 0 ${isLong} 1 ${at(to, RADIUS)}`;
    const back = `L${at(to, inner)}A${inner} ${inner} 0 ${isLong} 0 ${at(from, inner)}z`;
    return { d: outer + back, color, fill: 1 };
  }
  const [turn, gap] = [Math.min(0.985, Math.max(0.015, share)), 0.004];
  const pause = splitIntoGrid(inset(squareAround(x, y, 50), 8, 0), 2, 1, 24);
  const legend = { ...bars, left: x + RADIUS + 70 };
  return [
    arc(gap, turn - gap, lost.color),
    arc(turn + gap, 1 - gap, work.color),
    ...pause.map((box) => ({ box, color: lost.color, radius: 6 })),
    ...drawCoverFigure(lost, sliceRows(legend, 0.04, 0.46), 'start', kit),
    ...drawCoverFigure(work, sliceRows(legend, 0.54, 0.96), 'start', kit),
  ];
}

/** Batches crowd at a narrow neck, and the GPU beyond it waits. */
export function drawFunnelCover(neck: string, waiting: CoverFigure, kit: LayoutKit): Mark[] {
  const { layout, typesetter, words } = kit;
  const { bars } = layout.cover;
  const [y, at] = [middleY(bars), (offset: number) => bars.left + offset];
  const chip: Box = { left: bars.right - 320, right: bars.right, top: y - 150, bottom: y + 150 };
  const batch = (x: number, down: number): Mark => ({ box: squareAround(x, y + down, 25), color: 'queue' });
  const crowd = [5, 4, 3, 2, 1].flatMap((count, column) =>
    Array.from({ length: count }, (_, row) => batch(at(28 + 60 * column), 60 * (row - (count - 1) / 2))),
  );
  const walls = [-1, 1].map((side): Mark => {
    const d = `M${at(40)} ${y + side * 178}L${at(316)} ${y + side * 42}H${chip.left - 24}`;
    return { d, color: 'cpu', width: 8 };
  });
  const above = { left: at(250), right: chip.left - 16, top: y - 150, bottom: y - 84 };
  const below = { ...above, left: at(230), top: y + 84, bottom: y + 150 };
  return [
    ...crowd,
    ...walls,
    batch((at(316) + chip.left) / 2, 0),
    { label: typesetter.line(neck, { ...STYLE.figure, size: 48 }, above, 'middle'), color: 'cpu' },
    { label: typesetter.line(words.why.turns.labels.batches, STYLE.figure, below), color: 'queue' },
    { box: chip, color: 'gpu', isOutline: true, radius: 24 },
    ...drawCoverFigure({ ...waiting, color: 'text' }, inset(chip, 20, 70), 'middle', kit),
  ];
}
