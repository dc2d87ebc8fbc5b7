import { createContext, useContext } from 'react';
import { heightOf, widthOf } from '../storyboard/geometry';
import type { PlacedLogo } from '../storyboard/logo';

/** The logo's data URL. */
export const LogoContext = createContext<string | undefined>(undefined);

export function Logo({ place }: { place: PlacedLogo | undefined }) {
  const href = useContext(LogoContext);
  if (!place) return null;
  const { box } = place;
  return <image href={href} x={box.left} y={box.top} width={widthOf(box)} height={heightOf(box)} />;
}
