import { Badge, type Tone } from './captions';
import { type Box, splitIntoGrid, boxHeight, inset, sliceLeft, middleY, lerp, boxWidth } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeOut } from './motion';
import { widenToHairline } from './timeline/bars';
import { computeBarLengths, type Reading } from './readings';
import { type Samples, layOutScatter, Swarm } from './scatter';
import { Fade, Panel, Rect } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox, measureMinWidth } from './typography/typesetter';

/** A checklist's card: a short line, and the figures that support it. */
export interface ChecklistItem {
  tone: Tone;
  text: string;
  readings?: Reading[];
  samples?: Samples;
}

export type Card = ReturnType<typeof cardOf>;

const GAP = 14;
const PADDING = 28;
const BADGE_SIZE = 62;
const EVIDENCE_WIDTH = 366;
/** Keeps a narrow card's line from breaking after every word. */
const LEAST_EMS = 8;
const BAR_HEIGHT = 16;

function rowsOf(readings: Reading[], box: Box, { typesetter }: LayoutKit) {
  const shares = computeBarLengths(readings);
  const cells = splitIntoGrid(box, 1, readings.length, 10);
  return readings.map(({ name, shown, color }, index) => {
    const [cell, share] = [cells[index] ?? box, shares[index]];
    const caption = share === undefined ? cell : { ...cell, bottom: cell.bottom - BAR_HEIGHT - 4 };
    const figure = typesetter.figure(
      shown,
      STYLE.smallLabel,
      caption,
      measureMinWidth(name, STYLE.plainLabel) + 11,
    );
    return {
      name: typesetter.line(name, STYLE.plainLabel, { ...caption, right: getLabelBox(figure).left - 10 }),
      figure,
      color,
      bar: share
        ? { ...cell, top: cell.bottom - BAR_HEIGHT, right: lerp(cell.left, cell.right, share) }
        : undefined,
    };
  });
}

function cardOf({ tone, text, readings = [], samples }: ChecklistItem, panel: Box, kit: LayoutKit) {
  const inner = inset(panel, PADDING, 20);
  const hasEvidence = readings.length > 0 || samples !== undefined;
  // A tall card has its evidence under its line, and a low one beside it.
  const isTall = boxHeight(panel) > boxWidth(panel) / 3;
  const split = isTall ? inner.top + boxHeight(inner) * 0.42 : inner.right - EVIDENCE_WIDTH;
  const textLeft = inner.left + BADGE_SIZE + 22;
  const evidence = isTall
    ? { ...inner, left: textLeft, top: split + 12, bottom: inner.bottom - 14 }
    : inset({ ...inner, left: split }, 0, Math.max(0, boxHeight(inner) / 2 - 84));
  const room = !hasEvidence ? inner : isTall ? { ...inner, bottom: split } : { ...inner, right: split - 20 };
  const largest = ((isTall ? inner.right : split - 20) - textLeft) / LEAST_EMS / kit.layout.typeScale;
  const style = { ...STYLE.tip, size: Math.min(STYLE.tip.size, largest) };
  return {
    panel,
    badge: { tone, x: inner.left + BADGE_SIZE / 2, y: middleY(room), size: BADGE_SIZE },
    lines: kit.typesetter.paragraph(text, style, { ...room, left: textLeft }),
    rows: rowsOf(readings, evidence, kit),
    scatter: samples && layOutScatter(samples, inset(evidence, 0, -5), kit),
  };
}

export function layOutChecklist(claims: ChecklistItem[], kit: LayoutKit): Card[] {
  const { cards } = kit.layout;
  const panels = splitIntoGrid(
    cards,
    cards.columns,
    Math.ceil(claims.length / cards.columns),
    GAP * cards.columns,
  );
  return claims.map((claim, index) => cardOf(claim, panels[index] ?? cards, kit));
}

export function Card({ scene, shown, proven }: { scene: Card; shown: number; proven: number }) {
  const theme = useTheme();
  const grown = easeOut(proven);
  const mean = scene.scatter?.mean;
  return (
    <Fade shown={shown} dy={30}>
      <Panel box={scene.panel} />
      <Badge scene={scene.badge} shown={shown} />
      <Texts labels={scene.lines} />
      <Fade shown={proven}>
        {scene.rows.map(({ name, figure, bar, color }) => (
          <g key={name.y}>
            <Text label={name} color={theme.accent} />
            <Text label={figure} color={theme[color]} />
            {bar && <Rect box={widenToHairline(sliceLeft(bar, grown))} radius={6} fill={theme[color]} />}
          </g>
        ))}
        {scene.scatter && (
          <>
            <Swarm scene={scene.scatter} color={theme.gpu} fallen={proven} marked={proven} />
            {mean && <path d={`M${mean.x} ${scene.scatter.range.bottom - 8}l9 15h-18z`} fill={theme.timer} />}
            <Text label={scene.scatter.caption} />
            <Text label={mean?.caption} color={theme.timer} />
            <Texts labels={scene.scatter.ends} color={theme.accent} />
          </>
        )}
      </Fade>
    </Fade>
  );
}
