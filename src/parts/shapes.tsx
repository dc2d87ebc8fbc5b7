import type { ReactNode, SVGProps } from 'react';
import { svgPathProperties } from 'svg-path-properties';
import { type Box, boxHeight, boxesToPath, boxWidth } from './geometry';
import { easeOut } from './motion';
import { useTheme } from './theme';

type RectProps = { box: Box; radius?: number } & SVGProps<SVGRectElement>;

export function Rect({ box, radius = 10, ...rest }: RectProps) {
  const [width, height] = [Math.max(0, boxWidth(box)), boxHeight(box)];
  const rx = Math.min(radius, width / 3, height / 2);
  return <rect x={box.left} y={box.top} width={width} height={height} rx={rx} {...rest} />;
}

export function Panel(props: RectProps) {
  const { panel, edge } = useTheme();
  return <Rect radius={20} fill={panel} stroke={edge} strokeWidth={2} {...props} />;
}

export const RectBatch = ({ boxes, color }: { boxes: Box[]; color: string }) => (
  <path d={boxesToPath(boxes)} fill={color} />
);

interface StrokeProps extends SVGProps<SVGPathElement> {
  d: string;
  color: string;
  width?: number;
  /** How much of the line is drawn so far, from 0 to 1. */
  drawn?: number;
}

/** One dash as long as the drawn part. SVG's own `pathLength` would do this, but resvg ignores it. */
function computeDashArray(d: string, drawn: number): string | undefined {
  if (drawn >= 1) return undefined;
  const length = new svgPathProperties(d).getTotalLength();
  return `${drawn * length} ${2 * length}`;
}

export function Stroke({ color, width = 4, drawn = 1, ...rest }: StrokeProps) {
  return (
    <path
      fill="none"
      stroke={color}
      strokeWidth={width}
      strokeLinecap="round"
      strokeLinejoin="round"
      strokeDasharray={computeDashArray(rest.d, drawn)}
      {...rest}
    />
  );
}

/** The present moment, across the lanes in `over`. */
export function Playhead({ x, over, opacity }: { x: number; over: Box; opacity: number }) {
  const { text } = useTheme();
  if (opacity <= 0) return null;
  return (
    <g opacity={opacity} transform={`translate(${x} 0)`}>
      <Stroke d={`M0 ${over.top - 2}V${over.bottom + 4}`} color={text} />
      <path d={`M-11 ${over.top - 12}h22l-11 16z`} fill={text} />
    </g>
  );
}

interface FadeProps {
  /** From 0, absent, to 1, in place. */
  shown: number;
  /** How far below its place it starts. */
  dy?: number;
  children: ReactNode;
}

export function Fade({ shown, dy = 0, children }: FadeProps) {
  if (shown <= 0) return null;
  const away = 1 - easeOut(shown);
  return (
    <g opacity={Math.min(1, shown * 1.5)} transform={`translate(0 ${dy * away})`}>
      {children}
    </g>
  );
}
