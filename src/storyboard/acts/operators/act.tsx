import { BarRow, layOutBarRows } from '../../../parts/bar-rows';
import { tint } from '../../../parts/colors';
import { type Box, inset, sliceLeft, lerp, progressBetween } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { Lanes, layOutLanes } from '../../../parts/lanes';
import { fadeInAfterMorph, easeInOut, lerpBox } from '../../../parts/motion';
import { mergeStreams } from '../../../parts/timeline/drawn-call';
import { TRACK_PADDING } from '../../../parts/timeline/bars';
import { RectBatch } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import type { ProfileStory } from '../../../story/profile';
import { buildSharesStory } from '../../../story/shares';
import { type WorkStrip, cutIntoStrips } from './strips';

const CUES = {
  ...OPENING_CUES,
  pack: [0.58, 1.08],
  paint: [0.83, 1.58],
  gather: [1.83, 3.83],
  verdict: [3.83, 4.17],
} as const;

const LANE_HEIGHT = 112;
const GAP = 20;

/** The GPU's lane takes colours, and its pieces slide down and gather into bars. */
function operatorsAct(profile: ProfileStory, kit: LayoutKit, previous: Handover) {
  const { stage } = kit.layout;
  const shares = buildSharesStory(profile, kit);
  const { groups, key, say } = shares;
  // Few bars leave room for a taller lane.
  const [top, height] = [stage.top - 8, LANE_HEIGHT * (groups.length > 2 ? 1 : 2)];
  const [, lane] = layOutLanes({ ...stage, top: top - height, bottom: top + height }, 1, 0, kit);
  const rows = layOutBarRows(groups, { ...stage, top: lane.track.bottom + GAP }, kit);
  const title = profile.stepPhases && profile.diagnosis.pace === 'gpu' ? 'stepTitle' : 'title';
  return {
    name: 'The operators',
    seconds: 8,
    cues: CUES,
    captions: {
      tone: 'info',
      title: say((it) => it.profile.operators[title]),
      ...formatVerdictTexts(say, (it) => it.profile.work[key]),
    } as const,
    scene: {
      from: previous.lanes?.[1],
      lane,
      pieces: cutIntoStrips(mergeStreams(profile.call).streams[0], profile.call.end, shares, lane.track),
      rows,
    },
    leaves: { lanes: [lane, lane] },
  };
}

/** The share of the gathering that one group takes, and the share of that which one piece does. */
const [GROUP_TIME, PIECE_TIME] = [0.5, 0.7];

/** Neighbours overlap a little, so that no seam shows between them. */
function across(box: Box, [from, to]: WorkStrip['packed']): Box {
  return { ...box, left: lerp(box.left, box.right, from), right: lerp(box.left, box.right, to) + 0.7 };
}

function OperatorsView({ scene, cues }: ViewProps<typeof operatorsAct>) {
  const theme = useTheme();
  const { from, lane, pieces, rows } = scene;
  const track = lerpBox((from ?? lane).track, lane.track, easeInOut(cues.rearrange));
  const room = inset(track, TRACK_PADDING.x, TRACK_PADDING.y);
  const onLane = (it: WorkStrip) =>
    lerpBox(across(room, it.inCall), across(room, it.packed), easeInOut(cues.pack));
  const isPainted = ({ packed }: WorkStrip) => packed[0] < cues.paint;
  const groups = rows.map((row, group) => {
    const start = ((1 - GROUP_TIME) * group) / Math.max(1, rows.length - 1);
    const own = pieces.filter((it) => it.group === group);
    // The group "rest" is drawn paler than the named ones.
    const color = tint(theme[row.lane.color], row.lane.color === 'faint' ? 0.5 : 1, theme.panel);
    return { row, own, color, gathered: progressBetween(cues.gather, start, start + GROUP_TIME) };
  });
  return (
    <>
      <Lanes lanes={[lane]} from={from && [from]} morph={cues.rearrange} />
      <g opacity={from?.names.length ? 1 : fadeInAfterMorph(cues.rearrange)}>
        <RectBatch boxes={pieces.filter((it) => !isPainted(it)).map(onLane)} color={theme.gpu} />
        {groups.map(({ own, color }, group) => (
          <RectBatch key={group} boxes={own.filter(isPainted).map(onLane)} color={color} />
        ))}
      </g>
      {groups.map(({ row, color, gathered }, group) => (
        <BarRow
          key={group}
          row={row}
          fill={color}
          morph={progressBetween(cues.paint, 0, 0.6)}
          filled={gathered < 1 ? 0 : undefined}
          read={progressBetween(gathered, 0.8, 1)}
        />
      ))}
      {groups.map(({ row: { lane }, own, color, gathered }, group) => {
        const bar = sliceLeft(lane.track, lane.filled ?? 0);
        const falling = own.map((it) => {
          const start = (1 - PIECE_TIME) * it.inBar[0];
          const fallen = easeInOut(progressBetween(gathered, start, start + PIECE_TIME));
          return lerpBox(onLane(it), across(bar, it.inBar), fallen);
        });
        return gathered > 0 && gathered < 1 && <RectBatch key={group} boxes={falling} color={color} />;
      })}
    </>
  );
}

export const operators = defineAct({
  needs: "a trace, or a measurement with a timeline of the GPU's work, which the torch probe records",
  measuredAs: 'timeline',
  select: ({ profile }) => (profile?.operators.length ? profile : undefined),
  layOut: operatorsAct,
  View: OperatorsView,
});
