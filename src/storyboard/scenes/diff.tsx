// A diff over two bars, for the acts "change" and "cure". The new lines are typed into the code, and then the
// second bar shrinks from the old time to the new one.
import { BarRow, layOutBarRows } from '../../parts/bar-rows';
import type { Captions } from '../../parts/captions';
import { type DiffLine, MAX_DIFF_SIZE } from '../../parts/code/diff';
import { HIGHLIGHT_TINT, makeLegible, pickTextColor, tint } from '../../parts/colors';
import { boxHeight, inset, lerp, progressBetween } from '../../parts/geometry';
import type { LayoutKit } from '../../parts/layout-kit';
import { easeInOut, fadeInAfterMorph, lerpBox } from '../../parts/motion';
import type { Reading } from '../../parts/readings';
import { Panel, Rect } from '../../parts/shapes';
import { useTheme } from '../../parts/theme';
import { STYLE } from '../../parts/typography/faces';
import { CodeText, Text } from '../../parts/typography/text';
import { getLabelBox } from '../../parts/typography/typesetter';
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
/** An example of no more lines than this leaves more room for two bars. */
const SHORT_EXAMPLE_LINES = 5;
const TAG_HEIGHT = 48;
const TAG_PADDING = 18;

/** `exampleTag` marks code that is not the user's. It stands on the upper edge of a dashed panel. */
export function layOutDiffScene(
  lines: DiffLine[],
  readings: Reading[],
  captions: Captions,
  kit: LayoutKit,
  previous: Handover,
  exampleTag?: string,
) {
  const stage = { ...kit.layout.stage, top: kit.layout.stage.top - 12 };
  // An example gives up its share, because its tag has taken some of the bars' room.
  const roomyHeight = exampleTag ? 0 : boxHeight(stage) * CODE_SHARE;
  const isShort = exampleTag && readings.length > 1 && lines.length <= SHORT_EXAMPLE_LINES;
  const codeHeight = Math.max(roomyHeight, computeDiffHeight(MAX_DIFF_SIZE.rows - (isShort ? 2 : 0)));
  const codeTop = stage.top + (exampleTag ? TAG_HEIGHT - 14 : 0);
  const diff = layOutDiffPanel(lines, { ...stage, top: codeTop, bottom: codeTop + codeHeight }, kit);
  const tagBox = {
    ...inset(stage, 2 * TAG_PADDING, 0),
    top: codeTop - TAG_HEIGHT + 14,
    bottom: codeTop + 10,
  };
  const rows = layOutBarRows(readings, { ...stage, top: diff.panel.bottom + GAP }, kit);
  const previousLanes = previous.sides ?? previous.lanes;
  return {
    name: 'The change',
    seconds: 6.5,
    cues: CUES,
    captions,
    scene: {
      diff,
      tag: exampleTag ? kit.typesetter.line(exampleTag, STYLE.label, tagBox) : undefined,
      // The code panel of the act before turns into the diff's. The user's code never turns into an example.
      fromPanel: exampleTag ? undefined : previous.listing?.panel,
      bars: rows.map((row, index) => ({ row, from: previousLanes?.[index] })),
      // An estimated second bar is drawn as an outline.
      isEstimate: false,
    },
    leaves: { sides: rows.map(({ lane }) => lane) },
  };
}

interface DiffRowsProps {
  rows: DiffPanel['rows'];
  opened: number;
  typed: number;
  /** An example has no signs, and its slow lines are grey, because the user has no such lines to delete. */
  isExample: boolean;
}

/** The old lines move apart to make room, and the added lines are typed in one after another. */
function DiffRows({ rows, opened, typed, isExample }: DiffRowsProps) {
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
    if (isExample && sign === '-') return <Text key={index} label={code} color={theme.syntax.comment} />;
    const offsetY = isExample ? 0 : startOffsetY * (1 - easeInOut(opened));
    return (
      <g key={index} transform={`translate(0 ${offsetY})`}>
        {sign !== ' ' && <Rect box={box} radius={0} fill={fill} opacity={signOpacity} />}
        {!isExample && <Text label={mark} color={makeLegible(color, fill)} opacity={signOpacity} />}
        <CodeText label={{ ...code, text: typedText }} />
      </g>
    );
  });
}

export function DiffView({ scene, cues }: ViewProps<typeof layOutDiffScene>) {
  const theme = useTheme();
  const { diff, tag, fromPanel, bars, isEstimate } = scene;
  const arrived = fadeInAfterMorph(cues.rearrange);
  const panel = lerpBox(fromPanel ?? diff.panel, diff.panel, easeInOut(cues.rearrange));
  const shrunk = easeInOut(cues.shrink);
  const lengthBefore = bars[0]?.row.lane.filled ?? 0;
  return (
    <>
      <Panel box={panel} fill={theme.code} opacity={fromPanel ? 1 : arrived} />
      {tag && (
        <g opacity={arrived}>
          <Rect
            box={panel}
            radius={20}
            fill="none"
            stroke={theme.accent}
            strokeWidth={4}
            strokeDasharray="14 10"
          />
          <Rect box={inset(getLabelBox(tag), -TAG_PADDING, -5)} radius={14} fill={theme.accent} />
          <Text label={tag} color={pickTextColor(theme.accent)} />
        </g>
      )}
      <g data-part="code" opacity={arrived}>
        <DiffRows rows={diff.rows} opened={cues.open} typed={cues.type} isExample={Boolean(tag)} />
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
