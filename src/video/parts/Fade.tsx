import type { ReactNode } from 'react';
import { easeOut } from '../motion';

interface FadeProps {
  /** From 0, absent, to 1, in place. */
  shown: number;
  /** Where it comes from. */
  dx?: number;
  dy?: number;
  children: ReactNode;
}

export function Fade({ shown, dx = 0, dy = 0, children }: FadeProps) {
  if (shown <= 0) return null;
  const away = 1 - easeOut(shown);
  return (
    <g opacity={Math.min(1, shown * 1.5)} transform={`translate(${dx * away} ${dy * away})`}>
      {children}
    </g>
  );
}
