// The two covers of the scene "overlap": a funnel for a slow DataLoader, and a ring for the other causes.
import { range } from 'd3-array';
import type { ColorName } from '../../../parts/colors';
import type { Mark } from '../../../parts/drawing';
import { inset, middleY, sliceRows, splitIntoGrid, squareAround } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { STYLE } from '../../../parts/typography/faces';
import { type CoverFigure, drawCoverFigure } from './lane-marks';

const RING_RADIUS = 190;
const RING_THICKNESS = 74;
/** The gap at each end of an arc, as a share of the ring. */
const ARC_GAP = 0.004;
/** At the funnel's mouth the batches stand in columns of these heights. */
const BATCH_COLUMNS = [5, 4, 3, 2, 1];
const BATCH_PITCH = 60;

/** Draws a part of the ring around (x, y). `from` and `to` are shares of a turn, clockwise from the top. */
function drawArc(x: number, y: number, from: number, to: number, color: ColorName): Mark {
  const formatPoint = (turn: number, radius: number) =>
    `${x + radius * Math.sin(2 * Math.PI * turn)} ${y - radius * Math.cos(2 * Math.PI * turn)}`;
  const largeArcFlag = to - from > 0.5 ? 1 : 0;
  const outer = RING_RADIUS;
  const inner = RING_RADIUS - RING_THICKNESS;
  const outerEdge = `M${formatPoint(from, outer)}A${outer} ${outer} 0 ${largeArcFlag} 1 ${formatPoint(to, outer)}`;
  const innerEdge = `L${formatPoint(to, inner)}A${inner} ${inner} 0 ${largeArcFlag} 0 ${formatPoint(from, inner)}z`;
  return { d: outerEdge + innerEdge, color, fill: 1 };
}

/** The ring is one round, around a pause sign. The part in which nothing is computed takes `lostShare` of it. */
export function drawRingCover(
  lost: CoverFigure,
  work: CoverFigure,
  lostShare: number,
  kit: LayoutKit,
): Mark[] {
  const { bars } = kit.layout.cover;
  const x = bars.left + RING_RADIUS;
  const y = middleY(bars);
  // Each arc stays long enough to be seen.
  const border = Math.min(0.985, Math.max(0.015, lostShare));
  const pauseSign = splitIntoGrid(inset(squareAround(x, y, 50), 8, 0), 2, 1, 24);
  const legend = { ...bars, left: x + RING_RADIUS + 70 };
  return [
    drawArc(x, y, ARC_GAP, border - ARC_GAP, lost.color),
    drawArc(x, y, border + ARC_GAP, 1 - ARC_GAP, work.color),
    ...pauseSign.map((box) => ({ box, color: lost.color, radius: 6 })),
    ...drawCoverFigure(lost, sliceRows(legend, 0.04, 0.46), 'start', kit),
    ...drawCoverFigure(work, sliceRows(legend, 0.54, 0.96), 'start', kit),
  ];
}

/** Batches crowd into a funnel with a narrow neck, and the GPU beyond it waits. */
export function drawFunnelCover(neckName: string, waiting: CoverFigure, kit: LayoutKit): Mark[] {
  const { layout, typesetter, words } = kit;
  const { left, right } = layout.cover.bars;
  const y = middleY(layout.cover.bars);
  const neckX = left + 316;
  const gpu = { left: right - 320, right, top: y - 150, bottom: y + 150 };

  const drawBatch = (x: number, offsetY: number): Mark => ({
    box: squareAround(x, y + offsetY, 25),
    color: 'queue',
  });
  const crowd = BATCH_COLUMNS.flatMap((count, column) =>
    range(count).map((row) =>
      drawBatch(left + 28 + BATCH_PITCH * column, BATCH_PITCH * (row - (count - 1) / 2)),
    ),
  );
  const walls = [-1, 1].map((side): Mark => {
    const d = `M${left + 40} ${y + side * 178}L${neckX} ${y + side * 42}H${gpu.left - 24}`;
    return { d, color: 'cpu', width: 8 };
  });
  const aboveNeck = { left: left + 250, right: gpu.left - 16, top: y - 150, bottom: y - 84 };
  const belowNeck = { ...aboveNeck, left: left + 230, top: y + 84, bottom: y + 150 };
  return [
    ...crowd,
    ...walls,
    drawBatch((neckX + gpu.left) / 2, 0),
    { label: typesetter.line(neckName, { ...STYLE.figure, size: 48 }, aboveNeck, 'middle'), color: 'cpu' },
    { label: typesetter.line(words.why.turns.labels.batches, STYLE.figure, belowNeck), color: 'queue' },
    { box: gpu, color: 'gpu', isOutline: true, radius: 24 },
    ...drawCoverFigure({ ...waiting, color: 'text' }, inset(gpu, 20, 70), 'middle', kit),
  ];
}
