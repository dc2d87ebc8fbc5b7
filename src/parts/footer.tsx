// The footer of every frame. It names the GPU and the workload, lists the caveats, and shows the channel and logo.
import { sort } from 'd3-array';
import { toScreenText } from '../common/screen-text';
import { boxHeight, boxWidth, inset } from './geometry';
import type { LayoutKit } from './layout-kit';
import { placeLogo } from './picture/picture';
import { Logo } from './picture/picture.view';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox, measureMinWidth } from './typography/typesetter';

/** The footer's content: what was measured, how far the figures can be trusted, and whose video this is. */
export interface Credits {
  /** The GPU's name, and then the workload's. */
  names: string[];
  /** Caveats that change what a figure means. They are never left out. */
  caveats: string[];
  /** Caveats that the footer shows only if it has room. */
  minorCaveats: string[];
  channel: string;
}

export type FooterScene = ReturnType<typeof layOutFooter>;

export const SEPARATOR = ' · ';
/** The space between the credits and the logo or the channel's name. */
const GAP = 24;
/** The logo reaches this many pixels above and below a footer of one line. */
const LOGO_OVERHANG = 5;
/** The share of the footer's width that the channel's name may take. */
const CHANNEL_SHARE = 0.34;
/** With less room than this, the names would be cut beyond recognition, so they are left out. */
const MIN_NAMES_WIDTH = 200;

const measureLine = (texts: string[]) => measureMinWidth(texts.join(SEPARATOR), STYLE.note);

/** Wraps a right-to-left name in Unicode's isolation marks, so that it cannot reorder the text beside it. */
function isolateRightToLeft(name: string): string {
  return /[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(name) ? `\u2068${name}\u2069` : name;
}

/** Drops the maker and the memory from a GPU's name: "NVIDIA H100 80GB HBM3" becomes "H100". */
export function shortenGpuName(fullName = ''): string {
  const name = toScreenText(fullName);
  return name.replace(/^NVIDIA (GeForce )?| \d+GB HBM\w+$/g, '') || name;
}

/**
 * Shortens the names by `excessWidth` pixels in all. Each name may take an equal share of the room that is left.
 * The shortest is fitted first, so the room that it does not need goes to the longer ones.
 */
function shortenNames(names: string[], excessWidth: number, { typesetter }: LayoutKit): string[] {
  if (excessWidth <= 0) return names;
  const room = measureLine(names) - excessWidth;
  if (room < MIN_NAMES_WIDTH) return [];
  const separatorsWidth = measureLine(names.map(() => ''));
  let roomLeft = room - separatorsWidth - 1;
  const shortNames = new Map<string, string>();
  for (const [index, name] of sort(names, (it) => measureLine([it])).entries()) {
    const shortName = typesetter.clip(name, STYLE.note, roomLeft / (names.length - index));
    shortNames.set(name, shortName);
    roomLeft -= measureLine([shortName]);
  }
  return names.map((name) => shortNames.get(name) ?? name);
}

/** The caveats follow the names on the lower line. If they do not all fit there, they start an upper line. */
function distributeCaveats(credits: Credits, upperWidth: number, lowerWidth: number) {
  const upper: string[] = [];
  const lower = [...credits.caveats];
  const fitsUpper = (caveat: string) => measureLine([...upper, caveat]) <= upperWidth;
  const fitsLower = (...more: string[]) => measureLine([...credits.names, ...lower, ...more]) <= lowerWidth;
  if (!fitsLower()) {
    while (lower[0] && fitsUpper(lower[0])) upper.push(...lower.splice(0, 1));
  }
  // A minor caveat never starts the upper line by itself.
  for (const caveat of credits.minorCaveats) {
    if (upper.length === 0 && fitsLower(caveat)) lower.push(caveat);
    else if (upper.length > 0 && fitsUpper(caveat)) upper.push(caveat);
  }
  return { upper, lower };
}

export function layOutFooter(credits: Credits, hasLogo: boolean, kit: LayoutKit) {
  const { typesetter } = kit;
  const { footer } = kit.layout;
  const channelBox = { ...footer, left: footer.right - boxWidth(footer) * CHANNEL_SHARE };
  const channel = typesetter.line(credits.channel, { ...STYLE.note, face: 'strong' }, channelBox, 'end');
  const layOutLogo = (overhang: number) =>
    hasLogo
      ? placeLogo({ ...inset(footer, 0, -overhang), right: getLabelBox(channel).left - 10 })
      : undefined;

  const lowerBox = { ...footer, right: (layOutLogo(LOGO_OVERHANG) ?? getLabelBox(channel)).left - GAP };
  const upperBox = { ...footer, top: footer.top - boxHeight(footer), bottom: footer.top };
  const { upper, lower } = distributeCaveats(credits, boxWidth(footer), boxWidth(lowerBox));
  const excessWidth = measureLine([...credits.names, ...lower]) - boxWidth(lowerBox);
  const names = shortenNames(credits.names, excessWidth, kit).map(isolateRightToLeft);
  const lines = [
    typesetter.line(upper.join(SEPARATOR), STYLE.note, upperBox),
    typesetter.line([...names, ...lower].join(SEPARATOR), STYLE.note, lowerBox),
  ];
  return {
    lines: lines.filter((line) => line.text),
    channel,
    logo: layOutLogo(upper.length > 0 ? 0 : LOGO_OVERHANG),
  };
}

export function Footer({ scene }: { scene: FooterScene }) {
  const { faint, accent } = useTheme();
  return (
    <g data-part="footer">
      <Texts labels={scene.lines} color={faint} />
      <Logo place={scene.logo} />
      <Text label={scene.channel} color={accent} />
    </g>
  );
}
