import { SEPARATOR } from '../../parts/footer';
import { splitIntoGrid } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { useTheme } from '../../parts/theme';
import { STYLE } from '../../parts/typography/faces';
import { Text } from '../../parts/typography/text';
import { getLabelBox } from '../../parts/typography/typesetter';
import { mapBoth, type PairSide } from '../../story/pair';
import type { BeforeAndAfter } from '../../story/pair-wording';

const HEADING_HEIGHT = 64;
const GAP = 30;
/** The strip under the two rows, which holds a note or the axis. */
export const FOOT_HEIGHT = 44;

/** Gives each of two sides half of the stage, under a heading. */
export function layOutSideRows(
  sides: BeforeAndAfter<PairSide>,
  { layout: { stage, typeScale }, typesetter }: LayoutKit,
) {
  const cells = splitIntoGrid(
    { ...stage, top: stage.top - 16, bottom: stage.bottom - FOOT_HEIGHT },
    1,
    2,
    GAP,
  );
  return mapBoth(sides, ({ heading, clock, color, show }, at) => {
    const cell = cells[at] ?? stage;
    const line = { ...cell, bottom: cell.top + HEADING_HEIGHT * typeScale - 6 };
    const figure = typesetter.line(show(clock.median), { ...STYLE.figure, size: 50 }, line, 'end');
    return {
      name: typesetter.line(heading.join(SEPARATOR), STYLE.label, {
        ...line,
        right: getLabelBox(figure).left - 24,
      }),
      figure,
      color,
      body: { ...cell, top: line.bottom + 6 },
    };
  });
}

export function SideHeading({
  row,
  named = 1,
  timed = 1,
}: {
  row: ReturnType<typeof layOutSideRows>[0];
  named?: number;
  timed?: number;
}) {
  const theme = useTheme();
  return (
    <>
      <Text label={row.name} opacity={named} />
      <Text label={row.figure} color={theme[row.color]} opacity={timed} />
    </>
  );
}
