// A race of bars, for the acts "ranking" and "trials". All bars grow at one speed, each stops at its own
// time, and then they change rows to line up in the order of the list.
import { BarRow, layOutBarRows, type NotedReading } from '../../parts/bar-rows';
import { Captions } from '../../parts/captions';
import { tint } from '../../parts/colors';
import { progressBetween } from '../../parts/geometry';
import { clearLaneFill } from '../../parts/lanes';
import type { LayoutKit } from '../../parts/layout-kit';
import { easeInOut } from '../../parts/motion';
import { useTheme } from '../../parts/theme';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';

const CUES = { ...OPENING_CUES, race: [0.92, 2.92], sort: [3.17, 3.75], verdict: [3.67, 4] } as const;

/** A bar that has stopped takes on its colour and its figure within this share of the race. */
const FINISH_DURATION = 0.08;

export interface Racer extends NotedReading {
  /** The bar races in this row, and afterwards moves to its place in the list. */
  startRow: number;
  /** Set on the two bars that the next act takes over as the sides of a pair. */
  side?: 'before' | 'after';
}

export function layOutRace(
  name: string,
  racers: Racer[],
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
) {
  const { stage } = kit.layout;
  const rows = layOutBarRows(racers, { ...stage, top: stage.top - 16 }, kit);
  const previousLanes = previous.sides ?? previous.lanes;
  const getRowTop = (index: number) => rows[index]?.lane.track.top ?? 0;

  const runners = rows.map((row, index) => {
    const startRow = racers[index]?.startRow ?? index;
    // There may be more bars than lanes, so each lane of the act before splits into the rows nearest to it.
    const from = previousLanes?.[Math.floor((startRow * previousLanes.length) / rows.length)];
    return { row, from: from && clearLaneFill(from), startOffsetY: getRowTop(startRow) - getRowTop(index) };
  });
  const sides = ['before', 'after'].flatMap(
    (side) => rows[racers.findIndex((racer) => racer.side === side)]?.lane ?? [],
  );
  return {
    name,
    seconds: 7.5,
    cues: CUES,
    captions,
    scene: { runners },
    leaves: sides.length === 2 ? { sides } : { lanes: rows.map(({ lane }) => lane) },
  };
}

export function RaceView({ scene, cues }: ViewProps<typeof layOutRace>) {
  const theme = useTheme();
  const raced = cues.race * (1 + FINISH_DURATION);
  return scene.runners.map(({ row, from, startOffsetY }, index) => {
    const { filled = 0, color } = row.lane;
    const finished = progressBetween(raced, filled, filled + FINISH_DURATION);
    const offsetY = startOffsetY * (1 - easeInOut(cues.sort));
    // The whole row is shifted, so the lane that it morphs from is shifted back to where it really was.
    const shiftedFrom = from && {
      ...from,
      track: { ...from.track, top: from.track.top - offsetY, bottom: from.track.bottom - offsetY },
    };
    return (
      <g key={index} transform={`translate(0 ${offsetY})`}>
        <BarRow
          row={row}
          from={shiftedFrom}
          morph={cues.rearrange}
          filled={Math.min(filled, raced)}
          fill={tint(theme[color], finished, theme.faint)}
          figureOpacity={finished}
          noteOpacity={progressBetween(cues.sort, 0.7, 1)}
        />
      </g>
    );
  });
}
