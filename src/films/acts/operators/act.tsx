import { BarRow, barRowsOf } from '../../../parts/bar-rows';
import { tint } from '../../../parts/colors';
import { type Box, inset, leftPart, mix, part } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import { Lanes, lanesIn } from '../../../parts/lanes';
import { arrival, easeInOut, mixBoxes } from '../../../parts/motion';
import { onOneLane } from '../../../parts/plot/call';
import { TRACK_PADDING } from '../../../parts/plot/plot';
import { Strips } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { headlineAndDetail } from '../../../words/say';
import { defineAct, type Handover, OPENING, type ViewProps } from '../../act';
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

const LANE_HEIGHT = 112;
const GAP = 20;

/** The GPU's lane takes colours, and its pieces slide down and gather into bars. */
function operatorsAct(profile: ProfileSubject, kit: Kit, previous: Handover) {
  const { stage } = kit.layout;
  const shares = sharesOf(profile, kit);
  const { groups, key, say } = shares;
  // Few bars leave room for a taller lane.
  const [top, height] = [stage.top - 8, LANE_HEIGHT * (groups.length > 2 ? 1 : 2)];
  const [, lane] = lanesIn({ ...stage, top: top - height, bottom: top + height }, 1, 0, kit);
  const rows = barRowsOf(groups, { ...stage, top: lane.track.bottom + GAP }, kit);
  const title = profile.stepPhases && profile.diagnosis.pace === 'gpu' ? 'stepTitle' : 'title';
  return {
    name: 'The operators',
    seconds: 8,
    cues: CUES,
    captions: {
      tone: 'info',
      title: say((it) => it.profile.operators[title]),
      ...headlineAndDetail(say, (it) => it.profile.work[key]),
    } as const,
    scene: {
      from: previous.lanes?.[1],
      lane,
      pieces: piecesOf(onOneLane(profile.call).streams[0], profile.call.end, shares, lane.track),
      rows,
    },
    leaves: { lanes: [lane, lane] },
  };
}

/** The share of the gathering that one group takes, and the share of that which one piece does. */
const [GROUP_TIME, PIECE_TIME] = [0.5, 0.7];

/** Neighbours overlap a little, so that no seam shows between them. */
function across(box: Box, [from, to]: Piece['packed']): Box {
  return { ...box, left: mix(box.left, box.right, from), right: mix(box.left, box.right, to) + 0.7 };
}

function OperatorsView({ scene, cues }: ViewProps<typeof operatorsAct>) {
  const theme = useTheme();
  const { from, lane, pieces, rows } = scene;
  const track = mixBoxes((from ?? lane).track, lane.track, easeInOut(cues.rearrange));
  const room = inset(track, TRACK_PADDING.x, TRACK_PADDING.y);
  const onLane = (it: Piece) =>
    mixBoxes(across(room, it.inCall), across(room, it.packed), easeInOut(cues.pack));
  const isPainted = ({ packed }: Piece) => packed[0] < cues.paint;
  const groups = rows.map((row, group) => {
    const start = ((1 - GROUP_TIME) * group) / Math.max(1, rows.length - 1);
    const own = pieces.filter((it) => it.group === group);
    // The group "rest" is drawn paler than the named ones.
    const color = tint(theme[row.lane.color], row.lane.color === 'faint' ? 0.5 : 1, theme.panel);
    return { row, own, color, gathered: part(cues.gather, start, start + GROUP_TIME) };
  });
  return (
    <>
      <Lanes lanes={[lane]} from={from && [from]} morph={cues.rearrange} />
      <g opacity={from?.names.length ? 1 : arrival(cues.rearrange)}>
        <Strips boxes={pieces.filter((it) => !isPainted(it)).map(onLane)} color={theme.gpu} />
        {groups.map(({ own, color }, group) => (
          <Strips key={group} boxes={own.filter(isPainted).map(onLane)} color={color} />
        ))}
      </g>
      {groups.map(({ row, color, gathered }, group) => (
        <BarRow
          key={group}
          row={row}
          fill={color}
          morph={part(cues.paint, 0, 0.6)}
          filled={gathered < 1 ? 0 : undefined}
          read={part(gathered, 0.8, 1)}
        />
      ))}
      {groups.map(({ row: { lane }, own, color, gathered }, group) => {
        const bar = leftPart(lane.track, lane.filled ?? 0);
        const falling = own.map((it) => {
          const start = (1 - PIECE_TIME) * it.inBar[0];
          const fallen = easeInOut(part(gathered, start, start + PIECE_TIME));
          return mixBoxes(onLane(it), across(bar, it.inBar), fallen);
        });
        return gathered > 0 && gathered < 1 && <Strips key={group} boxes={falling} color={color} />;
      })}
    </>
  );
}

export const operators = defineAct({
  needs: "a trace, or a measurement with a timeline of the GPU's work, which the torch probe records",
  measuredAs: 'timeline',
  subject: ({ profile }) => (profile?.operators.length ? profile : undefined),
  make: operatorsAct,
  View: OperatorsView,
});
