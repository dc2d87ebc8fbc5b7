import { BarRow } from '../../../parts/bar-rows.view';
import { easeInOut } from '../../../parts/motion';
import { useTheme } from '../../../parts/colors.view';
import { tint } from '../../../parts/colors';
import { part } from '../../../parts/geometry';
import type { ViewProps } from '../../act';
import type { raceAct } from './race';

/** The share of the race in which a bar that has stopped takes its colour and its figure. */
const FINISH = 0.08;

export function RaceView({ scene: { runners }, cues }: ViewProps<ReturnType<typeof raceAct>>) {
  const theme = useTheme();
  const now = cues.race * (1 + FINISH);
  return runners.map(({ row, from, offset }, index) => {
    const { filled = 0, color } = row.lane;
    const finished = part(now, filled, filled + FINISH);
    const shift = offset * (1 - easeInOut(cues.sort));
    const lane = from && {
      ...from,
      track: { ...from.track, top: from.track.top - shift, bottom: from.track.bottom - shift },
    };
    return (
      <g key={index} transform={`translate(0 ${shift})`}>
        <BarRow
          row={row}
          from={lane}
          morph={cues.rearrange}
          filled={Math.min(filled, now)}
          fill={tint(theme[color], finished, theme.faint)}
          read={finished}
          noted={part(cues.sort, 0.7, 1)}
        />
      </g>
    );
  });
}
