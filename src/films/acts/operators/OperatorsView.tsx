import { BarRow } from '../../../parts/bar-rows.view';
import { Lanes } from '../../../parts/lanes.view';
import { arrival, easeInOut, mixBoxes } from '../../../parts/motion';
import { Strips } from '../../../parts/shapes.view';
import { useTheme } from '../../../parts/colors.view';
import { tint } from '../../../parts/colors';
import { type Box, inset, leftPart, mix, part } from '../../../parts/geometry';
import { TRACK_PADDING } from '../../../parts/plot/plot';
import type { ViewProps } from '../../act';
import type { operatorsAct } from './act';
import type { Piece } from './pieces';

/** The share of the gathering that one group takes, and the share of that which one piece does. */
const [GROUP_TIME, PIECE_TIME] = [0.5, 0.7];

/** Neighbours overlap a little, so that no seam shows between them. */
function across(box: Box, [from, to]: Piece['packed']): Box {
  return { ...box, left: mix(box.left, box.right, from), right: mix(box.left, box.right, to) + 0.7 };
}

export function OperatorsView({ scene, cues }: ViewProps<ReturnType<typeof operatorsAct>>) {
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
