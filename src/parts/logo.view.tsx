import { createContext, useContext } from 'react';
import { type Box, heightOf, widthOf } from './geometry';

/** The logo's data URL. */
export const LogoContext = createContext<string | undefined>(undefined);

export function Logo({ place: box }: { place: Box | undefined }) {
  const href = useContext(LogoContext);
  return (
    box && (
      <image
        href={href}
        x={box.left}
        y={box.top}
        width={widthOf(box)}
        height={heightOf(box)}
        preserveAspectRatio="xMaxYMid"
      />
    )
  );
}
