// The basic SVG components: rectangles, panels, lines, the playhead, and a group that fades in.
import type { ReactNode, SVGProps } from 'react';
import { svgPathProperties } from 'svg-path-properties';
import { tint } from './colors';
import { type Box, boxesToPath, boxHeight, boxWidth, HAIRLINE } from './geometry';
import { easeOut } from './motion';
import { useTheme } from './theme';

type RectProps = { box: Box; radius?: number } & SVGProps<SVGRectElement>;

/** A rectangle with rounded corners. A small rectangle gets a smaller radius, so that it stays a rectangle. */
export function Rect({ box, radius = 10, ...rest }: RectProps) {
  const width = Math.max(0, boxWidth(box));
  const height = boxHeight(box);
  const rx = Math.min(radius, width / 3, height / 2);
  return <rect x={box.left} y={box.top} width={width} height={height} rx={rx} {...rest} />;
}

/** Widens a bar that would be too thin to see on a phone. */
export function widenToHairline(box: Box): Box {
  return { ...box, right: Math.max(box.right, box.left + HAIRLINE) };
}

/** Returns the SVG attributes of a dashed outline, which marks a bar as estimated rather than measured. */
export function getOutlineStyle(color: string, panelColor: string) {
  return { fill: tint(color, 0.2, panelColor), stroke: color, strokeWidth: 4, strokeDasharray: '14 10' };
}

/** The bordered surface behind a lane, a card or code. */
export function Panel(props: RectProps) {
  const { panel, edge } = useTheme();
  return <Rect radius={20} fill={panel} stroke={edge} strokeWidth={2} {...props} />;
}

/** Many rectangles of one colour, drawn as a single path. */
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

/**
 * Shows the start of a path by making it one dash, followed by a gap longer than the rest of the path. SVG's
 * `pathLength` would spare us measuring the path, but resvg ignores that attribute.
 */
function computeDashArray(d: string, drawn: number): string | undefined {
  if (drawn >= 1) return undefined;
  const length = new svgPathProperties(d).getTotalLength();
  return `${drawn * length} ${2 * length}`;
}

/** A line along an SVG path, which can be drawn gradually from its start. */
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

/** The vertical line that marks the present moment of a replay. It is as tall as the box `over`. */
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
  /** At 0 the children are not drawn, and at 1 they are opaque and in their place. */
  shown: number;
  /** How many pixels below their place the children start. */
  dy?: number;
  children: ReactNode;
}

/** Fades its children in, and slides them up into their place. */
export function Fade({ shown, dy = 0, children }: FadeProps) {
  if (shown <= 0) return null;
  const offsetY = dy * (1 - easeOut(shown));
  return (
    <g opacity={Math.min(1, shown * 1.5)} transform={`translate(0 ${offsetY})`}>
      {children}
    </g>
  );
}
