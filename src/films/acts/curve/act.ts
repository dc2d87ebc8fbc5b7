import type { Kit } from '../../../parts/kit';
import type { Lane } from '../../../parts/lanes';
import { type Act, type ActRecipe, type Handover, OPENING } from '../../act';
import type { CurveSubject } from '../../subjects/curve';
import { type Chart, chartOf } from './chart';

const CUES = { ...OPENING, draw: [0.75, 3.75], verdict: [3.83, 4.17] } as const;

interface CurveScene extends Chart {
  from?: Lane[];
}

/** The curve is drawn from left to right, over a background that shows what sets the pace. */
export function curveAct(
  subject: CurveSubject,
  kit: Kit,
  previous: Handover,
): Act<'curve', CurveScene, keyof typeof CUES> {
  const { curve, shape, pace, say } = subject;
  const chart = chartOf(subject, kit);
  const ends = [chart.zones[0], chart.zones.at(-1)].flatMap((zone) => zone ?? []);
  return {
    kind: 'curve',
    name: 'The curve',
    seconds: 9.5,
    cues: CUES,
    captions: {
      tone: 'info',
      title: say((it) => it.series.curve.titles[curve.of]),
      headline: say((it) => it.series.curve.shapes[shape].headline),
      detail: say((it) => it.series.curve.paces[pace].detail),
    },
    scene: { ...chart, from: previous.sides ?? previous.lanes },
    leaves: { sides: ends.map(({ box, color }) => ({ track: box, color, names: [] })) },
  };
}

export const curve = {
  needs: 'a sweep: one workload on one GPU, measured once at each --size and given with --series',
  make: ({ series }, kit, previous) =>
    series?.kind === 'curve' ? curveAct(series, kit, previous) : undefined,
} satisfies ActRecipe;
