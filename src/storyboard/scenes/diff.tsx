import { BarRow, layOutBarRows } from '../../parts/bar-rows';
import type { Captions } from '../../parts/captions';
import { MAX_DIFF_SIZE, type DiffLine } from '../../parts/code/diff';
import { HIGHLIGHT_TINT, makeLegible, tint } from '../../parts/colors';
import { boxHeight, lerp, progressBetween } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { fadeInAfterMorph, easeInOut, lerpBox } from '../../parts/motion';
import type { Reading } from '../../parts/readings';
import { Panel, Rect } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { CodeText, Text } from '../../parts/typography/text';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';
import { type DiffPanel, layOutDiffPanel, computeDiffHeight } from './diff-panel';

const CUES = {
  ...OPENING_CUES,
  open: [0.92, 1.25],
  type: [1.25, 2],
  shrink: [2.08, 2.92],
  verdict: [2.83, 3.17],
} as const;

/** The code may take this much of the stage, or more if DIFF_ROOM needs it. */
const CODE_SHARE = 0.62;
const GAP = 22;

/** New lines are typed into the code, and the second bar shrinks from the old time to the new. */
export function layOutDiffScene(
  lines: DiffLine[],
  readings: Reading[],
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
) {
  const stage = { ...kit.layout.stage, top: kit.layout.stage.top - 12 };
  const height = Math.max(boxHeight(stage) * CODE_SHARE, computeDiffHeight(MAX_DIFF_SIZE.rows));
  const diff = layOutDiffPanel(lines, { ...stage, bottom: stage.top + height }, kit);
  const rows = layOutBarRows(readings, { ...stage, top: diff.panel.bottom + GAP }, kit);
  const from = previous.sides ?? previous.lanes;
  return {
    name: 'The change',
    seconds: 6.5,
    cues: CUES,
    captions,
    scene: {
      diff,
      // The panel of the act before turns into the diff's.
      fromPanel: previous.listing?.panel,
      bars: rows.map((row, at) => ({ row, from: from?.[at] })),
      // An estimated second bar is drawn as an outline.
      isEstimate: false,
    },
    leaves: { sides: rows.map(({ lane }) => lane) },
  };
}

/** The old code parts to make room, and the new lines are typed in one after another. */
function Diff({ scene: { rows }, open, typed }: { scene: DiffPanel; open: number; typed: number }) {
  const theme = useTheme();
  const added = rows.filter(({ sign }) => sign === '+');
  return (
    <>
      {rows.map((row, index) => {
        const { sign, box, mark, code, offset } = row;
        const color = sign === '+' ? theme.event : theme.wrong;
        const fill = tint(color, HIGHLIGHT_TINT, theme.code);
        const turn = added.indexOf(row);
        const written = turn < 0 ? 1 : progressBetween(typed * added.length, turn, turn + 1);
        const marked = progressBetween(open, 0.5, 1);
        return (
          <g key={index} transform={`translate(0 ${offset * (1 - easeInOut(open))})`}>
            {sign !== ' ' && <Rect box={box} radius={0} fill={fill} opacity={marked} />}
            <Text label={mark} color={makeLegible(color, fill)} opacity={marked} />
            <CodeText label={{ ...code, text: code.text.slice(0, Math.ceil(code.text.length * written)) }} />
          </g>
        );
      })}
    </>
  );
}

export function DiffView({ scene, cues }: ViewProps<typeof layOutDiffScene>) {
  const { diff, fromPanel, bars, isEstimate } = scene;
  const arrived = fadeInAfterMorph(cues.rearrange);
  const panel = lerpBox(fromPanel ?? diff.panel, diff.panel, easeInOut(cues.rearrange));
  const theme = useTheme();
  const shrunk = easeInOut(cues.shrink);
  const before = bars[0]?.row.lane;
  return (
    <>
      <Panel box={panel} fill={theme.code} opacity={fromPanel ? 1 : arrived} />
      <g data-part="code" opacity={arrived}>
        <Diff scene={diff} open={cues.open} typed={cues.type} />
      </g>
      {bars.map(({ row, from }, at) => (
        <BarRow
          key={at}
          row={row}
          from={from}
          morph={cues.rearrange}
          filled={lerp(before?.filled ?? 0, row.lane.filled ?? 0, shrunk)}
          fill={tint(theme[row.lane.color], shrunk, theme.faint)}
          isOutline={isEstimate && at > 0}
          read={at === 0 ? 1 : progressBetween(cues.shrink, 0.7, 1)}
        />
      ))}
    </>
  );
}
