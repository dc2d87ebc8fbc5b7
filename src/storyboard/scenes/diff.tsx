// A diff over two bars, for the acts "change" and "cure". The new lines are typed into the code, and then the
// second bar shrinks from the old time to the new one.
import { BarRow, layOutBarRows } from '../../parts/bar-rows';
import { Captions } from '../../parts/captions';
import { type DiffLine, MAX_DIFF_SIZE } from '../../parts/code/diff';
import { HIGHLIGHT_TINT, makeLegible, tint } from '../../parts/colors';
import { boxHeight, lerp, progressBetween } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { easeInOut, fadeInAfterMorph, lerpBox } from '../../parts/motion';
import type { Reading } from '../../parts/readings';
import { Panel, Rect } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { CodeText, Text } from '../../parts/typography/text';
import { type Handover, OPENING_CUES, type ViewProps } from '../act';
import { computeDiffHeight, type DiffPanel, layOutDiffPanel } from './diff-panel';

const CUES = {
  ...OPENING_CUES,
  open: [0.92, 1.25],
  type: [1.25, 2],
  shrink: [2.08, 2.92],
  verdict: [2.83, 3.17],
} as const;

/** The code may take this share of the stage's height, or more if a diff of MAX_DIFF_SIZE needs more. */
const CODE_SHARE = 0.62;
const GAP = 22;

export function layOutDiffScene(
  lines: DiffLine[],
  readings: Reading[],
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
) {
  const stage = { ...kit.layout.stage, top: kit.layout.stage.top - 12 };
  const codeHeight = Math.max(boxHeight(stage) * CODE_SHARE, computeDiffHeight(MAX_DIFF_SIZE.rows));
  const diff = layOutDiffPanel(lines, { ...stage, bottom: stage.top + codeHeight }, kit);
  const rows = layOutBarRows(readings, { ...stage, top: diff.panel.bottom + GAP }, kit);
  const previousLanes = previous.sides ?? previous.lanes;
  return {
    name: 'The change',
    seconds: 6.5,
    cues: CUES,
    captions,
    scene: {
      diff,
      // The code panel of the act before turns into the diff's.
      fromPanel: previous.listing?.panel,
      bars: rows.map((row, index) => ({ row, from: previousLanes?.[index] })),
      // An estimated second bar is drawn as an outline.
      isEstimate: false,
    },
    leaves: { sides: rows.map(({ lane }) => lane) },
  };
}

/** The old lines move apart to make room, and the added lines are typed in one after another. */
function DiffRows({ rows, opened, typed }: { rows: DiffPanel['rows']; opened: number; typed: number }) {
  const theme = useTheme();
  const addedRows = rows.filter(({ sign }) => sign === '+');
  const signOpacity = progressBetween(opened, 0.5, 1);
  return rows.map((row, index) => {
    const { sign, box, mark, code, startOffsetY } = row;
    const color = sign === '+' ? theme.event : theme.wrong;
    const fill = tint(color, HIGHLIGHT_TINT, theme.code);
    const turn = addedRows.indexOf(row);
    const typedShare = sign === '+' ? progressBetween(typed * addedRows.length, turn, turn + 1) : 1;
    const typedText = code.text.slice(0, Math.ceil(code.text.length * typedShare));
    return (
      <g key={index} transform={`translate(0 ${startOffsetY * (1 - easeInOut(opened))})`}>
        {sign !== ' ' && <Rect box={box} radius={0} fill={fill} opacity={signOpacity} />}
        <Text label={mark} color={makeLegible(color, fill)} opacity={signOpacity} />
        <CodeText label={{ ...code, text: typedText }} />
      </g>
    );
  });
}

export function DiffView({ scene, cues }: ViewProps<typeof layOutDiffScene>) {
  const theme = useTheme();
  const { diff, fromPanel, bars, isEstimate } = scene;
  const arrived = fadeInAfterMorph(cues.rearrange);
  const panel = lerpBox(fromPanel ?? diff.panel, diff.panel, easeInOut(cues.rearrange));
  const shrunk = easeInOut(cues.shrink);
  const lengthBefore = bars[0]?.row.lane.filled ?? 0;
  return (
    <>
      <Panel box={panel} fill={theme.code} opacity={fromPanel ? 1 : arrived} />
      <g data-part="code" opacity={arrived}>
        <DiffRows rows={diff.rows} opened={cues.open} typed={cues.type} />
      </g>
      {bars.map(({ row, from }, index) => (
        <BarRow
          key={index}
          row={row}
          from={from}
          morph={cues.rearrange}
          filled={lerp(lengthBefore, row.lane.filled ?? 0, shrunk)}
          fill={tint(theme[row.lane.color], shrunk, theme.faint)}
          isOutline={isEstimate && index > 0}
          figureOpacity={index === 0 ? 1 : progressBetween(cues.shrink, 0.7, 1)}
        />
      ))}
    </>
  );
}
