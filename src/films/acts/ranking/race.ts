import { type BarRow, barRowsOf, type NotedReading } from '../../../parts/bar-rows';
import type { Captions } from '../../../parts/captions';
import type { Kit } from '../../../parts/kit';
import { emptied, type Lane } from '../../../parts/lanes';
import { type Act, type Handover, OPENING } from '../../act';

const CUES = { ...OPENING, race: [0.92, 2.92], sort: [3.17, 3.75], verdict: [3.67, 4] } as const;

export interface Runner extends NotedReading {
  /** The row in which it runs. After the race it moves to its place in the list. */
  start: number;
  /** Marks the two bars that the next act takes over: 0 for before, and 1 for after. */
  side?: 0 | 1;
}

interface RaceScene {
  /** `offset` is how far below its place a row runs. */
  runners: { row: BarRow; from?: Lane; offset: number }[];
}

/** Bars grow at one pace, each stops at its time, and they line up in the order of the list. */
export function raceAct(
  name: string,
  runners: Runner[],
  captions: Captions,
  kit: Kit,
  previous: Handover,
): Act<'race', RaceScene, keyof typeof CUES> {
  const { stage } = kit.layout;
  const rows = barRowsOf(runners, { ...stage, top: stage.top - 16 }, kit);
  const lanes = previous.sides ?? previous.lanes;
  const topOf = (row: number) => rows[row]?.lane.track.top ?? 0;
  const scene = rows.map((row, at) => {
    const start = runners[at]?.start ?? at;
    const from = lanes?.[Math.floor((start * lanes.length) / rows.length)];
    return { row, from: from && emptied(from), offset: topOf(start) - topOf(at) };
  });
  const sides = [0, 1].flatMap((side) => rows[runners.findIndex((it) => it.side === side)]?.lane ?? []);
  return {
    kind: 'race',
    name,
    seconds: 7.5,
    cues: CUES,
    captions,
    scene: { runners: scene },
    leaves: sides.length === 2 ? { sides } : { lanes: rows.map(({ lane }) => lane) },
  };
}
