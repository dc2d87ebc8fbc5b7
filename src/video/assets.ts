import { useEffect, useState } from 'react';
import { staticFile, useDelayRender, useRemotionEnvironment } from 'remotion';
import { binaryText } from '../common/binary-text';
import type { Logo } from '../storyboard/logo';
import { type Face, FONT_FILES, fontFamily } from '../storyboard/typography/faces';
import { checkLogo } from './logo-check';

const FACES = Object.keys(FONT_FILES) as Face[];

async function loadFont(face: Face): Promise<void> {
  // One line box for all faces, as tall as the storyboard takes a line to be.
  const metrics = { ascentOverride: '94%', descentOverride: '22%', lineGapOverride: '0%' };
  const font = new FontFace(fontFamily(face), `url("${staticFile(FONT_FILES[face])}")`, metrics);
  document.fonts.add(await font.load());
}

async function fontRule(face: Face): Promise<string> {
  const bytes = new Uint8Array(await (await fetch(staticFile(FONT_FILES[face]))).arrayBuffer());
  const base64 = btoa(binaryText(bytes));
  return `@font-face { font-family: ${fontFamily(face)}; src: url(data:font/woff2;base64,${base64}) }`;
}

/**
 * Holds the first frame until the fonts and the logo are in. Loading them at module level can time out a long
 * render. Returns a style sheet for a client-side render, which draws the SVG apart from the page's fonts.
 */
export function useAssets(logo: Logo | undefined): string | undefined {
  const { delayRender, continueRender, cancelRender } = useDelayRender();
  const { isClientSideRendering } = useRemotionEnvironment();
  const [handle] = useState(() => delayRender('Loading the fonts and the logo'));
  const [rules, setRules] = useState<string[]>();
  useEffect(() => {
    const embedding = Promise.all(isClientSideRendering ? FACES.map(fontRule) : []);
    Promise.all([embedding, ...FACES.map(loadFont), logo && checkLogo(logo)]).then(
      ([loaded]) => setRules(loaded),
      cancelRender,
    );
  }, [logo?.dataUrl, isClientSideRendering, cancelRender]);
  useEffect(() => {
    if (rules) continueRender(handle);
  }, [rules, handle, continueRender]);
  return rules?.join('\n');
}
