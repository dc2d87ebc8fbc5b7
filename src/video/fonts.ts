import { useEffect, useState } from 'react';
import { staticFile, useDelayRender } from 'remotion';
import { type Face, FONT_FILES } from '../storyboard/typography/faces';

export const fontFamily = (face: Face): string => `explainer-${face}`;

async function loadFont(face: Face): Promise<void> {
  // One line box for all faces, as tall as the storyboard takes a line to be.
  const metrics = { ascentOverride: '94%', descentOverride: '22%', lineGapOverride: '0%' };
  const font = new FontFace(fontFamily(face), `url("${staticFile(FONT_FILES[face])}")`, metrics);
  document.fonts.add(await font.load());
}

/** Holds the first frame until the fonts are in. Loading them at module level can time out a long render. */
export function useFonts(): void {
  const { delayRender, continueRender, cancelRender } = useDelayRender();
  const [handle] = useState(() => delayRender('Loading the fonts'));
  useEffect(() => {
    Promise.all((Object.keys(FONT_FILES) as Face[]).map(loadFont)).then(
      () => continueRender(handle),
      cancelRender,
    );
  }, [handle, continueRender, cancelRender]);
}
