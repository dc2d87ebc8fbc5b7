import { type BarRow, barRowsOf } from '../../../parts/bar-rows';
import type { Kit } from '../../../parts/kit';
import { type Lane, lanesIn } from '../../../parts/lanes';
import { onOneLane } from '../../../parts/plot/call';
import { headlineAndDetail } from '../../../words/say';
import { type Act, type ActRecipe, type Handover, OPENING } from '../../act';
import type { ProfileSubject } from '../../subjects/profile';
import { sharesOf } from '../../subjects/shares';
import { type Piece, piecesOf } from './pieces';

const CUES = {
  ...OPENING,
  pack: [0.58, 1.08],
  paint: [0.83, 1.58],
  gather: [1.83, 3.83],
  verdict: [3.83, 4.17],
} as const;

interface OperatorsScene {
  from?: Lane;
  lane: Lane;
  pieces: Piece[];
  rows: BarRow[];
}

const LANE_HEIGHT = 112;
const GAP = 20;

/** The GPU's lane takes colours, and its pieces slide down and gather into bars. */
export function operatorsAct(
  profile: ProfileSubject,
  kit: Kit,
  previous: Handover,
): Act<'operators', OperatorsScene, keyof typeof CUES> {
  const { stage } = kit.layout;
  const shares = sharesOf(profile, kit);
  const { groups, key, say } = shares;
  // Few bars leave room for a taller lane.
  const [top, height] = [stage.top - 8, LANE_HEIGHT * (groups.length > 2 ? 1 : 2)];
  const [, lane] = lanesIn({ ...stage, top: top - height, bottom: top + height }, 1, 0, kit);
  const rows = barRowsOf(groups, { ...stage, top: lane.track.bottom + GAP }, kit);
  return {
    kind: 'operators',
    name: 'The operators',
    seconds: 8,
    cues: CUES,
    captions: {
      tone: 'info',
      title: say((it) => it.profile.operators[profile.stepPhases ? 'stepTitle' : 'title']),
      ...headlineAndDetail(say, (it) => it.profile.work[key]),
    },
    scene: {
      from: previous.lanes?.[1],
      lane,
      pieces: piecesOf(onOneLane(profile.call).streams[0], profile.call.end, shares, lane.track),
      rows,
    },
    leaves: { lanes: [lane, lane] },
  };
}

export const operators = {
  needs: "a trace, or a measurement with a timeline of the GPU's work, which the torch probe records",
  make: ({ profile }, kit, previous) =>
    profile?.operators.length ? operatorsAct(profile, kit, previous) : undefined,
} satisfies ActRecipe;
