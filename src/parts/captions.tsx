// The captions of an act: its title at the top, and its verdict, which is a badge, a headline and a detail.
import { type ColorName, pickTextColor } from './colors';
import { type Box, progressBetween, sliceRows } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeOutBack } from './motion';
import { Fade, Stroke } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox } from './typography/typesetter';

/** Whether a message is good or bad news. The tone sets the colour of a headline and the symbol on its badge. */
export type Tone = 'info' | 'neutral' | 'wrong' | 'right' | 'caution';

export const TONE_COLOR: Record<Tone, ColorName> = {
  info: 'accent',
  neutral: 'accent',
  wrong: 'wrong',
  right: 'event',
  caution: 'timer',
};

/** The SVG paths of an arrow, three dots, a cross, a tick and an exclamation mark. */
const TONE_SYMBOL: Record<Tone, string> = {
  info: 'M-18 0H17M3 -15L18 0L3 15',
  neutral: 'M-16 0h0.1M0 0h0.1M16 0h0.1',
  wrong: 'M-14 -14L14 14M14 -14L-14 14',
  right: 'M-17 1L-5 13L17 -12',
  caution: 'M0 -12V6M0 21v0.1',
};

/** All the sentences that a viewer must read in an act. */
export interface Captions {
  tone: Tone;
  /** If the title has a colon, the words up to it take the tone's colour. */
  title: string;
  headline?: string;
  detail?: string;
  /** The texts on an act's cards. The act draws them itself, and they are listed here for the subtitles. */
  tips?: string[];
  /** These stand in the place of the title and the verdict while the act plays, and leave as the verdict comes. */
  lead?: Partial<Pick<Captions, 'title' | 'headline' | 'detail'>>;
}

/** A tone's symbol on a coloured shape. `x` and `y` are its centre. */
export interface Badge {
  tone: Tone;
  x: number;
  y: number;
  size: number;
}

export type CaptionsScene = ReturnType<typeof layOutCaptions>;

const BADGE_SIZE = 84;
const BADGE_GAP = 26;
/** The headline takes this share of the verdict's height, and the detail takes the rest. */
const HEADLINE_SHARE = 0.57;

export function listCaptionTexts({ title, headline, detail, tips = [], lead = {} }: Captions): string[] {
  return [...Object.values(lead), title, headline, detail, ...tips].filter((text) => text !== undefined);
}

/** Sets the title in its usual place, and the headline and the detail in `box`. */
function layOutTexts(
  { title = '', headline = '', detail = '' }: Partial<Captions>,
  box: Box,
  { layout, typesetter }: LayoutKit,
) {
  return {
    headline: typesetter.paragraph(headline, STYLE.headline, sliceRows(box, 0, HEADLINE_SHARE), 'end'),
    detail: typesetter.paragraph(detail, STYLE.detail, sliceRows(box, HEADLINE_SHARE, 1), 'start'),
    title: typesetter.paragraph(title, STYLE.title, layout.title),
  };
}

export function layOutCaptions(captions: Captions, kit: LayoutKit, verdictBox: Box = kit.layout.verdict) {
  const { tone, lead } = captions;
  const needsBadge = tone !== 'info';
  const textBox = needsBadge ? { ...verdictBox, left: verdictBox.left + BADGE_SIZE + BADGE_GAP } : verdictBox;
  const texts = layOutTexts(captions, textBox, kit);

  const lineBoxes = [...texts.headline, ...texts.detail].map(getLabelBox);
  const textMiddleY = ((lineBoxes[0]?.top ?? 0) + (lineBoxes.at(-1)?.bottom ?? 0)) / 2;
  const badge: Badge = { tone, x: verdictBox.left + BADGE_SIZE / 2, y: textMiddleY, size: BADGE_SIZE };
  return {
    ...texts,
    lead: lead && layOutTexts(lead, verdictBox, kit),
    badge: needsBadge && lineBoxes.length > 0 ? badge : undefined,
  };
}

/** The badge lets viewers who cannot tell the tones apart by colour do so by shape. */
export function Badge({ scene: { tone, x, y, size }, shown }: { scene: Badge; shown: number }) {
  const color = useTheme()[TONE_COLOR[tone]];
  return (
    <g data-mark={tone} transform={`translate(${x} ${y}) scale(${(size / 80) * easeOutBack(shown)})`}>
      {tone === 'caution' ? (
        <Stroke d="M0 -33L36 30H-36Z" color={color} fill={color} width={10} />
      ) : (
        <circle r={40} fill={color} />
      )}
      <Stroke d={TONE_SYMBOL[tone]} color={pickTextColor(color)} width={9} />
    </g>
  );
}

interface CaptionsProps {
  scene: CaptionsScene;
  tone: Tone;
  /** The progress of the title's entrance, from 0 to 1. */
  entered: number;
  /** The progress of the verdict's entrance. */
  concluded: number;
  /** The progress of the lead's entrance. */
  led: number;
}

export function Captions({ scene, tone, entered, concluded, led }: CaptionsProps) {
  const color = useTheme()[TONE_COLOR[tone]];
  const { lead } = scene;
  // The lead leaves before the verdict comes, so that the two never lie over each other.
  const leadOpacity = 1 - progressBetween(concluded, 0, 0.4);
  const verdictShown = lead ? progressBetween(concluded, 0.4, 1) : concluded;
  return (
    <>
      {lead && leadOpacity > 0 && (
        <g opacity={leadOpacity}>
          <Fade shown={entered} dy={30}>
            <Texts labels={lead.title} />
          </Fade>
          <Fade shown={led} dy={24}>
            <Texts labels={lead.headline} color={color} />
            <Texts labels={lead.detail} />
          </Fade>
        </g>
      )}
      <Fade shown={lead?.title.length ? verdictShown : entered} dy={30}>
        {scene.title.map((label, row) => {
          const coloredLength = row === 0 ? label.text.indexOf(':') + 1 : 0;
          return (
            <Text key={row} label={label}>
              <tspan fill={color}>{label.text.slice(0, coloredLength)}</tspan>
              {label.text.slice(coloredLength)}
            </Text>
          );
        })}
      </Fade>
      <Fade shown={verdictShown} dy={24}>
        {scene.badge && <Badge scene={scene.badge} shown={verdictShown} />}
        <Texts labels={scene.headline} color={color} />
        <Texts labels={scene.detail} />
      </Fade>
    </>
  );
}
