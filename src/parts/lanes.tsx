// Lanes are the horizontal rows of a timeline, as in a profiler: one for the CPU, and one for each GPU stream.
// The bars of a bar chart are lanes too, so that one act's bars can morph into the next act's timeline.
import { range } from 'd3-array';
import type { ColorName } from './colors';
import { type Box, boxHeight, lerp, middleY, progressBetween, sliceLeft } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeInOut, lerpBox } from './motion';
import { Panel, Rect, widenToHairline } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text } from './typography/text';
import type { Label } from './typography/typesetter';

export interface Lane {
  /** The panel on which the lane's bars are drawn. */
  track: Box;
  color: ColorName;
  /** The labels to the left of the track, such as "GPU" and "stream 2". */
  names: Label[];
  /** For a lane that is a bar of a bar chart, the share of the track that the bar fills. */
  filled?: number;
}

/** The CPU's lane, and then one lane for each GPU stream. */
export type Lanes = [cpu: Lane, gpu: Lane, ...more: Lane[]];

const NAME_WIDTH = 124;
const STREAM_GAP = 10;

/** `gapShare` is the share of the box's height that stays empty between the CPU's lane and the GPU's. */
export function layOutLanes(box: Box, streamCount: number, gapShare: number, kit: LayoutKit): Lanes {
  const { typesetter, words, layout } = kit;
  const gap = boxHeight(box) * gapShare * (streamCount > 1 ? 0.8 : 1);
  const height = Math.floor((boxHeight(box) - gap - (streamCount - 1) * STREAM_GAP) / (streamCount + 1));
  const trackLeft = Math.round(box.left + NAME_WIDTH * layout.typeScale);

  function layOutLane(device: 'cpu' | 'gpu', top: number, streamName?: string): Lane {
    const track = { ...box, left: trackLeft, top, bottom: top + height };
    const nameBox = { ...track, left: box.left, right: trackLeft - 10 };
    const name = words.labels[device];
    const y = middleY(track) + 2;
    const names = streamName
      ? [
          typesetter.line(name, STYLE.label, { ...nameBox, top: y - 38, bottom: y }),
          typesetter.line(streamName, STYLE.note, { ...nameBox, top: y, bottom: y + 31 }),
        ]
      : [typesetter.line(name, STYLE.label, nameBox)];
    return { track, color: device, names };
  }

  function layOutStream(index: number): Lane {
    const top = box.bottom - height - (streamCount - 1 - index) * (height + STREAM_GAP);
    return layOutLane('gpu', top, streamCount > 1 ? `${words.labels.stream} ${index + 1}` : undefined);
  }

  return [layOutLane('cpu', box.top), layOutStream(0), ...range(1, streamCount).map(layOutStream)];
}

/** Returns the box around the tracks of all the lanes. */
export function getLanesBox(lanes: Lanes): Box {
  const lastLane = lanes.at(-1) ?? lanes[1];
  return { ...lanes[0].track, bottom: lastLane.track.bottom };
}

export const clearLaneFill = (lane: Lane): Lane => ({ ...lane, filled: 0 });

interface LanesProps {
  lanes: Lane[];
  /** The previous act's lanes, or the cover's bars, which morph into these. Without any, these lanes fade in. */
  from?: Lane[];
  /** The progress of the morph, from 0 to 1. */
  morph?: number;
}

export function Lanes({ lanes, from, morph = 1 }: LanesProps) {
  const theme = useTheme();
  const easedMorph = easeInOut(morph);
  return lanes.map((lane, index) => {
    const previous = from?.[index] ?? from?.at(-1) ?? lane;
    const track = lerpBox(previous.track, lane.track, easedMorph);
    const filled = lerp(previous.filled ?? 0, lane.filled ?? 0, easedMorph);
    const offsetY = middleY(track) - middleY(lane.track);
    return (
      <g key={index} data-part="lanes" opacity={from ? 1 : progressBetween(morph, 0.3, 1)}>
        <Panel box={track} radius={16} />
        {filled > 0 && (
          <Rect box={widenToHairline(sliceLeft(track, filled))} radius={16} fill={theme[previous.color]} />
        )}
        {lane.names.map((name) => (
          <Text
            key={name.text}
            label={{ ...name, y: name.y + offsetY }}
            color={theme[lane.color]}
            opacity={previous.names.length > 0 ? 1 : progressBetween(morph, 0.7, 1)}
          />
        ))}
      </g>
    );
  });
}
