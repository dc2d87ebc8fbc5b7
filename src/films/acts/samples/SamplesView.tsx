import { Lanes } from '../../../parts/lanes.view';
import { arrival } from '../../../parts/motion';
import { Stroke } from '../../../parts/shapes.view';
import { Swarm } from '../../../parts/scatter.view';
import { Texts } from '../../../parts/typography/text.view';
import { useTheme } from '../../../parts/colors.view';
import type { ViewProps } from '../../act';
import { Heading } from '../after/Heading';
import type { samplesAct } from './act';

/** The GPU's lanes grow into panels, and the runs fall into them in the order in which they were timed. */
export function SamplesView({ scene: { rows, ticks }, cues }: ViewProps<ReturnType<typeof samplesAct>>) {
  const theme = useTheme();
  const arrived = arrival(cues.rearrange);
  return (
    <>
      {rows.map((row, index) => {
        const { top, bottom } = row.swarm.range;
        const grid = ticks.map(({ x }) => `M${x} ${top}V${bottom + 16}`).join('');
        return (
          <g key={index} data-side={index}>
            <Heading row={row} named={row.from ? 1 : arrived} timed={row.from ? 1 : arrived} />
            <Lanes lanes={[row.panel]} from={row.from} morph={cues.rearrange} />
            <Stroke d={grid} color={theme.edge} width={2} strokeOpacity={arrived} />
            <Swarm scene={row.swarm} color={theme[row.color]} fallen={cues.runs} marked={cues.median} />
            <Texts labels={row.notes} color={theme.faint} opacity={cues.median} />
          </g>
        );
      })}
      <g data-part="axis">
        <Texts labels={ticks} color={theme.faint} opacity={arrived} />
      </g>
    </>
  );
}
