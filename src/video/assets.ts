import { useEffect, useState } from 'react';
import { staticFile, useDelayRender } from 'remotion';
import type { Logo } from '../parts/logo';
import { type Face, FONT_FILES, fontFamily } from '../parts/typography/faces';
import { checkLogo } from './logo-check';

const FACES = Object.keys(FONT_FILES) as Face[];

async function loadFont(face: Face): Promise<void> {
  // One line box for all faces, as tall as the storyboard takes a line to be.
  const metrics = { ascentOverride: '94%', descentOverride: '22%', lineGapOverride: '0%' };
  const font = new FontFace(fontFamily(face), `url("${staticFile(FONT_FILES[face])}")`, metrics);
  document.fonts.add(await font.load());
}

/** Holds the first frame until the fonts and the logo are in. Loading them at module level can time out a long render. */
export function useAssets(logo: Logo | undefined): void {
  const { delayRender, continueRender, cancelRender } = useDelayRender();
  const [handle] = useState(() => delayRender('Loading the fonts and the logo'));
  const [isLoaded, setLoaded] = useState(false);
  useEffect(() => {
    Promise.all([...FACES.map(loadFont), logo && checkLogo(logo)]).then(() => setLoaded(true), cancelRender);
  }, [logo?.dataUrl, cancelRender]);
  useEffect(() => {
    if (isLoaded) continueRender(handle);
  }, [isLoaded, handle, continueRender]);
}
