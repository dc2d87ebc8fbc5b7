import { BarRow } from '../../../parts/bar-rows.view';
import { arrival, easeInOut, mixBoxes } from '../../../parts/motion';
import { Panel, Rect } from '../../../parts/shapes.view';
import { CodeText, Text } from '../../../parts/typography/text.view';
import { useTheme } from '../../../parts/colors.view';
import { HIGHLIGHT, legible, tint } from '../../../parts/colors';
import { mix, part } from '../../../parts/geometry';
import type { ViewProps } from '../../act';
import type { diffAct } from './act';
import type { DiffPanel } from './diff-panel';

/** The old code parts to make room, and the new lines are typed in one after another. */
function Diff({ scene: { rows }, open, typed }: { scene: DiffPanel; open: number; typed: number }) {
  const theme = useTheme();
  const added = rows.filter(({ sign }) => sign === '+');
  return (
    <>
      {rows.map((row, index) => {
        const { sign, box, mark, code, offset } = row;
        const color = sign === '+' ? theme.event : theme.wrong;
        const fill = tint(color, HIGHLIGHT, theme.code);
        const turn = added.indexOf(row);
        const written = turn < 0 ? 1 : part(typed * added.length, turn, turn + 1);
        const marked = part(open, 0.5, 1);
        return (
          <g key={index} transform={`translate(0 ${offset * (1 - easeInOut(open))})`}>
            {sign !== ' ' && <Rect box={box} radius={0} fill={fill} opacity={marked} />}
            <Text label={mark} color={legible(color, fill)} opacity={marked} />
            <CodeText label={{ ...code, text: code.text.slice(0, Math.ceil(code.text.length * written)) }} />
          </g>
        );
      })}
    </>
  );
}

export function ChangeView({ scene, cues }: ViewProps<ReturnType<typeof diffAct>>) {
  const { diff, fromPanel, bars, isEstimate } = scene;
  const arrived = arrival(cues.rearrange);
  const panel = mixBoxes(fromPanel ?? diff.panel, diff.panel, easeInOut(cues.rearrange));
  const theme = useTheme();
  const shrunk = easeInOut(cues.shrink);
  const before = bars[0]?.row.lane;
  return (
    <>
      <Panel box={panel} fill={theme.code} opacity={fromPanel ? 1 : arrived} />
      <g data-part="code" opacity={arrived}>
        <Diff scene={diff} open={cues.open} typed={cues.type} />
      </g>
      {bars.map(({ row, from }, at) => (
        <BarRow
          key={at}
          row={row}
          from={from}
          morph={cues.rearrange}
          filled={mix(before?.filled ?? 0, row.lane.filled ?? 0, shrunk)}
          fill={tint(theme[row.lane.color], shrunk, theme.faint)}
          isOutline={isEstimate && at > 0}
          read={at === 0 ? 1 : part(cues.shrink, 0.7, 1)}
        />
      ))}
    </>
  );
}
