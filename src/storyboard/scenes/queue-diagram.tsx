// A schematic of asynchronous execution, drawn from no recording. The CPU launches four kernels and is then
// free, while they wait in the queue for the GPU. It stops with work still queued.
import { pairs } from 'd3-array';
import { type ColorName, makeLegible, pickTextColor, tint } from '../../parts/colors';
import { type Box, boxWidth, inset, middleX, middleY, progressBetween } from '../../parts/geometry';
import { Lanes } from '../../parts/lanes';
import type { LayoutKit } from '../../parts/layout-kit';
import { easeInOut } from '../../parts/motion';
import { Rect, Stroke } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { type Bar, Bars, fitCenteredLabel, PendingBar } from '../../parts/timeline/bars';
import { fitTimeAxis, getSpanBox, timeToX } from '../../parts/timeline/time-axis';
import { LaunchLinks } from '../../parts/timeline/call-timeline';
import { getPointOnLink, linkToPath } from '../../parts/timeline/launch-link';
import { STYLE } from '../../parts/typography/faces';
import { Text } from '../../parts/typography/text';
import type { Label } from '../../parts/typography/typesetter';

type QueueDiagram = ReturnType<typeof layOutQueueDiagram>;

// All of these are shares of the lane's width.
const LAUNCH = { pitch: 0.076, length: 0.068 };
const QUEUE_SLOT = { first: 0.09, pitch: 0.155 };
const KERNEL_EDGES = [0.11, 0.37, 0.72, 0.86, 1];
const PLAYHEAD_STOP = 0.67;

/** A token's number is centred on (0, 0), so that the view can move the two together. */
const TOKEN_BOX = { left: -40, right: 40, top: -40, bottom: 40 };

export function layOutQueueDiagram(lanes: Lanes, kit: LayoutKit) {
  const { typesetter, words, layout } = kit;
  const [cpuLane, gpuLane] = lanes;
  const axis = fitTimeAxis(cpuLane, 1);
  const stopX = timeToX(axis, PLAYHEAD_STOP);
  const tokenRadius = 33 * layout.typeScale;
  const queueY = (cpuLane.track.bottom + gpuLane.track.top) / 2;
  const queue = { ...cpuLane.track, top: queueY - tokenRadius - 13, bottom: queueY + tokenRadius + 13 };
  const buildBar = (box: Box, color: ColorName, label?: Label): Bar => ({
    box,
    color,
    label,
    look: 'solid',
    measures: 'diagram',
  });

  // A command is one launch, its kernel, and the numbered token that travels between them.
  const commands = pairs(KERNEL_EDGES).map(([start, end], index) => {
    const number = String(index + 1);
    const launchBox = getSpanBox(cpuLane, axis, index * LAUNCH.pitch, index * LAUNCH.pitch + LAUNCH.length);
    const kernelBox = inset(getSpanBox(gpuLane, axis, start, end), 3, 0);
    const slotX = timeToX(axis, QUEUE_SLOT.first + index * QUEUE_SLOT.pitch);
    const kernelNames = end - start > 0.2 ? [`${words.labels.kernel} ${number}`, number] : [number];
    // The playhead stops inside one kernel, so that kernel's name must fit in the part before it.
    const nameRoom =
      kernelBox.left < stopX ? { ...kernelBox, right: Math.min(kernelBox.right, stopX) } : kernelBox;
    return {
      launch: buildBar(launchBox, 'cpu', typesetter.line(number, STYLE.label, launchBox, 'middle')),
      kernel: buildBar(kernelBox, 'gpu', fitCenteredLabel(nameRoom, kernelNames, kit)),
      intoQueue: {
        fromX: middleX(launchBox),
        fromY: launchBox.bottom,
        toX: slotX,
        toY: queueY - tokenRadius,
      },
      outOfQueue: { fromX: slotX, fromY: queueY + tokenRadius, toX: kernelBox.left + 40, toY: kernelBox.top },
      tokenLabel: typesetter.line(number, STYLE.label, TOKEN_BOX, 'middle'),
    };
  });

  const afterLaunches = getSpanBox(cpuLane, axis, commands.length * LAUNCH.pitch, 1);
  return {
    commands,
    queue,
    queueLabel: typesetter.line(words.labels.queue, STYLE.figure, { ...queue, left: stopX - 30 }, 'middle'),
    cpuFree: {
      label: typesetter.line(words.labels.launchedAndFree, STYLE.figure, afterLaunches, 'middle'),
      fromX: afterLaunches.left,
    },
    tokenRadius,
    stopX,
  };
}

/**
 * A token enters the queue as its kernel is launched, and leaves it as that kernel starts. Both run from 0 to
 * 1.
 */
function computeTokenProgress({ launch, kernel }: QueueDiagram['commands'][number], nowX: number) {
  const launchWidth = boxWidth(launch.box);
  const sentX = middleX(launch.box);
  const dueX = kernel.box.left - launchWidth / 2;
  return {
    enqueued: easeInOut(progressBetween(nowX, sentX, Math.min(sentX + 1.4 * launchWidth, dueX))),
    dequeued: easeInOut(progressBetween(nowX, dueX, dueX + 1.2 * launchWidth)),
  };
}

export function QueueDiagramView({
  scene,
  nowX,
  opacity,
}: {
  scene: QueueDiagram;
  nowX: number;
  opacity: number;
}) {
  const theme = useTheme();
  const { queue, tokenRadius, cpuFree } = scene;
  const commands = scene.commands.map((command, key) => ({
    ...command,
    ...computeTokenProgress(command, nowX),
    key,
  }));
  const launched = commands.filter(({ enqueued }) => enqueued > 0);
  const waiting = launched.filter(({ dequeued }) => dequeued < 1);
  const started = launched.filter(({ dequeued }) => dequeued >= 1);
  const queueY = middleY(queue);
  const tintQueue = (strength: number) => tint(theme.queue, strength, theme.background);
  return (
    <g opacity={opacity}>
      <Rect box={queue} radius={99} fill={tintQueue(0.1)} stroke={tintQueue(0.55)} strokeWidth={2} />
      <Text label={scene.queueLabel} color={makeLegible(theme.queue, tintQueue(0.1))} />
      {waiting.map(({ key, intoQueue, outOfQueue, enqueued }) => (
        <g key={key}>
          <Stroke d={linkToPath(intoQueue)} color={theme.queue} drawn={enqueued} />
          {enqueued >= 1 && <Stroke d={linkToPath(outOfQueue)} color={theme.queue} strokeDasharray="1 11" />}
        </g>
      ))}
      <LaunchLinks links={started.flatMap(({ intoQueue, outOfQueue }) => [intoQueue, outOfQueue])} />
      {commands.map(({ key, intoQueue, dequeued }) => (
        <circle
          key={key}
          cx={intoQueue.toX}
          cy={queueY}
          r={tokenRadius - 2}
          fill={theme.background}
          stroke={dequeued < 1 ? tintQueue(0.4) : theme.accent}
          strokeWidth={3}
        />
      ))}
      {launched.map(({ key, kernel }) => (
        <PendingBar key={key} {...kernel} label={kernel.box.left > scene.stopX ? kernel.label : undefined} />
      ))}
      <Bars bars={commands.flatMap(({ launch, kernel }) => [launch, kernel])} nowX={nowX} />
      <Text
        label={cpuFree.label}
        color={theme.cpu}
        opacity={progressBetween(nowX, cpuFree.fromX, cpuFree.fromX + 40)}
      />
      {waiting.map(({ key, intoQueue, outOfQueue, enqueued, dequeued, tokenLabel }) => {
        const { x, y } =
          dequeued > 0
            ? getPointOnLink({ ...outOfQueue, fromY: queueY }, dequeued)
            : getPointOnLink({ ...intoQueue, toY: queueY }, enqueued);
        return (
          <g key={key} transform={`translate(${x} ${y})`}>
            <circle r={tokenRadius} fill={theme.queue} />
            <Text label={tokenLabel} color={pickTextColor(theme.queue)} />
          </g>
        );
      })}
    </g>
  );
}
