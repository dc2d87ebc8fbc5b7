import { toScreenText } from '../common/screen-text';
import { boxHeight, inset, boxWidth } from './geometry';
import type { LayoutKit } from './layout-kit';
import { placeLogo } from './picture/picture';
import { Logo } from './picture/picture.view';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox, measureMinWidth } from './typography/typesetter';

/** Whose numbers these are, and how far to trust them. */
export interface Credits {
  /** The GPU, then the work. */
  names: string[];
  /** Caveats that change what a number means. They are never left out. */
  caveats: string[];
  /** Caveats that the footer shows only where it has room. */
  minorCaveats: string[];
  channel: string;
}

export type FooterScene = ReturnType<typeof layOutFooter>;

export const SEPARATOR = ' · ';
const GAP = 24;
const LOGO_OVERHANG = 5;
const CHANNEL_SHARE = 0.34;
const LEAST_NAMES_WIDTH = 200;

const widthOfAll = (parts: string[]) => measureMinWidth(parts.join(SEPARATOR), STYLE.note);

/** Keeps a right-to-left name from reordering its neighbours. */
const isolated = (name: string) =>
  /[\p{sc=Arabic}\p{sc=Hebrew}]/u.test(name) ? `\u2068${name}\u2069` : name;

/** "NVIDIA H100 80GB HBM3" is an H100 to the audience. */
export function shortenGpuName(fullName = ''): string {
  const name = toScreenText(fullName);
  return name.replace(/^NVIDIA (GeForce )?| \d+GB HBM\w+$/g, '') || name;
}

/** Cuts the names by `excess` pixels in all. The shortest is fitted first, so that the long ones lose the most. */
function clippedBy(names: string[], excess: number, { typesetter }: LayoutKit): string[] {
  if (excess <= 0) return names;
  const room = widthOfAll(names) - excess;
  if (room < LEAST_NAMES_WIDTH) return [];
  const fits = new Map<string, string>();
  let left = room - widthOfAll(names.map(() => '')) - 1;
  names
    .toSorted((a, b) => widthOfAll([a]) - widthOfAll([b]))
    .forEach((name, index) => {
      const clipped = typesetter.clip(name, STYLE.note, left / (names.length - index));
      fits.set(name, clipped);
      left -= widthOfAll([clipped]);
    });
  return names.map((name) => fits.get(name) ?? name);
}

/** The footer is one line. If the caveats do not fit in it, they get a second line above. */
export function layOutFooter(
  { names, caveats, minorCaveats, ...credits }: Credits,
  hasLogo: boolean,
  kit: LayoutKit,
) {
  const { typesetter, layout } = kit;
  const { footer } = layout;
  const signature = { ...footer, left: footer.right - boxWidth(footer) * CHANNEL_SHARE };
  const channel = typesetter.line(credits.channel, { ...STYLE.note, face: 'strong' }, signature, 'end');
  const logoAt = (overhang: number) =>
    hasLogo
      ? placeLogo({ ...inset(footer, 0, -overhang), right: getLabelBox(channel).left - 10 })
      : undefined;
  const last = { ...footer, right: (logoAt(LOGO_OVERHANG) ?? getLabelBox(channel)).left - GAP };

  const above: string[] = [];
  const below = [...caveats];
  if (widthOfAll([...names, ...below]) > boxWidth(last)) {
    while (below[0] && widthOfAll([...above, below[0]]) <= boxWidth(footer))
      above.push(...below.splice(0, 1));
  }
  for (const caveat of minorCaveats) {
    if (above.length === 0 && widthOfAll([...names, ...below, caveat]) <= boxWidth(last)) below.push(caveat);
    else if (above.length > 0 && widthOfAll([...above, caveat]) <= boxWidth(footer)) above.push(caveat);
  }
  const subject = clippedBy(names, widthOfAll([...names, ...below]) - boxWidth(last), kit).map(isolated);
  const upper = { ...footer, top: footer.top - boxHeight(footer), bottom: footer.top };
  const lines = [
    typesetter.line(above.join(SEPARATOR), STYLE.note, upper),
    typesetter.line([...subject, ...below].join(SEPARATOR), STYLE.note, last),
  ];
  return {
    lines: lines.filter((it) => it.text),
    channel,
    logo: logoAt(above.length > 0 ? 0 : LOGO_OVERHANG),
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
