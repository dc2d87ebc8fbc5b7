import { BarRow, layOutBarRows, type NotedReading } from '../../parts/bar-rows';
import type { Captions } from '../../parts/captions';
import { tint } from '../../parts/colors';
import { progressBetween } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { clearLaneFill } from '../../parts/lanes';
import { easeInOut } from '../../parts/motion';
import { useTheme } from '../../parts/theme';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';

const CUES = { ...OPENING_CUES, race: [0.92, 2.92], sort: [3.17, 3.75], verdict: [3.67, 4] } as const;

export interface Racer extends NotedReading {
  /** The row in which it runs. After the race it moves to its place in the list. */
  start: number;
  /** Marks the two bars that the next act takes over: 0 for before, and 1 for after. */
  side?: 0 | 1;
}

/** Bars grow at one pace, each stops at its time, and they line up in the order of the list. */
export function layOutRace(
  name: string,
  racers: Racer[],
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
) {
  const { stage } = kit.layout;
  const rows = layOutBarRows(racers, { ...stage, top: stage.top - 16 }, kit);
  const lanes = previous.sides ?? previous.lanes;
  const topOf = (row: number) => rows[row]?.lane.track.top ?? 0;
  const runners = rows.map((row, at) => {
    const start = racers[at]?.start ?? at;
    const from = lanes?.[Math.floor((start * lanes.length) / rows.length)];
    // `offset` is how far below its place a row runs.
    return { row, from: from && clearLaneFill(from), offset: topOf(start) - topOf(at) };
  });
  const sides = [0, 1].flatMap((side) => rows[racers.findIndex((it) => it.side === side)]?.lane ?? []);
  return {
    name,
    seconds: 7.5,
    cues: CUES,
    captions,
    scene: { runners },
    leaves: sides.length === 2 ? { sides } : { lanes: rows.map(({ lane }) => lane) },
  };
}

/** The share of the race in which a bar that has stopped takes its colour and its figure. */
const FINISH = 0.08;

export function RaceView({ scene: { runners }, cues }: ViewProps<typeof layOutRace>) {
  const theme = useTheme();
  const now = cues.race * (1 + FINISH);
  return runners.map(({ row, from, offset }, index) => {
    const { filled = 0, color } = row.lane;
    const finished = progressBetween(now, filled, filled + FINISH);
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
          noted={progressBetween(cues.sort, 0.7, 1)}
        />
      </g>
    );
  });
}
