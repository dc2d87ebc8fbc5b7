import { Text } from '../../../parts/typography/text.view';
import { useTheme } from '../../../parts/colors.view';
import type { Row } from './rows';

export function Heading({ row, named = 1, timed = 1 }: { row: Row; named?: number; timed?: number }) {
  const theme = useTheme();
  return (
    <>
      <Text label={row.name} opacity={named} />
      <Text label={row.figure} color={theme[row.color]} opacity={timed} />
    </>
  );
}
