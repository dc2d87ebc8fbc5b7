// Loads the fonts and the pictures that the composition needs in a browser.
import { useCallback, useEffect, useState } from 'react';
import { useDelayRender } from 'remotion';
import type { PictureInfo, Picture } from '../parts/picture/picture';
import { type Face, FONT_FAMILIES } from '../parts/typography/faces';
import { inspectPictures } from './picture-check';

// Our own files are bundled, because the public folder may be the user's.
export const SILENCE = new URL('../../public/silence.wav', import.meta.url).href;
const FONT_URLS: Record<Face, URL> = {
  display: new URL('../../public/fonts/InterDisplay-ExtraBold.ttf', import.meta.url),
  strong: new URL('../../public/fonts/Inter-Bold.ttf', import.meta.url),
  plain: new URL('../../public/fonts/Inter-Medium.ttf', import.meta.url),
  code: new URL('../../public/fonts/JetBrainsMono-Medium.ttf', import.meta.url),
};
const FACES = Object.keys(FONT_URLS) as Face[];

async function loadFont(face: Face): Promise<void> {
  // Every font gets the same line height, which is the one that the storyboard's layout assumes.
  const metrics = { ascentOverride: '94%', descentOverride: '22%', lineGapOverride: '0%' };
  const font = new FontFace(FONT_FAMILIES[face], `url("${FONT_URLS[face].href}")`, metrics);
  document.fonts.add(await font.load());
}

/** Delays the first frame until everything has loaded. A delay at module level could time out a long render. */
export function useAssets(pictures: Picture[]) {
  const { delayRender, continueRender, cancelRender } = useDelayRender();
  const [handle] = useState(() => delayRender('Loading the fonts and the pictures'));
  const [hasFonts, setHasFonts] = useState(false);
  const [infoByUrl, setInfoByUrl] = useState<Map<string, PictureInfo>>();
  useEffect(() => {
    Promise.all(FACES.map(loadFont)).then(() => setHasFonts(true), cancelRender);
  }, [cancelRender]);
  useEffect(() => {
    inspectPictures(pictures).then(setInfoByUrl, cancelRender);
  }, [pictures, cancelRender]);
  useEffect(() => {
    if (hasFonts && infoByUrl) continueRender(handle);
  }, [hasFonts, infoByUrl, handle, continueRender]);
  const holdFrame = useCallback(() => {
    const held = delayRender('Loading a picture');
    return () => continueRender(held);
  }, [delayRender, continueRender]);
  return { infoByUrl, holdFrame };
}
