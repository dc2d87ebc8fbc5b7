// The cards of the checklist that ends a film. Each has a badge, a short tip, and the figures that support the tip.
import { Badge, type Tone } from './captions';
import {
  type Box,
  boxHeight,
  boxWidth,
  inset,
  middleY,
  progressBetween,
  sliceLeft,
  splitIntoGrid,
} from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeOut } from './motion';
import { computeBarLengths, type Reading } from './readings';
import { Fade, Panel, Rect, widenToHairline } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox, measureMinWidth } from './typography/typesetter';

/** The content of one card. Its evidence is a few figures, with bars where they have amounts. */
export interface ChecklistItem {
  tone: Tone;
  text: string;
  readings?: Reading[];
}

export type ChecklistCard = ReturnType<typeof layOutCard>;

const GAP = 14;
const PADDING = 28;
const BADGE_SIZE = 62;
const EVIDENCE_WIDTH = 366;
/** The tip's font shrinks until a line holds this many ems, or a narrow card would have one word on each line. */
const MIN_LINE_EMS = 8;
const BAR_HEIGHT = 16;

function layOutReadings(readings: Reading[], box: Box, { typesetter }: LayoutKit) {
  const barLengths = computeBarLengths(readings);
  const cells = splitIntoGrid(box, 1, readings.length, 10);
  return readings.map(({ name, shown, color }, index) => {
    const cell = cells[index] ?? box;
    const barLength = barLengths[index];
    const caption = barLength === undefined ? cell : { ...cell, bottom: cell.bottom - BAR_HEIGHT - 4 };
    const nameWidth = measureMinWidth(name, STYLE.plainLabel) + 11;
    const figure = typesetter.figure(shown, STYLE.smallLabel, caption, nameWidth);
    return {
      name: typesetter.line(name, STYLE.plainLabel, { ...caption, right: getLabelBox(figure).left - 10 }),
      figure,
      color,
      bar: barLength ? sliceLeft({ ...cell, top: cell.bottom - BAR_HEIGHT }, barLength) : undefined,
    };
  });
}

/** Divides a card between its tip and its evidence. A tall card has the evidence below, and a low one on the right. */
function splitCard(panel: Box, inner: Box, textLeft: number): { tipBox: Box; evidenceBox: Box } {
  const isTall = boxHeight(panel) > boxWidth(panel) / 3;
  if (isTall) {
    const splitY = inner.top + boxHeight(inner) * 0.42;
    return {
      tipBox: { ...inner, bottom: splitY },
      evidenceBox: { ...inner, left: textLeft, top: splitY + 12, bottom: inner.bottom - 14 },
    };
  }
  const splitX = inner.right - EVIDENCE_WIDTH;
  return {
    tipBox: { ...inner, right: splitX - 20 },
    evidenceBox: inset({ ...inner, left: splitX }, 0, Math.max(0, boxHeight(inner) / 2 - 84)),
  };
}

function layOutCard({ tone, text, readings = [] }: ChecklistItem, panel: Box, kit: LayoutKit) {
  const inner = inset(panel, PADDING, Math.min(20, boxHeight(panel) / 10));
  const textLeft = inner.left + BADGE_SIZE + 22;
  const { tipBox, evidenceBox } = splitCard(panel, inner, textLeft);
  const hasEvidence = readings.length > 0;
  const tipRoom = hasEvidence ? tipBox : inner;
  const maxFontSize = (tipBox.right - textLeft) / MIN_LINE_EMS / kit.layout.typeScale;
  const style = { ...STYLE.tip, size: Math.min(STYLE.tip.size, maxFontSize) };
  return {
    panel,
    badge: { tone, x: inner.left + BADGE_SIZE / 2, y: middleY(tipRoom), size: BADGE_SIZE },
    lines: kit.typesetter.paragraph(text, style, { ...tipRoom, left: textLeft }),
    rows: layOutReadings(readings, evidenceBox, kit),
  };
}

export function layOutChecklist(
  items: ChecklistItem[],
  kit: LayoutKit,
  cards = kit.layout.cards,
): ChecklistCard[] {
  const rowCount = Math.ceil(items.length / cards.columns);
  const panels = splitIntoGrid(cards, cards.columns, rowCount, GAP * cards.columns);
  return items.map((item, index) => layOutCard(item, panels[index] ?? cards, kit));
}

interface ChecklistCardProps {
  scene: ChecklistCard;
  /** The progress of the card's entrance, from 0 to 1. */
  shown: number;
  /** The progress of its evidence's entrance. */
  evidenceShown: number;
}

function ChecklistCard({ scene, shown, evidenceShown }: ChecklistCardProps) {
  const theme = useTheme();
  const barGrowth = easeOut(evidenceShown);
  return (
    <Fade shown={shown} dy={30}>
      <Panel box={scene.panel} />
      <Badge scene={scene.badge} shown={shown} />
      <Texts labels={scene.lines} />
      <Fade shown={evidenceShown}>
        {scene.rows.map(({ name, figure, bar, color }) => (
          <g key={name.y}>
            <Text label={name} color={theme.accent} />
            <Text label={figure} color={theme[color]} />
            {bar && <Rect box={widenToHairline(sliceLeft(bar, barGrowth))} radius={6} fill={theme[color]} />}
          </g>
        ))}
      </Fade>
    </Fade>
  );
}

/** Each card starts one step after the card above it, and takes three steps. */
export function Checklist({
  cards,
  shown,
  evidenceShown,
}: { cards: ChecklistCard[] } & Omit<ChecklistCardProps, 'scene'>) {
  const stagger = (progress: number, index: number) =>
    progressBetween(progress * (cards.length + 2), index, index + 3);
  return cards.map((card, index) => (
    <ChecklistCard
      key={index}
      scene={card}
      shown={stagger(shown, index)}
      evidenceShown={stagger(evidenceShown, index)}
    />
  ));
}
