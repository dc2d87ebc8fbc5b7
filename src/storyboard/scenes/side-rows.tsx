// The two rows in which the acts "after" and "samples" show the sides of a pair, each under its name and time.
import type { ColorName } from '../../parts/colors';
import { SEPARATOR } from '../../parts/footer';
import { type Box, splitIntoGrid } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { useTheme } from '../../parts/theme';
import { STYLE } from '../../parts/typography/faces';
import { Text } from '../../parts/typography/text';
import { getLabelBox, type Label } from '../../parts/typography/typesetter';
import { mapBoth, type PairSide } from '../../story/pair';
import type { BeforeAndAfter } from '../../story/pair-wording';

const HEADING_HEIGHT = 64;
const GAP = 30;
const TIME_STYLE = { ...STYLE.figure, size: 50 };
/** The strip under the two rows holds a note or an axis. */
export const FOOT_HEIGHT = 44;

interface SideRow {
  name: Label;
  /** The side's median time. */
  figure: Label;
  color: ColorName;
  /** The room under the heading, which the act fills. */
  body: Box;
}

export function layOutSideRows(sides: BeforeAndAfter<PairSide>, { layout, typesetter }: LayoutKit) {
  const { stage, typeScale } = layout;
  const cells = splitIntoGrid(
    { ...stage, top: stage.top - 16, bottom: stage.bottom - FOOT_HEIGHT },
    1,
    2,
    GAP,
  );
  return mapBoth(sides, ({ heading, clock, color, formatTime }, index): SideRow => {
    const cell = cells[index] ?? stage;
    const headingRow = { ...cell, bottom: cell.top + HEADING_HEIGHT * typeScale - 6 };
    const figure = typesetter.line(formatTime(clock.median), TIME_STYLE, headingRow, 'end');
    const nameRoom = { ...headingRow, right: getLabelBox(figure).left - 24 };
    const name = typesetter.line(heading.join(SEPARATOR), STYLE.label, nameRoom);
    return { name, figure, color, body: { ...cell, top: headingRow.bottom + 6 } };
  });
}

export function SideHeading(props: { row: SideRow; nameOpacity: number; timeOpacity: number }) {
  const { row, nameOpacity, timeOpacity } = props;
  const theme = useTheme();
  return (
    <>
      <Text label={row.name} opacity={nameOpacity} />
      <Text label={row.figure} color={theme[row.color]} opacity={timeOpacity} />
    </>
  );
}
