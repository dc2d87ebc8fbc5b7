import type { ReactNode } from 'react';
import { easeOut } from './motion';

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
