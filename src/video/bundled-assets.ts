// These travel in the bundle, because the public folder is the user's own and does not have them.
import type { Face } from '../parts/typography/faces';

export const FONT_URLS: Record<Face, string> = {
  display: new URL('../../public/fonts/InterDisplay-ExtraBold.woff2', import.meta.url).href,
  strong: new URL('../../public/fonts/Inter-Bold.woff2', import.meta.url).href,
  plain: new URL('../../public/fonts/Inter-Medium.woff2', import.meta.url).href,
  code: new URL('../../public/fonts/JetBrainsMono-Medium.woff2', import.meta.url).href,
};

export const SILENCE_URL = new URL('../../public/silence.wav', import.meta.url).href;
