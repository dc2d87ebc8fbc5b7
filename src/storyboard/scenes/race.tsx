// A race of bars, for the acts "ranking" and "trials". All bars grow at one speed, and each stops at its
// own time. They keep their rows, because rows that change places cross each other's labels.
import { BarRow, layOutBarRows, type NotedReading } from '../../parts/bar-rows';
import type { Captions } from '../../parts/captions';
import { tint } from '../../parts/colors';
import { progressBetween } from '../../parts/geometry';
import { clearLaneFill } from '../../parts/lanes';
import type { LayoutKit } from '../../parts/layout-kit';
import { useTheme } from '../../parts/theme';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';

const CUES = { ...OPENING_CUES, race: [0.75, 3.42], notes: [3.42, 3.75], verdict: [3.67, 4] } as const;

/** A bar that has stopped takes on its colour and its figure within this share of the race. */
const FINISH_DURATION = 0.08;

export interface Racer extends NotedReading {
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

  const runners = rows.map((row, index) => {
    // There may be more bars than lanes, so each lane of the act before splits into the rows nearest to it.
    const from = previousLanes?.[Math.floor((index * previousLanes.length) / rows.length)];
    return { row, from: from && clearLaneFill(from) };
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
  return scene.runners.map(({ row, from }, index) => {
    const { filled = 0, color } = row.lane;
    const finished = progressBetween(raced, filled, filled + FINISH_DURATION);
    return (
      <BarRow
        key={index}
        row={row}
        from={from}
        morph={cues.rearrange}
        filled={Math.min(filled, raced)}
        fill={tint(theme[color], finished, theme.faint)}
        figureOpacity={finished}
        noteOpacity={cues.notes}
      />
    );
  });
}
