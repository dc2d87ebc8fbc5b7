// The components that draw the author's pictures: the logo, and the image on a card.
import { createContext, useContext, useLayoutEffect, useRef } from 'react';
import { pickBackdropColor } from '../colors';
import { type Box, boxHeight, boxWidth, fitAspectRatio, inset } from '../geometry';
import { Panel } from '../shapes';
import { useTheme } from '../theme';
import type { PictureInfo } from './picture';

/** The width of the panel's border around a card's image. */
const IMAGE_MARGIN = 14;

export interface Pictures {
  /** The logo's data URL. */
  logo?: string;
  /** The aspect ratio and the colours of each picture, by its data URL. A picture with no entry is not drawn. */
  infoByUrl?: Map<string, PictureInfo>;
  /** Works as Remotion's `delayRender`: the frame is not captured until the function that it returns is called. */
  holdFrame?: () => () => void;
}

export const PicturesContext = createContext<Pictures>({});

/** An SVG image that keeps its first frame from being captured until it has loaded, as Remotion's `<Img>` does. */
export function PreloadedImage({ dataUrl, box }: { dataUrl: string; box: Box }) {
  const { holdFrame } = useContext(PicturesContext);
  const image = useRef<SVGImageElement>(null);
  useLayoutEffect(() => {
    const release = holdFrame?.();
    if (release) image.current?.addEventListener('load', release);
    return release;
  }, [holdFrame, dataUrl]);
  return (
    <image
      ref={image}
      href={dataUrl}
      x={box.left}
      y={box.top}
      width={boxWidth(box)}
      height={boxHeight(box)}
    />
  );
}

/** The logo, as large as fits in `place`, and aligned to its right edge. */
export function Logo({ place }: { place: Box | undefined }) {
  const { logo = '', infoByUrl } = useContext(PicturesContext);
  const info = infoByUrl?.get(logo);
  if (!place || !info) return null;
  const centered = fitAspectRatio(info.aspect, place);
  const box = { ...centered, left: place.right - boxWidth(centered), right: place.right };
  return <PreloadedImage dataUrl={logo} box={box} />;
}

/** A picture, as large as fits in `room`, on a panel that has its shape and a colour that suits it. */
export function FramedImage({ dataUrl, room }: { dataUrl: string; room: Box }) {
  const info = useContext(PicturesContext).infoByUrl?.get(dataUrl);
  const { panel } = useTheme();
  if (!info) return null;
  const box = fitAspectRatio(info.aspect, inset(room, IMAGE_MARGIN));
  const fill = info.background ?? (info.labelColor ? pickBackdropColor(info.labelColor, panel) : panel);
  return (
    <>
      <Panel box={inset(box, -IMAGE_MARGIN)} fill={fill} />
      <PreloadedImage dataUrl={dataUrl} box={box} />
    </>
  );
}
