// A schematic of asynchronous execution, drawn from no recording. The CPU launches four kernels and is then free,
// while they wait in the queue for the GPU.
import { pairs } from 'd3-array';
import { inset, middleX } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { type Bar, fitCenteredLabel } from '../../../parts/timeline/bars';
import type { CallTimeline } from '../../../parts/timeline/call-timeline';
import { fitQueueLabel, type QueuedWork } from '../../../parts/timeline/queue';
import { fitTimeAxis, getSpanBox } from '../../../parts/timeline/time-axis';
import { STYLE } from '../../../parts/typography/faces';
import type { Stage } from '../../scenes/stage';

// These are shares of the lane's width.
const LAUNCH = { pitch: 0.07, length: 0.063 };
const KERNEL_EDGES = [0.1, 0.39, 0.68, 0.84, 1];

export function layOutDiagram({ lanes: [cpuLane, gpuLane], queue }: Stage, kit: LayoutKit) {
  const { typesetter } = kit;
  const { labels } = kit.words;
  const axis = fitTimeAxis(cpuLane, 1);
  const bars: Bar[] = [];
  const queued: QueuedWork[] = [];
  for (const [index, [start, end]] of pairs(KERNEL_EDGES).entries()) {
    const number = String(index + 1);
    const names = [`${labels.kernel} ${number}`, number];
    const launch = getSpanBox(cpuLane, axis, index * LAUNCH.pitch, index * LAUNCH.pitch + LAUNCH.length);
    const kernel = getSpanBox(gpuLane, axis, start, end);
    const inQueue = { ...queue.row, left: kernel.left, right: kernel.right };
    const bar = { look: 'solid', measures: 'diagram' } as const;
    bars.push(
      { ...bar, color: 'cpu', box: launch, label: typesetter.line(number, STYLE.label, launch, 'middle') },
      { ...bar, color: 'gpu', box: inset(kernel, 2, 0), label: fitCenteredLabel(kernel, names, kit) },
    );
    queued.push({
      box: inQueue,
      launchX: middleX(launch),
      label: fitQueueLabel(inQueue, [number], typesetter),
    });
  }

  const afterLaunches = getSpanBox(cpuLane, axis, queued.length * LAUNCH.pitch + 0.015, 1);
  const isFree = typesetter.line(labels.launchedAndFree, STYLE.label, afterLaunches);
  const notes: CallTimeline['notes'] = [{ label: isFree, color: 'cpu', fromX: afterLaunches.left }];
  return { timeline: { bars, notes, links: [], ticks: [], seams: [], names: [] }, queued };
}
