import { passed } from '../../../parts/plot/plot.view';
import { Beads, Fan } from '../../../parts/plot/fan.view';
import { Lanes } from '../../../parts/lanes.view';
import { arrival } from '../../../parts/motion';
import { Playhead } from '../../../parts/shapes.view';
import { Text } from '../../../parts/typography/text.view';
import { useTheme } from '../../../parts/colors.view';
import { mix, part } from '../../../parts/geometry';
import { extentOf } from '../../../parts/lanes';
import type { ViewProps } from '../../act';
import type { afterAct } from './act';
import { Heading } from './Heading';

export function AfterView({ scene, cues }: ViewProps<ReturnType<typeof afterAct>>) {
  const theme = useTheme();
  const [before] = scene.rows;
  const arrived = arrival(cues.rearrange);
  const nowX = cues.play > 0 ? mix(...scene.play, cues.play) : -1;
  const finished = ({ finishX }: { finishX: number }) => part(nowX, finishX - 30, finishX);
  return (
    <>
      {scene.rows.map(({ lanes, from }, index) => (
        <Lanes key={index} lanes={lanes} from={from} morph={cues.rearrange} />
      ))}
      <Text label={scene.note} color={theme.faint} opacity={arrived} />
      {scene.rows.map((row, index) => (
        <g key={index} data-side={index}>
          {/* The act before has shown the first side's time, so only the second waits for the finish. */}
          <Heading row={row} named={arrived} timed={row === before ? arrived : finished(row)} />
          <Fan scene={row.fan} nowX={cues.play < 1 ? nowX : Infinity} />
          {row.done && <Text label={row.done} color={theme[row.color]} opacity={passed(row.done, nowX)} />}
          <Playhead
            x={Math.max(nowX, scene.play[0])}
            over={{ ...extentOf(row.lanes), top: row.body.top + 8 }}
            opacity={arrived * (1 - finished(row))}
          />
          {cues.play < 1 && <Beads threads={row.fan.threads} nowX={nowX} />}
        </g>
      ))}
    </>
  );
}
