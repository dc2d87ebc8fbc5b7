import type { SVGProps } from 'react';
import { type Band, bottomOf, LEFT, RIGHT } from '../storyboard/layout';
import { COLOR, tint } from './theme';

/** A bar shorter than this could not be seen on a phone. */
const HAIRLINE = 4;

interface Extent {
  left: number;
  right: number;
  band: Band;
  /** Names the measured time that the shape's length stands for. */
  measures?: string;
}

function rectOf({ left, right, band, measures }: Extent) {
  const width = Math.max(HAIRLINE, right - left);
  return {
    x: left,
    y: band.top,
    width,
    height: band.height,
    rx: Math.min(10, width / 2),
    'data-measures': measures,
  };
}

/** Time in which a processor works. */
export function Bar({ color, ...extent }: Extent & { color: string }) {
  return <rect {...rectOf(extent)} fill={color} />;
}

/** Work that is still to come. */
export function Pending({ color, ...extent }: Extent & { color: string }) {
  const { width, height, x, y, rx } = rectOf(extent);
  const inset = { x: x + 1, y: y + 1, width: width - 2, height: height - 2, rx };
  return (
    <rect
      {...inset}
      fill={tint(color, 0.14, COLOR.panel)}
      stroke={tint(color, 0.7, COLOR.panel)}
      strokeWidth={2}
    />
  );
}

/** Time that passes without being known as work. */
export function Outline({ color, filled = 0.12, ...extent }: Extent & { color: string; filled?: number }) {
  return (
    <rect
      {...rectOf(extent)}
      fill={tint(color, filled, COLOR.panel)}
      stroke={color}
      strokeWidth={3}
      strokeDasharray="12 9"
    />
  );
}

export function Panel({ band, ...rest }: { band: Band } & SVGProps<SVGRectElement>) {
  return (
    <rect
      x={LEFT}
      y={band.top}
      width={RIGHT - LEFT}
      height={band.height}
      rx={20}
      fill={COLOR.panel}
      stroke={COLOR.edge}
      strokeWidth={2}
      {...rest}
    />
  );
}

export function Stroke({
  color,
  width = 4,
  ...rest
}: { color: string; width?: number } & SVGProps<SVGPathElement>) {
  return (
    <path
      fill="none"
      stroke={color}
      strokeWidth={width}
      strokeLinecap="round"
      strokeLinejoin="round"
      {...rest}
    />
  );
}

export function Playhead({ x, from, to, opacity }: { x: number; from: Band; to: Band; opacity: number }) {
  if (opacity <= 0) return null;
  return (
    <g opacity={opacity} transform={`translate(${x} 0)`}>
      <Stroke d={`M0 ${from.top - 2}V${bottomOf(to) + 6}`} color={COLOR.text} />
      <path d={`M-11 ${from.top - 10}h22l-11 16z`} fill={COLOR.text} />
    </g>
  );
}
