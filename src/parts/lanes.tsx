import type { ColorName } from './colors';
import { type Box, boxHeight, sliceLeft, middleY, lerp, progressBetween } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeInOut, lerpBox } from './motion';
import { widenToHairline } from './timeline/bars';
import { Panel, Rect } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text } from './typography/text';
import type { Label } from './typography/typesetter';

export interface Lane {
  track: Box;
  color: ColorName;
  names: Label[];
  /** The share of it that a cover's bar fills. */
  filled?: number;
}

/** The CPU's lane, then one for each of the GPU's streams. */
export type Lanes = [cpu: Lane, gpu: Lane, ...more: Lane[]];

const NAME_WIDTH = 124;
const STREAM_GAP = 10;

/** `gapShare` is the part of the box's height that lies between the CPU and the GPU. */
export function layOutLanes(box: Box, streams: number, gapShare: number, kit: LayoutKit): Lanes {
  const { typesetter, words, layout } = kit;
  const gap = boxHeight(box) * gapShare * (streams > 1 ? 0.8 : 1);
  const height = Math.floor((boxHeight(box) - gap - (streams - 1) * STREAM_GAP) / (streams + 1));
  const trackLeft = Math.round(box.left + NAME_WIDTH * layout.typeScale);

  function lane(color: 'cpu' | 'gpu', top: number, stream?: string): Lane {
    const track = { ...box, left: trackLeft, top, bottom: top + height };
    const beside = { ...track, left: box.left, right: trackLeft - 10 };
    const name = words.labels[color];
    if (!stream) return { track, color, names: [typesetter.line(name, STYLE.label, beside)] };
    const y = middleY(track) + 2;
    const names = [
      typesetter.line(name, STYLE.label, { ...beside, top: y - 38, bottom: y }),
      typesetter.line(stream, STYLE.note, { ...beside, top: y, bottom: y + 31 }),
    ];
    return { track, color, names };
  }

  const stream = (index: number) =>
    lane(
      'gpu',
      box.bottom - height - (streams - 1 - index) * (height + STREAM_GAP),
      streams > 1 ? `${words.labels.stream} ${index + 1}` : undefined,
    );
  return [lane('cpu', box.top), stream(0), ...Array.from({ length: streams - 1 }, (_, at) => stream(at + 1))];
}

/** From the top of the first lane to the bottom of the last. */
export function getLanesBox(lanes: Lanes): Box {
  return { ...lanes[0].track, bottom: (lanes.at(-1) ?? lanes[1]).track.bottom };
}

export const clearLaneFill = (lane: Lane): Lane => ({ ...lane, filled: 0 });

interface LanesProps {
  lanes: Lane[];
  /** The lanes of the act before, or the cover's bars, which turn into these. Without any, these fade in. */
  from?: Lane[];
  morph?: number;
}

export function Lanes({ lanes, from, morph = 1 }: LanesProps) {
  const theme = useTheme();
  const moved = easeInOut(morph);
  return lanes.map((lane, index) => {
    const earlier = from?.[index] ?? from?.at(-1) ?? lane;
    const track = lerpBox(earlier.track, lane.track, moved);
    const filled = lerp(earlier.filled ?? 0, lane.filled ?? 0, moved);
    const lift = middleY(track) - middleY(lane.track);
    return (
      <g key={index} data-part="lanes" opacity={from ? 1 : progressBetween(morph, 0.3, 1)}>
        <Panel box={track} radius={16} />
        {filled > 0 && (
          <Rect box={widenToHairline(sliceLeft(track, filled))} radius={16} fill={theme[earlier.color]} />
        )}
        {lane.names.map((name) => (
          <Text
            key={name.text}
            label={{ ...name, y: name.y + lift }}
            color={theme[lane.color]}
            opacity={earlier.names.length > 0 ? 1 : progressBetween(morph, 0.7, 1)}
          />
        ))}
      </g>
    );
  });
}
