// The queue between the CPU's lane and the GPU's. It holds the work that is launched and not yet done. Each piece
// stands above the place where it will run, and the playhead uses it up from the left as the GPU's bar grows.
import { type ColorName, makeLegible, pickTextColor, tint } from '../colors';
import { type Box, boxWidth, inset, lerp, middleX, progressBetween } from '../geometry';
import { easeInOut, easeOut, lerpBox } from '../motion';
import { Rect, widenToHairline } from '../shapes';
import { useTheme } from '../theme';
import { STYLE } from '../typography/faces';
import { Text } from '../typography/text';
import type { Label, Typesetter } from '../typography/typesetter';
import { type GpuSpan, hasKnownTimes } from './drawn-call';
import { groupThinWork } from './merge-spans';
import { type TimeAxis, timeToX } from './time-axis';

export interface Queue {
  band: Box;
  name: Label;
  /** The row inside the band on which the queued work stands. */
  row: Box;
  /** The lower edge of the CPU's lane, from which work drops into the queue. */
  entryY: number;
}

export interface QueuedWork {
  box: Box;
  /** Where on the CPU's lane the work is launched. */
  launchX: number;
  label?: Label;
}

/** Work takes this many pixels of the playhead's way to get from its launch to its place in the queue. */
const FLIGHT_WIDTH = 90;
const TRAVEL_WIDTH = 44;
const LABEL_PADDING = 8;

/** Lays out a stream's work as the queue holds it. Work whose place in time is unknown is left out. */
export function layOutQueuedWork(stream: GpuSpan[], axis: TimeAxis, { row }: Queue): QueuedWork[] {
  return groupThinWork(stream, axis.scale)
    .filter((span) => hasKnownTimes(span) || span.kind === 'unseen')
    .map(({ from, to, launched }) => ({
      box: { ...row, left: timeToX(axis, from), right: timeToX(axis, to) },
      launchX: timeToX(axis, launched),
    }));
}

/** Centres the first of `texts` that fits on a piece of the queue. */
export function fitQueueLabel(box: Box, texts: string[], typesetter: Typesetter): Label | undefined {
  return typesetter.firstFitting(texts, STYLE.smallLabel, inset(box, LABEL_PADDING, 0), 'middle');
}

export function QueueBand({ queue }: { queue: Queue }) {
  const theme = useTheme();
  const tintQueue = (strength: number) => tint(theme.queue, strength, theme.background);
  return (
    <g data-part="queue">
      <Rect box={queue.band} radius={16} fill={tintQueue(0.1)} stroke={tintQueue(0.55)} strokeWidth={2} />
      <Text label={queue.name} color={makeLegible(theme.queue, theme.background)} />
    </g>
  );
}

interface QueueItemProps {
  queue: Queue;
  work: QueuedWork;
  /** The progress of the flight from the launch to the place in the queue. */
  arrived: number;
  /** The GPU has done the part that is left of this. */
  doneX?: number;
  color?: ColorName;
}

export function QueueItem({ queue, work, arrived, doneX = 0, color = 'queue' }: QueueItemProps) {
  const fill = useTheme()[color];
  const { launchX, label } = work;
  // The work travels above the queue and then drops into its place, so that it never passes through other work.
  const travelledX = lerp(launchX, work.box.left, easeInOut(progressBetween(arrived, 0, 0.55)));
  const dropped = easeOut(progressBetween(arrived, 0.55, 1));
  const travelling = {
    left: travelledX,
    right: travelledX + TRAVEL_WIDTH,
    top: queue.entryY - 4,
    bottom: queue.band.top + 4,
  };
  const placed = lerpBox(travelling, work.box, dropped);
  const box = {
    ...placed,
    left: Math.max(doneX, placed.left),
    right: Math.min(queue.row.right, placed.right),
  };
  if (arrived <= 0 || box.right <= box.left || work.box.right <= doneX) return null;
  const isWide = boxWidth(box) > 4 * LABEL_PADDING;
  const holdsLabel = label && dropped > 0.9 && label.width + LABEL_PADDING <= boxWidth(box);
  return (
    <g>
      <Rect box={isWide ? inset(box, 2, 0) : widenToHairline(box)} radius={isWide ? 12 : 0} fill={fill} />
      {holdsLabel && <Text label={{ ...label, x: middleX(box) }} color={pickTextColor(fill)} />}
    </g>
  );
}

/** A pale copy of something that has left the queue. */
export function QueueTrace({ work, color }: { work: Omit<QueuedWork, 'launchX'>; color: ColorName }) {
  const theme = useTheme();
  const fill = tint(theme[color], 0.16, theme.background);
  return (
    <g>
      <Rect
        box={inset(work.box, 3, 1)}
        radius={12}
        fill={fill}
        stroke={tint(theme[color], 0.6, fill)}
        strokeWidth={2}
      />
      <Text label={work.label} color={makeLegible(theme[color], fill)} />
    </g>
  );
}

/** Draws all the work that waits while the playhead is at `nowX`. */
export function QueueItems({ queue, items, nowX }: { queue: Queue; items: QueuedWork[]; nowX: number }) {
  return items.map((work, index) => {
    // Work that starts soon after its launch must be in its place by then. Thin pieces in flight would be a blur.
    const flightWidth = boxWidth(work.box) < TRAVEL_WIDTH ? 1 : FLIGHT_WIDTH;
    const arrivedX = Math.min(work.launchX + flightWidth, Math.max(work.box.left, work.launchX + 1));
    const arrived = progressBetween(nowX, work.launchX, arrivedX);
    return <QueueItem key={index} queue={queue} work={work} arrived={arrived} doneX={nowX} />;
  });
}
