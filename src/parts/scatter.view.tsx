import { middleY, part } from './geometry';
import type { Swarm as SwarmScene } from './scatter';
import { easeOut } from './motion';
import { Stroke } from './shapes.view';
import { useTheme } from './colors.view';

interface SwarmProps {
  scene: SwarmScene;
  color: string;
  /** The dots fall in one after another, and then the median is marked. */
  fallen: number;
  marked: number;
}

/** The share of the time that one dot takes to fall. */
const FALL = 0.15;

export function Swarm({ scene: { range, medianX, dots, radius }, color, fallen, marked }: SwarmProps) {
  const { text } = useTheme();
  const whisker = `M${range.left} ${middleY(range) - 14}v28m0 -14H${range.right}m0 -14v28`;
  return (
    <g data-part="samples">
      {dots.length === 0 && (
        <Stroke d={whisker} color={color} width={6} strokeOpacity={part(fallen, 0, FALL)} />
      )}
      {dots.map(({ x, y }, index) => {
        const start = (index / dots.length) * (1 - FALL);
        const landed = easeOut(part(fallen, start, start + FALL));
        const cy = y - (y - range.top) * (1 - landed);
        return (
          landed > 0 && (
            <circle key={index} cx={x} cy={cy} r={radius} fill={color} fillOpacity={0.8 * landed} />
          )
        );
      })}
      <Stroke
        d={`M${medianX} ${range.top - 1}V${range.bottom + 1}`}
        color={text}
        strokeOpacity={marked}
        data-median
      />
    </g>
  );
}
