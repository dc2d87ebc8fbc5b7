import { type ColorName, pickTextColor } from './colors';
import { type Box, sliceRows } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeOutBack } from './motion';
import { Fade, Stroke } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox } from './typography/typesetter';

/** Each tone has a colour and a shape of its own. */
export type Tone = 'info' | 'neutral' | 'wrong' | 'right' | 'caution';

export const TONE_COLOR: Record<Tone, ColorName> = {
  info: 'accent',
  neutral: 'accent',
  wrong: 'wrong',
  right: 'event',
  caution: 'timer',
};

/** All that a viewer must read in an act. In a title, the words up to a colon take the tone's colour. */
export interface Captions {
  tone: Tone;
  title: string;
  headline?: string;
  detail?: string;
  /** The texts on an act's cards. The act draws them itself, and they are listed here for the subtitles. */
  tips?: string[];
}

export interface Badge {
  tone: Tone;
  x: number;
  y: number;
  size: number;
}

export type CaptionsScene = ReturnType<typeof layOutCaptions>;

const BADGE = { size: 84, gap: 26 };
const HEADLINE_SHARE = 0.57;

export function listCaptionTexts({ title, headline, detail, tips = [] }: Captions): string[] {
  return [title, headline, detail, ...tips].filter((it) => it !== undefined);
}

export function layOutCaptions(
  captions: Captions,
  { layout, typesetter }: LayoutKit,
  box: Box = layout.verdict,
) {
  const { tone } = captions;
  const text = tone === 'info' ? box : { ...box, left: box.left + BADGE.size + BADGE.gap };
  const headline = typesetter.paragraph(
    captions.headline ?? '',
    STYLE.headline,
    sliceRows(text, 0, HEADLINE_SHARE),
    'end',
  );
  const detail = typesetter.paragraph(
    captions.detail ?? '',
    STYLE.detail,
    sliceRows(text, HEADLINE_SHARE, 1),
    'start',
  );
  const lines = [...headline, ...detail].map(getLabelBox);
  const y = ((lines[0]?.top ?? 0) + (lines.at(-1)?.bottom ?? 0)) / 2;
  const hasBadge = tone !== 'info' && lines.length > 0;
  return {
    title: typesetter.paragraph(captions.title, STYLE.title, layout.title),
    headline,
    detail,
    badge: hasBadge ? { tone, x: box.left + BADGE.size / 2, y, size: BADGE.size } : undefined,
  };
}

const MARKS: Record<Tone, string> = {
  info: 'M-18 0H17M3 -15L18 0L3 15',
  neutral: 'M-16 0h0.1M0 0h0.1M16 0h0.1',
  wrong: 'M-14 -14L14 14M14 -14L-14 14',
  right: 'M-17 1L-5 13L17 -12',
  caution: 'M0 -12V6M0 21v0.1',
};

/** Tells the tones apart by shape, for viewers who cannot by colour. */
export function Badge({ scene: { tone, x, y, size }, shown }: { scene: Badge; shown: number }) {
  const color = useTheme()[TONE_COLOR[tone]];
  return (
    <g data-mark={tone} transform={`translate(${x} ${y}) scale(${(size / 80) * easeOutBack(shown)})`}>
      {tone === 'caution' ? (
        <Stroke d="M0 -33L36 30H-36Z" color={color} fill={color} width={10} />
      ) : (
        <circle r={40} fill={color} />
      )}
      <Stroke d={MARKS[tone]} color={pickTextColor(color)} width={9} />
    </g>
  );
}

interface CaptionsProps {
  scene: CaptionsScene;
  tone: Tone;
  entered: number;
  concluded: number;
}

/** An act's title and its verdict. */
export function Captions({
  scene: { title, headline, detail, badge },
  tone,
  entered,
  concluded,
}: CaptionsProps) {
  const color = useTheme()[TONE_COLOR[tone]];
  return (
    <>
      <Fade shown={entered} dy={30}>
        {title.map((label, row) => {
          const keyword = row === 0 ? label.text.indexOf(':') + 1 : 0;
          return (
            <Text key={row} label={label}>
              <tspan fill={color}>{label.text.slice(0, keyword)}</tspan>
              {label.text.slice(keyword)}
            </Text>
          );
        })}
      </Fade>
      <Fade shown={concluded} dy={24}>
        {badge && <Badge scene={badge} shown={concluded} />}
        <Texts labels={headline} color={color} />
        <Texts labels={detail} />
      </Fade>
    </>
  );
}
