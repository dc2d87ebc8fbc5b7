// The act "line" shows the user's costliest line of code. The line lights up, and the highlight drops onto
// the part of the CPU's lane that the line takes.
import { shortenTo } from '../../../common/shorten';
import {
  countCodeColumns,
  countCodeRows,
  fitListing,
  type Statement,
  wrapCodeOrOmit,
} from '../../../parts/code/listing';
import { CodePanel } from '../../../parts/code/code-panel';
import { wrapCode } from '../../../parts/code/python';
import { HIGHLIGHT_TINT, tint } from '../../../parts/colors';
import { type Box, lerp, progressBetween, sliceLeft, sliceRows } from '../../../parts/geometry';
import { Lanes, layOutLanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { easeInOut, lerpBox } from '../../../parts/motion';
import { Rect } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { type Bar, Bars, fitCenteredLabel, layOutCpuBars, layOutGpuBars } from '../../../parts/timeline/bars';
import { fitTimeAxis, getSpanBox, type TimeAxis } from '../../../parts/timeline/time-axis';
import { type DrawnCall, findLongestPause, mergeStreams } from '../../../parts/timeline/drawn-call';
import { MIN_FONT_SIZE, STYLE } from '../../../parts/typography/faces';
import { Text } from '../../../parts/typography/text';
import { buildLineStory, type LineStory } from '../../../story/line';
import { formatCalledName } from '../../../story/names';
import type { ProfileStory } from '../../../story/profile';
import { formatWholePercent } from '../../../words/figures';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { buildSlowRunCall, findLineSpan } from './line-span';

const CUES = { ...OPENING_CUES, highlight: [1, 1.33], drop: [1.75, 2.58], verdict: [2.58, 2.92] } as const;

/** The code may take this share of the stage's height. */
const CODE_SHARE = 0.56;
const CODE_SIZE = 36;
/** A line that wraps into more rows than this is set in the smallest type. */
const MAX_ROWS_AT_FULL_SIZE = 3;
const GAP = 36;
const NOTE_HEIGHT = 44;
const SHARE_STYLE = { ...STYLE.figure, size: 52 };
/** The line's share, such as "87%", takes this many columns beside the file's name. */
const SHARE_COLUMNS = 7;

interface LineInProfile {
  profile: ProfileStory;
  line: LineStory;
}

/**
 * Lists the caller if there is room for it, then the file and line number as a comment, and then the line.
 */
function listStatements({ place, code, caller }: LineStory, room: Box, kit: LayoutKit): Statement[] {
  const columns = countCodeColumns(room, CODE_SIZE);
  const maxRows = countCodeRows(room) - 1;
  const rowsAtFullSize = wrapCode(code, columns);
  const lineRows =
    rowsAtFullSize && rowsAtFullSize.length <= MAX_ROWS_AT_FULL_SIZE
      ? rowsAtFullSize
      : wrapCodeOrOmit(code, countCodeColumns(room, MIN_FONT_SIZE.code), maxRows, kit);
  const callerRows = (caller ? wrapCode(caller, columns) : undefined) ?? [];
  const toStatements = (name: string, rows: string[]) =>
    rows.map((text, index): Statement => ({ name: `${name} ${index}`, text, color: 'timer' }));
  return [
    ...toStatements('caller', callerRows.length + lineRows.length <= maxRows ? callerRows : []),
    ...toStatements('place', [shortenTo(`# ${place}`, columns - SHARE_COLUMNS)]),
    ...toStatements('line', lineRows),
  ];
}

/** The call's own bars are the background here, so the CPU's are dimmed, and only a copy has a label. */
function layOutBackgroundBars(call: DrawnCall, lanes: Lanes, axis: TimeAxis, kit: LayoutKit): Bar[] {
  const dim = (bar: Bar): Bar => ({ ...bar, look: 'dim', color: 'cpu', label: undefined });
  const labelIfCopy = (bar: Bar): Bar =>
    bar.measures === 'copy'
      ? { ...bar, color: 'queue', label: fitCenteredLabel(bar.box, [kit.words.evidence.copy], kit) }
      : bar;
  return [
    ...layOutCpuBars(call, lanes, axis, kit).map(dim),
    ...layOutGpuBars(call, lanes, axis, [], kit).map(labelIfCopy),
  ];
}

function layOutLineAct({ profile, line }: LineInProfile, kit: LayoutKit, previous: Handover) {
  const { layout, typesetter, words } = kit;
  const stage = { ...layout.stage, top: layout.stage.top - 12 };

  const codeRoom = sliceRows(stage, 0, CODE_SHARE);
  const listing = fitListing(listStatements(line, codeRoom, kit), codeRoom, kit);
  const { panel, lines } = listing;
  const placeRow = lines.find(({ name }) => name.startsWith('place'))?.row ?? panel;
  const highlight = {
    left: panel.left + 8,
    top: placeRow.top,
    right: panel.right - 8,
    bottom: lines.at(-1)?.row.bottom ?? panel.bottom,
  };
  // The cover gives a copy's share of the GPU's time. Its share of the CPU's would seem to contradict that.
  const share =
    line.key === 'copy'
      ? undefined
      : typesetter.line(formatWholePercent(line.share), SHARE_STYLE, placeRow, 'end');

  const call = line.why === 'slow-runs' ? buildSlowRunCall(profile) : mergeStreams(profile.call);
  const laneRoom = { ...stage, top: panel.bottom + GAP, bottom: stage.bottom - NOTE_HEIGHT };
  const lanes = layOutLanes(laneRoom, 1, 0.1, kit);
  const [cpuLane, gpuLane] = lanes;
  const axis = fitTimeAxis(cpuLane, call.end);
  const lineBox = getSpanBox(cpuLane, axis, ...findLineSpan(call, line));
  const names = line.inside
    ? [formatCalledName(line.inside), words.labels.thisLine]
    : [words.labels.thisLine];
  const label = fitCenteredLabel(lineBox, names, kit);
  const lineBar: Bar = { box: lineBox, look: 'solid', color: 'timer', measures: 'line', label };
  const pauseBox = getSpanBox(gpuLane, axis, ...findLongestPause(call.streams[0], call.end));
  const belowLanes = { ...stage, top: laneRoom.bottom + 8 };

  const captions = {
    tone: 'info',
    title: line.say((texts) => texts.profile.line.title),
    ...formatVerdictTexts(line.say, (texts) => texts.profile.line.cases[line.key]),
  } as const;
  return {
    name: 'The line',
    seconds: 7,
    cues: CUES,
    captions,
    scene: {
      from: previous,
      listing,
      highlight,
      share,
      lanes,
      lineBar,
      bars: layOutBackgroundBars(call, lanes, axis, kit),
      idle: fitCenteredLabel(pauseBox, [words.labels.idle], kit),
      note: typesetter.line(words.labels.placedRoughly, STYLE.note, belowLanes, 'end'),
    },
    leaves: { lanes, listing },
  };
}

function LineView({ scene, cues }: ViewProps<typeof layOutLineAct>) {
  const theme = useTheme();
  const { from, highlight, lineBar } = scene;
  const dropped = easeInOut(cues.drop);
  // With no code on the screen to morph from, the panel waits until the lanes have made room for it.
  const codeMorph = progressBetween(cues.rearrange, from.listing ? 0 : 0.5, 1);
  return (
    <>
      <Lanes lanes={scene.lanes} from={from.lanes} morph={cues.rearrange} />
      <CodePanel from={from.listing} to={scene.listing} morph={codeMorph}>
        <Rect
          box={sliceLeft(highlight, easeInOut(cues.highlight))}
          fill={tint(theme.timer, HIGHLIGHT_TINT, theme.code)}
        />
        {cues.highlight > 0 && <Rect box={{ ...highlight, right: highlight.left + 8 }} fill={theme.timer} />}
        <Text
          label={scene.share}
          color={theme.syntax.stressed}
          opacity={progressBetween(cues.highlight, 0.8, 1)}
        />
      </CodePanel>
      <g opacity={progressBetween(cues.rearrange, 0.8, 1)}>
        <Bars bars={scene.bars} nowX={Infinity} />
        <Text label={scene.idle} color={theme.gpu} />
        <Text label={scene.note} color={theme.faint} />
      </g>
      {cues.drop > 0 && cues.drop < 1 && (
        <Rect
          box={lerpBox(highlight, lineBar.box, dropped)}
          fill={theme.timer}
          opacity={lerp(HIGHLIGHT_TINT, 1, dropped ** 2)}
        />
      )}
      {cues.drop === 1 && <Bars bars={[lineBar]} nowX={Infinity} />}
    </>
  );
}

export const line = defineAct({
  needs:
    'a measurement that shows which line of your code costs the most. A trace or a built-in workload has no lines',
  measuredAs: 'torch',
  select({ profile }, kit) {
    const costlyLine = profile && buildLineStory(profile, kit);
    return costlyLine && { profile, line: costlyLine };
  },
  layOut: layOutLineAct,
  View: LineView,
});
