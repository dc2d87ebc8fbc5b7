import { useCallback, useEffect, useState } from 'react';
import { staticFile, useDelayRender } from 'remotion';
import type { Look, Picture } from '../parts/picture';
import { type Face, FONT_FILES, fontFamily } from '../parts/typography/faces';
import { looksOf } from './picture-check';

const FACES = Object.keys(FONT_FILES) as Face[];

async function loadFont(face: Face): Promise<void> {
  // One line box for all faces, as tall as the storyboard takes a line to be.
  const metrics = { ascentOverride: '94%', descentOverride: '22%', lineGapOverride: '0%' };
  const font = new FontFace(fontFamily(face), `url("${staticFile(FONT_FILES[face])}")`, metrics);
  document.fonts.add(await font.load());
}

/** Holds the first frame until the fonts and the pictures are in. Loading them at module level can time out a long render. */
export function useAssets(pictures: Picture[]) {
  const { delayRender, continueRender, cancelRender } = useDelayRender();
  const [handle] = useState(() => delayRender('Loading the fonts and the pictures'));
  const [hasFonts, setHasFonts] = useState(false);
  const [looks, setLooks] = useState<Map<string, Look>>();
  useEffect(() => {
    Promise.all(FACES.map(loadFont)).then(() => setHasFonts(true), cancelRender);
  }, [cancelRender]);
  useEffect(() => {
    looksOf(pictures).then(setLooks, cancelRender);
  }, [pictures, cancelRender]);
  useEffect(() => {
    if (hasFonts && looks) continueRender(handle);
  }, [hasFonts, looks, handle, continueRender]);
  const holdFrame = useCallback(() => {
    const held = delayRender('Loading a picture');
    return () => continueRender(held);
  }, [delayRender, continueRender]);
  return { looks, holdFrame };
}
