import { type Box, inset, middleX } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import type { Lanes } from '../../../parts/lanes';
import { axisFor, type Bar, boxOn, labelIn, xAt } from '../../../parts/plot/plot';
import type { Thread } from '../../../parts/plot/thread';
import { STYLE } from '../../../parts/typography/faces';
import type { Label } from '../../../parts/typography/typesetter';

export interface Command {
  launch: Bar;
  kernel: Bar;
  /** The two threads that a command follows: from its launch into the queue, and from there to its kernel. */
  way: [Thread, Thread];
  /** The command's number. It is centred on (0, 0), so that the view can move it with its token. */
  digit: Label;
}

/** Launches pass through the queue while the CPU is already free. It comes to rest with work still queued. */
export interface Diagram {
  commands: Command[];
  queue: Box;
  queueLabel: Label;
  free: { label: Label; fromX: number };
  tokenRadius: number;
  restX: number;
}

/** The diagram's proportions, as shares of the lane's width. The playhead stops at REST. */
const LAUNCH = { pitch: 0.076, length: 0.068 };
const SLOT = { first: 0.09, pitch: 0.155 };
const KERNELS = [0.11, 0.37, 0.72, 0.86, 1];
const REST = 0.67;

export function diagramOf(lanes: Lanes, kit: Kit): Diagram {
  const { typesetter, words, layout } = kit;
  const [cpu, gpu] = lanes;
  const axis = axisFor(cpu, 1);
  const restX = xAt(axis, REST);
  const tokenRadius = 33 * layout.typeScale;
  const y = (cpu.track.bottom + gpu.track.top) / 2;
  const queue = { ...cpu.track, top: y - tokenRadius - 13, bottom: y + tokenRadius + 13 };

  const commands = KERNELS.slice(1).map((end, index): Command => {
    const number = String(index + 1);
    const launch = boxOn(cpu, axis, index * LAUNCH.pitch, index * LAUNCH.pitch + LAUNCH.length);
    const kernel = inset(boxOn(gpu, axis, KERNELS[index] ?? 0, end), 3, 0);
    const slotX = xAt(axis, SLOT.first + index * SLOT.pitch);
    const names = end - (KERNELS[index] ?? 0) > 0.2 ? [`${words.labels.kernel} ${number}`, number] : [number];
    // The playhead stops inside one kernel, so that kernel's name must fit in the part before it.
    const named = kernel.left < restX ? { ...kernel, right: Math.min(kernel.right, restX) } : kernel;
    const bar = { look: 'solid', measures: 'diagram' } as const;
    return {
      launch: {
        ...bar,
        box: launch,
        color: 'cpu',
        label: typesetter.line(number, STYLE.label, launch, 'middle'),
      },
      kernel: { ...bar, box: kernel, color: 'gpu', label: labelIn(named, names, kit) },
      way: [
        { fromX: middleX(launch), fromY: launch.bottom, toX: slotX, toY: y - tokenRadius },
        { fromX: slotX, fromY: y + tokenRadius, toX: kernel.left + 40, toY: kernel.top },
      ],
      digit: typesetter.line(number, STYLE.label, { left: -40, right: 40, top: -40, bottom: 40 }, 'middle'),
    };
  });

  const afterCall = boxOn(cpu, axis, commands.length * LAUNCH.pitch, 1);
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
