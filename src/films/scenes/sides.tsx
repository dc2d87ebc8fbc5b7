import { SEPARATOR } from '../../parts/footer';
import { grid } from '../../parts/geometry';
import type { Kit } from '../../parts/kit';
import { useTheme } from '../../parts/theme';
import { STYLE } from '../../parts/typography/faces';
import { Text } from '../../parts/typography/text';
import { boxOf } from '../../parts/typography/typesetter';
import { both, type Side } from '../subjects/pair';
import type { Both } from '../subjects/pair-story';

const HEADING_HEIGHT = 64;
const GAP = 30;
/** The strip under the two rows, which holds a note or the axis. */
export const FOOT_HEIGHT = 44;

/** Gives each of two sides half of the stage, under a heading. */
export function sideRowsOf(sides: Both<Side>, { layout: { stage, typeScale }, typesetter }: Kit) {
  const cells = grid({ ...stage, top: stage.top - 16, bottom: stage.bottom - FOOT_HEIGHT }, 1, 2, GAP);
  return both(sides, ({ heading, clock, color, show }, at) => {
    const cell = cells[at] ?? stage;
    const line = { ...cell, bottom: cell.top + HEADING_HEIGHT * typeScale - 6 };
    const figure = typesetter.line(show(clock.median), { ...STYLE.figure, size: 50 }, line, 'end');
    return {
      name: typesetter.line(heading.join(SEPARATOR), STYLE.label, {
        ...line,
        right: boxOf(figure).left - 24,
      }),
      figure,
      color,
      body: { ...cell, top: line.bottom + 6 },
    };
  });
}

export function Heading({
  row,
  named = 1,
  timed = 1,
}: {
  row: ReturnType<typeof sideRowsOf>[0];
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
