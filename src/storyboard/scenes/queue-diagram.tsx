// The diagram of the queue: launches wait in it while the CPU is already free. It ends with work still queued.
import { pickTextColor, makeLegible, tint } from '../../parts/colors';
import { inset, middleX, middleY, progressBetween, boxWidth } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import type { Lanes } from '../../parts/lanes';
import { easeInOut } from '../../parts/motion';
import { LaunchLinks } from '../../parts/timeline/call-timeline';
import {
  fitTimeAxis,
  Bars,
  getSpanBox,
  fitCenteredLabel,
  PendingBar,
  timeToX,
} from '../../parts/timeline/bars';
import { linkToPath, getPointOnLink } from '../../parts/timeline/launch-link';
import { Rect, Stroke } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { STYLE } from '../../parts/typography/faces';
import { Text } from '../../parts/typography/text';

type Diagram = ReturnType<typeof layOutQueueDiagram>;

/** The diagram's proportions, as shares of the lane's width. The playhead stops at REST. */
const LAUNCH = { pitch: 0.076, length: 0.068 };
const SLOT = { first: 0.09, pitch: 0.155 };
const KERNELS = [0.11, 0.37, 0.72, 0.86, 1];
const REST = 0.67;

export function layOutQueueDiagram(lanes: Lanes, kit: LayoutKit) {
  const { typesetter, words, layout } = kit;
  const [cpu, gpu] = lanes;
  const axis = fitTimeAxis(cpu, 1);
  const restX = timeToX(axis, REST);
  const tokenRadius = 33 * layout.typeScale;
  const y = (cpu.track.bottom + gpu.track.top) / 2;
  const queue = { ...cpu.track, top: y - tokenRadius - 13, bottom: y + tokenRadius + 13 };

  const commands = KERNELS.slice(1).map((end, index) => {
    const number = String(index + 1);
    const launch = getSpanBox(cpu, axis, index * LAUNCH.pitch, index * LAUNCH.pitch + LAUNCH.length);
    const kernel = inset(getSpanBox(gpu, axis, KERNELS[index] ?? 0, end), 3, 0);
    const slotX = timeToX(axis, SLOT.first + index * SLOT.pitch);
    const names = end - (KERNELS[index] ?? 0) > 0.2 ? [`${words.labels.kernel} ${number}`, number] : [number];
    // The playhead stops inside one kernel, so that kernel's name must fit in the part before it.
    const named = kernel.left < restX ? { ...kernel, right: Math.min(kernel.right, restX) } : kernel;
    const bar = { look: 'solid', measures: 'diagram' } as const;
    return {
      launch: {
        ...bar,
        box: launch,
        color: 'cpu' as const,
        label: typesetter.line(number, STYLE.label, launch, 'middle'),
      },
      kernel: { ...bar, box: kernel, color: 'gpu' as const, label: fitCenteredLabel(named, names, kit) },
      // A command follows two threads: from its launch into the queue, and from there to its kernel.
      way: [
        { fromX: middleX(launch), fromY: launch.bottom, toX: slotX, toY: y - tokenRadius },
        { fromX: slotX, fromY: y + tokenRadius, toX: kernel.left + 40, toY: kernel.top },
      ] as const,
      // The number is centred on (0, 0), so that the view can move it with its token.
      digit: typesetter.line(number, STYLE.label, { left: -40, right: 40, top: -40, bottom: 40 }, 'middle'),
    };
  });

  const afterCall = getSpanBox(cpu, axis, commands.length * LAUNCH.pitch, 1);
  return {
    commands,
    queue,
    queueLabel: typesetter.line(words.labels.queue, STYLE.figure, { ...queue, left: restX - 30 }, 'middle'),
    free: {
      label: typesetter.line(words.labels.launchedAndFree, STYLE.figure, afterCall, 'middle'),
      fromX: afterCall.left,
    },
    tokenRadius,
    restX,
  };
}

/** A command enters the queue as it is launched, and leaves when its turn comes. */
function progressOf({ launch, kernel }: Diagram['commands'][0], nowX: number) {
  const stride = boxWidth(launch.box);
  const [sent, due] = [middleX(launch.box), kernel.box.left - stride / 2];
  return {
    entered: easeInOut(progressBetween(nowX, sent, Math.min(sent + 1.4 * stride, due))),
    left: easeInOut(progressBetween(nowX, due, due + 1.2 * stride)),
  };
}

export function QueueDiagramView({ scene, nowX, shown }: { scene: Diagram; nowX: number; shown: number }) {
  const theme = useTheme();
  const { queue, tokenRadius, free } = scene;
  const commands = scene.commands.map((it) => ({ ...it, ...progressOf(it, nowX), key: it.digit.text }));
  const launched = commands.filter((it) => it.entered > 0);
  const waiting = launched.filter((it) => it.left < 1);
  const slotY = middleY(queue);
  const faint = (share: number) => tint(theme.queue, share, theme.background);
  return (
    <g opacity={shown}>
      <Rect box={queue} radius={99} fill={faint(0.1)} stroke={faint(0.55)} strokeWidth={2} />
      <Text label={scene.queueLabel} color={makeLegible(theme.queue, faint(0.1))} />
      {waiting.map(({ key, way, entered }) => (
        <g key={key}>
          <Stroke d={linkToPath(way[0])} color={theme.queue} drawn={entered} />
          {entered >= 1 && <Stroke d={linkToPath(way[1])} color={theme.queue} strokeDasharray="1 11" />}
        </g>
      ))}
      <LaunchLinks links={launched.filter((it) => it.left >= 1).flatMap((it) => it.way)} />
      {commands.map(({ key, way, left }) => (
        <circle
          key={key}
          cx={way[0].toX}
          cy={slotY}
          r={tokenRadius - 2}
          fill={theme.background}
          stroke={left < 1 ? faint(0.4) : theme.accent}
          strokeWidth={3}
        />
      ))}
      {launched.map(({ key, kernel }) => (
        <PendingBar key={key} {...kernel} label={kernel.box.left > scene.restX ? kernel.label : undefined} />
      ))}
      <Bars bars={commands.flatMap((it) => [it.launch, it.kernel])} nowX={nowX} />
      <Text
        label={free.label}
        color={theme.cpu}
        opacity={progressBetween(nowX, free.fromX, free.fromX + 40)}
      />
      {waiting.map(({ key, way, entered, left, digit }) => {
        const { x, y } =
          left > 0
            ? getPointOnLink({ ...way[1], fromY: slotY }, left)
            : getPointOnLink({ ...way[0], toY: slotY }, entered);
        return (
          <g key={key} transform={`translate(${x} ${y})`}>
            <circle r={tokenRadius} fill={theme.queue} />
            <Text label={digit} color={pickTextColor(theme.queue)} />
          </g>
        );
      })}
    </g>
  );
}
