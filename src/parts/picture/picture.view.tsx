import { createContext, useContext, useLayoutEffect, useRef } from 'react';
import { pickBackdropColor } from '../colors';
import { type Box, fitAspectRatio, boxHeight, inset, boxWidth } from '../geometry';
import type { PictureInfo } from './picture';
import { Panel } from '../shapes';
import { useTheme } from '../theme';

const MARGIN = 14;

export interface Pictures {
  /** The logo's data URL. */
  logo?: string;
  /** By data URL. */
  looks?: Map<string, PictureInfo>;
  /** Delays the capture of a frame until the function that it returns is called. */
  holdFrame?: () => () => void;
}

export const PicturesContext = createContext<Pictures>({});

const placeOf = (box: Box) => ({ x: box.left, y: box.top, width: boxWidth(box), height: boxHeight(box) });

/** An image that appears mid-video. The capture of its first frame waits until it has loaded. */
export function PreloadedImage({ dataUrl, box }: { dataUrl: string; box: Box }) {
  const { holdFrame } = useContext(PicturesContext);
  const image = useRef<SVGImageElement>(null);
  useLayoutEffect(() => {
    const release = holdFrame?.();
    if (release) image.current?.addEventListener('load', release);
    return release;
  }, [holdFrame, dataUrl]);
  return <image ref={image} href={dataUrl} {...placeOf(box)} />;
}

/** The logo, as large as fits its place, at the right end. */
export function Logo({ place }: { place: Box | undefined }) {
  const { logo = '', looks } = useContext(PicturesContext);
  const look = looks?.get(logo);
  if (!place || !look) return null;
  const box = fitAspectRatio(look.aspect, place);
  return (
    <PreloadedImage dataUrl={logo} box={{ ...box, left: place.right - boxWidth(box), right: place.right }} />
  );
}

/** A picture as large as fits the room, on a panel of its own shape. */
export function FramedImage({ dataUrl, room }: { dataUrl: string; room: Box }) {
  const look = useContext(PicturesContext).looks?.get(dataUrl);
  const { panel } = useTheme();
  if (!look) return null;
  const box = fitAspectRatio(look.aspect, inset(room, MARGIN));
  return (
    <>
      <Panel
        box={inset(box, -MARGIN)}
        fill={look.paper ?? (look.ink ? pickBackdropColor(look.ink, panel) : panel)}
      />
      <PreloadedImage dataUrl={dataUrl} box={box} />
    </>
  );
}
