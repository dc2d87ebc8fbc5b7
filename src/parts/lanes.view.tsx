import { leftPart, middleY, mix, part } from './geometry';
import type { Lane } from './lanes';
import { visible } from './plot/plot';
import { easeInOut, mixBoxes } from './motion';
import { Panel, Rect } from './shapes.view';
import { Text } from './typography/text.view';
import { useTheme } from './colors.view';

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
    const track = mixBoxes(earlier.track, lane.track, moved);
    const filled = mix(earlier.filled ?? 0, lane.filled ?? 0, moved);
    const lift = middleY(track) - middleY(lane.track);
    return (
      <g key={index} data-part="lanes" opacity={from ? 1 : part(morph, 0.3, 1)}>
        <Panel box={track} radius={16} />
        {filled > 0 && (
          <Rect box={visible(leftPart(track, filled))} radius={16} fill={theme[earlier.color]} />
        )}
        {lane.names.map((name) => (
          <Text
            key={name.text}
            label={{ ...name, y: name.y + lift }}
            color={theme[lane.color]}
            opacity={earlier.names.length > 0 ? 1 : part(morph, 0.7, 1)}
          />
        ))}
      </g>
    );
  });
}
