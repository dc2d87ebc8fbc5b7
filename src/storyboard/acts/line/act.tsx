import { shortenTo } from '../../../common/shorten';
import {
  CodePanel,
  countCodeColumns,
  fitListing,
  countCodeRows,
  wrapCodeOrOmit,
  type Statement,
} from '../../../parts/code/listing';
import { wrapCode } from '../../../parts/code/python';
import { HIGHLIGHT_TINT, tint } from '../../../parts/colors';
import { type Box, sliceLeft, lerp, progressBetween, sliceRows } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { Lanes, layOutLanes } from '../../../parts/lanes';
import { easeInOut, lerpBox } from '../../../parts/motion';
import { findLongestPause, mergeStreams } from '../../../parts/timeline/drawn-call';
import {
  fitTimeAxis,
  type Bar,
  Bars,
  getSpanBox,
  layOutCpuBars,
  layOutGpuBars,
  fitCenteredLabel,
} from '../../../parts/timeline/bars';
import { Rect } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { MIN_FONT_SIZE, STYLE } from '../../../parts/typography/faces';
import { Text } from '../../../parts/typography/text';
import { formatWholePercent } from '../../../words/figures';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES, type ViewProps } from '../../act';
import { buildLineStory, type LineStory } from '../../../story/line';
import type { ProfileStory } from '../../../story/profile';
import { formatCalledName } from '../../../story/names';
import { findLineSpan, buildSlowRunCall } from './line-span';

const CUES = { ...OPENING_CUES, light: [1, 1.33], drop: [1.75, 2.58], verdict: [2.58, 2.92] } as const;

const CODE_SHARE = 0.56;
const CODE_SIZE = 36;
const MOST_LARGE_ROWS = 3;
const [GAP, NOTE_HEIGHT] = [36, 44];

/** The caller, if there is room for it, then the place as a heading, and the line. */
function statementsOf({ place, code, caller }: LineStory, room: Box, kit: LayoutKit): Statement[] {
  const [columns, most] = [countCodeColumns(room, CODE_SIZE), countCodeRows(room) - 1];
  const large = wrapCode(code, columns);
  const rows =
    large && large.length <= MOST_LARGE_ROWS
      ? large
      : wrapCodeOrOmit(code, countCodeColumns(room, MIN_FONT_SIZE.code), most, kit);
  const above = (caller ? wrapCode(caller, columns) : undefined) ?? [];
  const named = (name: string, texts: string[]) =>
    texts.map((text, row): Statement => ({ name: `${name} ${row}`, text, color: 'timer' }));
  return [
    ...named('caller', above.length + rows.length <= most ? above : []),
    ...named('place', [shortenTo(`# ${place}`, columns - 7)]),
    ...named('line', rows),
  ];
}

/** The costly line lights up, and its light drops onto the part of the call that it takes. */
function lineAct(
  { profile, line }: { profile: ProfileStory; line: LineStory },
  kit: LayoutKit,
  previous: Handover,
) {
  const { layout, typesetter, words } = kit;
  const stage = { ...layout.stage, top: layout.stage.top - 12 };
  const room = sliceRows(stage, 0, CODE_SHARE);
  const listing = fitListing(statementsOf(line, room, kit), room, kit);
  const { panel, lines } = listing;
  const heading = lines.find(({ name }) => name.startsWith('place'))?.row ?? panel;
  const lit = {
    left: panel.left + 8,
    top: heading.top,
    right: panel.right - 8,
    bottom: lines.at(-1)?.row.bottom ?? panel.bottom,
  };

  const call = line.why === 'slow-runs' ? buildSlowRunCall(profile) : mergeStreams(profile.call);
  const picture = { ...stage, top: panel.bottom + GAP, bottom: stage.bottom - NOTE_HEIGHT };
  const lanes = layOutLanes(picture, 1, 0.1, kit);
  const axis = fitTimeAxis(lanes[0], call.end);
  const names = line.inside
    ? [formatCalledName(line.inside), words.labels.thisLine]
    : [words.labels.thisLine];
  const box = getSpanBox(lanes[0], axis, ...findLineSpan(call, line));
  const held: Bar = {
    box,
    look: 'solid',
    color: 'timer',
    measures: 'line',
    label: fitCenteredLabel(box, names, kit),
  };
  const bars = [
    ...layOutCpuBars(call, lanes, axis, kit).map((bar): Bar => ({
      ...bar,
      look: 'dim',
      color: 'cpu',
      label: undefined,
    })),
    ...layOutGpuBars(call, lanes, axis, [], kit).map((bar): Bar =>
      bar.measures === 'copy'
        ? { ...bar, color: 'queue', label: fitCenteredLabel(bar.box, [words.evidence.copy], kit) }
        : bar,
    ),
  ];
  const pause = getSpanBox(lanes[1], axis, ...findLongestPause(call.streams[0], call.end));
  const under = { ...stage, top: picture.bottom + 8 };
  return {
    name: 'The line',
    seconds: 7,
    cues: CUES,
    captions: {
      tone: 'info',
      title: line.say((it) => it.profile.line.title),
      ...formatVerdictTexts(line.say, (it) => it.profile.line.cases[line.key]),
    } as const,
    scene: {
      from: previous,
      listing,
      // The highlight behind the costly line, and the part of the CPU's lane that it takes.
      lit,
      held,
      // The cover gives a copy's share of the GPU's time. Its share of the CPU's would seem to contradict that.
      share:
        line.key === 'copy'
          ? undefined
          : typesetter.line(formatWholePercent(line.share), { ...STYLE.figure, size: 52 }, heading, 'end'),
      lanes,
      bars,
      idle: fitCenteredLabel(pause, [words.labels.idle], kit),
      note: typesetter.line(words.labels.placedRoughly, STYLE.note, under, 'end'),
    },
    leaves: { lanes, listing },
  };
}

function LineView({ scene, cues }: ViewProps<typeof lineAct>) {
  const theme = useTheme();
  const { from, lit, held } = scene;
  const [arrived, dropped] = [progressBetween(cues.rearrange, 0.8, 1), easeInOut(cues.drop)];
  const light = sliceLeft(lit, easeInOut(cues.light));
  return (
    <>
      <Lanes lanes={scene.lanes} from={from.lanes} morph={cues.rearrange} />
      <CodePanel
        from={from.listing}
        to={scene.listing}
        morph={progressBetween(cues.rearrange, from.listing ? 0 : 0.5, 1)}
      >
        <Rect box={light} fill={tint(theme.timer, HIGHLIGHT_TINT, theme.code)} />
        {cues.light > 0 && <Rect box={{ ...lit, right: lit.left + 8 }} fill={theme.timer} />}
        <Text
          label={scene.share}
          color={theme.syntax.stressed}
          opacity={progressBetween(cues.light, 0.8, 1)}
        />
      </CodePanel>
      <g opacity={arrived}>
        <Bars bars={scene.bars} nowX={Infinity} />
        <Text label={scene.idle} color={theme.gpu} />
        <Text label={scene.note} color={theme.faint} />
      </g>
      {cues.drop > 0 && cues.drop < 1 && (
        <Rect
          box={lerpBox(lit, held.box, dropped)}
          fill={theme.timer}
          opacity={lerp(HIGHLIGHT_TINT, 1, dropped ** 2)}
        />
      )}
      {cues.drop === 1 && <Bars bars={[held]} nowX={Infinity} />}
    </>
  );
}

export const line = defineAct({
  needs:
    'a measurement in which one line of your code holds the call up. A trace, or an older file, names no lines',
  measuredAs: 'torch',
  select: ({ profile }, kit) => {
    const costly = profile && buildLineStory(profile, kit);
    return costly && { profile, line: costly };
  },
  layOut: lineAct,
  View: LineView,
});
