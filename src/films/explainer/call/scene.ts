import {
  type Band,
  DIAGRAM_LANES,
  LEFT,
  middleOf,
  ORIGIN,
  RIGHT,
  TICK_LABEL_Y,
} from '../../../storyboard/layout';
import type { Script } from '../script';
import type { Frames, Timeline } from '../../../storyboard/schedule';
import { STYLE } from '../../../storyboard/typography/faces';
import type { Label, Typesetter } from '../../../storyboard/typography/typesetter';

export interface Extent {
  left: number;
  right: number;
}

export interface Command {
  number: 1 | 2 | 3;
  call: Extent;
  slotX: number;
  kernel: Extent;
  /** Centred on the origin, to be carried along. */
  digit: Label;
  kernelLabel: Label;
}

export interface LaunchScene {
  play: Extent;
  commands: Command[];
  queue: Extent & Band;
  free: Extent;
  labels: Record<'launches' | 'queue' | 'free' | 'notToScale', Label>;
}

const PLAY: Extent = { left: ORIGIN, right: RIGHT - 24 };
const QUEUE = { left: LEFT, right: 606, top: 432, height: 124 };
const FIRST_SLOT_X = 322;
const SLOT_PITCH = 110;

export function launchScene(
  { words }: Script,
  cues: Timeline['cues']['launch'],
  type: Typesetter,
): LaunchScene {
  // The playhead moves evenly, so each block lies where its cue lies in time.
  const xOf = (frame: number) =>
    PLAY.left + ((frame - cues.play.from) / (cues.play.to - cues.play.from)) * (PLAY.right - PLAY.left);
  const extentOf = ({ from, to }: Frames) => ({ left: xOf(from), right: xOf(to) });
  const free = extentOf(cues.free);
  const centred = (extent: Extent, lane: Band) =>
    ({ left: extent.left + 12, right: extent.right - 12, y: middleOf(lane), align: 'middle' }) as const;

  const commands = ([1, 2, 3] as const).map((number) => {
    const kernel = extentOf(cues[`kernel${number}`]);
    return {
      number,
      call: extentOf(cues[`call${number}`]),
      slotX: FIRST_SLOT_X + (number - 1) * SLOT_PITCH,
      kernel,
      digit: type.set(String(number), STYLE.figure, { left: -40, right: 40, y: 0, align: 'middle' }),
      kernelLabel: type.set(
        `${words.launch.kernel} ${number}`,
        STYLE.label,
        centred(kernel, DIAGRAM_LANES.gpu),
      ),
    };
  });

  return {
    play: PLAY,
    commands,
    queue: QUEUE,
    free,
    labels: {
      launches: type.set(words.launch.launches, STYLE.figure, {
        ...centred(free, DIAGRAM_LANES.cpu),
        align: 'start',
      }),
      queue: type.set(words.launch.queue, STYLE.label, {
        left: LEFT + 30,
        right: FIRST_SLOT_X - 58,
        y: middleOf(QUEUE),
      }),
      free: type.set(words.launch.free, STYLE.figure, centred(free, DIAGRAM_LANES.cpu)),
      notToScale: type.set(words.launch.notToScale, STYLE.tick, {
        left: LEFT,
        right: RIGHT,
        y: TICK_LABEL_Y - 4,
        align: 'end',
      }),
    },
  };
}
