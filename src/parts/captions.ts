import type { ColorName } from './colors';
import { type Box, slice } from './geometry';
import type { Kit } from './kit';
import { STYLE } from './typography/faces';
import { boxOf, type Label } from './typography/typesetter';

/** Each tone has a colour and a shape of its own. */
export type Tone = 'info' | 'neutral' | 'wrong' | 'right' | 'caution';

export const TONE_COLOR: Record<Tone, ColorName> = {
  info: 'accent',
  neutral: 'accent',
  wrong: 'wrong',
  right: 'event',
  caution: 'timer',
};

export interface Verdict {
  headline: string;
  detail: string;
}

/** All that a viewer must read in an act. In a title, the words up to a colon take the tone's colour. */
export interface Captions extends Partial<Verdict> {
  tone: Tone;
  title: string;
  /** The texts on an act's cards. The act draws them itself, and they are listed here for the subtitles. */
  tips?: string[];
}

export interface Badge {
  tone: Tone;
  x: number;
  y: number;
  size: number;
}

export interface CaptionsScene {
  title: Label[];
  headline: Label[];
  detail: Label[];
  badge?: Badge;
}

const BADGE = { size: 84, gap: 26 };
const HEADLINE_SHARE = 0.57;

export function sentencesOf({ title, headline, detail, tips = [] }: Captions): string[] {
  return [title, headline, detail, ...tips].filter((it) => it !== undefined);
}

export function captionsScene(
  captions: Captions,
  { layout, typesetter }: Kit,
  box: Box = layout.verdict,
): CaptionsScene {
  const { tone } = captions;
  const text = tone === 'info' ? box : { ...box, left: box.left + BADGE.size + BADGE.gap };
  const headline = typesetter.paragraph(
    captions.headline ?? '',
    STYLE.headline,
    slice(text, 0, HEADLINE_SHARE),
    'end',
  );
  const detail = typesetter.paragraph(
    captions.detail ?? '',
    STYLE.detail,
    slice(text, HEADLINE_SHARE, 1),
    'start',
  );
  const lines = [...headline, ...detail].map(boxOf);
  const y = ((lines[0]?.top ?? 0) + (lines.at(-1)?.bottom ?? 0)) / 2;
  const hasBadge = tone !== 'info' && lines.length > 0;
  return {
    title: typesetter.paragraph(captions.title, STYLE.title, layout.title),
    headline,
    detail,
    badge: hasBadge ? { tone, x: box.left + BADGE.size / 2, y, size: BADGE.size } : undefined,
  };
}
