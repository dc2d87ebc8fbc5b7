// The cards of the checklist that ends a film. Each has a badge, a short tip, and the figures that support the tip.
import { Badge, type Tone } from './captions';
import { type Box, boxHeight, boxWidth, inset, middleY, sliceLeft, splitIntoGrid } from './geometry';
import type { LayoutKit } from './layout-kit';
import { easeOut } from './motion';
import { computeBarLengths, type Reading } from './readings';
import { layOutScatter, type Samples, Swarm } from './scatter';
import { Fade, Panel, Rect, widenToHairline } from './shapes';
import { useTheme } from './theme';
import { STYLE } from './typography/faces';
import { Text, Texts } from './typography/text';
import { getLabelBox, measureMinWidth } from './typography/typesetter';

/** The content of one card. Its evidence is either a few small bars or a plot of all the runs. */
export interface ChecklistItem {
  tone: Tone;
  text: string;
  readings?: Reading[];
  samples?: Samples;
}

export type Card = ReturnType<typeof layOutCard>;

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

function layOutCard({ tone, text, readings = [], samples }: ChecklistItem, panel: Box, kit: LayoutKit) {
  const inner = inset(panel, PADDING, 20);
  const textLeft = inner.left + BADGE_SIZE + 22;
  const { tipBox, evidenceBox } = splitCard(panel, inner, textLeft);
  const hasEvidence = readings.length > 0 || samples !== undefined;
  const tipRoom = hasEvidence ? tipBox : inner;
  const maxFontSize = (tipBox.right - textLeft) / MIN_LINE_EMS / kit.layout.typeScale;
  const style = { ...STYLE.tip, size: Math.min(STYLE.tip.size, maxFontSize) };
  return {
    panel,
    badge: { tone, x: inner.left + BADGE_SIZE / 2, y: middleY(tipRoom), size: BADGE_SIZE },
    lines: kit.typesetter.paragraph(text, style, { ...tipRoom, left: textLeft }),
    rows: layOutReadings(readings, evidenceBox, kit),
    scatter: samples && layOutScatter(samples, inset(evidenceBox, 0, -5), kit),
  };
}

export function layOutChecklist(items: ChecklistItem[], kit: LayoutKit): Card[] {
  const { cards } = kit.layout;
  const rowCount = Math.ceil(items.length / cards.columns);
  const panels = splitIntoGrid(cards, cards.columns, rowCount, GAP * cards.columns);
  return items.map((item, index) => layOutCard(item, panels[index] ?? cards, kit));
}

interface CardProps {
  scene: Card;
  /** The progress of the card's entrance, from 0 to 1. */
  shown: number;
  /** The progress of its evidence's entrance. */
  evidenceShown: number;
}

export function Card({ scene, shown, evidenceShown }: CardProps) {
  const theme = useTheme();
  const { scatter } = scene;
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
        {scatter && (
          <>
            <Swarm
              scene={scatter}
              color={theme.gpu}
              dotsProgress={evidenceShown}
              medianOpacity={evidenceShown}
            />
            {scatter.mean && (
              <path d={`M${scatter.mean.x} ${scatter.range.bottom - 8}l9 15h-18z`} fill={theme.timer} />
            )}
            <Text label={scatter.caption} />
            <Text label={scatter.mean?.caption} color={theme.timer} />
            <Texts labels={scatter.ends} color={theme.accent} />
          </>
        )}
      </Fade>
    </Fade>
  );
}
