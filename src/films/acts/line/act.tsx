import { shortenTo } from '../../../common/shorten';
import {
  CodePanel,
  columnsIn,
  listingIn,
  rowsIn,
  rowsOfCode,
  type Statement,
} from '../../../parts/code/listing';
import { wrapCode } from '../../../parts/code/python';
import { HIGHLIGHT, tint } from '../../../parts/colors';
import { type Box, leftPart, mix, part, slice } from '../../../parts/geometry';
import type { Kit } from '../../../parts/kit';
import { Lanes, lanesIn } from '../../../parts/lanes';
import { easeInOut, mixBoxes } from '../../../parts/motion';
import { longestPause, onOneLane } from '../../../parts/plot/call';
import { axisFor, type Bar, Bars, boxOn, cpuBars, gpuBars, labelIn } from '../../../parts/plot/plot';
import { Rect } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { LEAST_SIZE, STYLE } from '../../../parts/typography/faces';
import { Text } from '../../../parts/typography/text';
import { percentOf } from '../../../words/figures';
import { headlineAndDetail } from '../../../words/say';
import { defineAct, type Handover, OPENING, type ViewProps } from '../../act';
import { lineOf, type LineSubject } from '../../subjects/line';
import type { ProfileSubject } from '../../subjects/profile';
import { calledName } from '../../subjects/quoted';
import { heldSpan, slowCall } from './held';

const CUES = { ...OPENING, light: [1, 1.33], drop: [1.75, 2.58], verdict: [2.58, 2.92] } as const;

const CODE_SHARE = 0.56;
const CODE_SIZE = 36;
const MOST_LARGE_ROWS = 3;
const [GAP, NOTE_HEIGHT] = [36, 44];

/** The caller, if there is room for it, then the place as a heading, and the line. */
function statementsOf({ place, code, caller }: LineSubject, room: Box, kit: Kit): Statement[] {
  const [columns, most] = [columnsIn(room, CODE_SIZE), rowsIn(room) - 1];
  const large = wrapCode(code, columns);
  const rows =
    large && large.length <= MOST_LARGE_ROWS
      ? large
      : rowsOfCode(code, columnsIn(room, LEAST_SIZE.code), most, kit);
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
  { profile, line }: { profile: ProfileSubject; line: LineSubject },
  kit: Kit,
  previous: Handover,
) {
  const { layout, typesetter, words } = kit;
  const stage = { ...layout.stage, top: layout.stage.top - 12 };
  const room = slice(stage, 0, CODE_SHARE);
  const listing = listingIn(statementsOf(line, room, kit), room, kit);
  const { panel, lines } = listing;
  const heading = lines.find(({ name }) => name.startsWith('place'))?.row ?? panel;
  const lit = {
    left: panel.left + 8,
    top: heading.top,
    right: panel.right - 8,
    bottom: lines.at(-1)?.row.bottom ?? panel.bottom,
  };

  const call = line.why === 'slow-runs' ? slowCall(profile) : onOneLane(profile.call);
  const picture = { ...stage, top: panel.bottom + GAP, bottom: stage.bottom - NOTE_HEIGHT };
  const lanes = lanesIn(picture, 1, 0.1, kit);
  const axis = axisFor(lanes[0], call.end);
  const names = line.inside ? [calledName(line.inside), words.labels.thisLine] : [words.labels.thisLine];
  const box = boxOn(lanes[0], axis, ...heldSpan(call, line));
  const held: Bar = { box, look: 'solid', color: 'timer', measures: 'line', label: labelIn(box, names, kit) };
  const bars = [
    ...cpuBars(call, lanes, axis, kit).map((bar): Bar => ({
      ...bar,
      look: 'dim',
      color: 'cpu',
      label: undefined,
    })),
    ...gpuBars(call, lanes, axis, [], kit).map((bar): Bar =>
      bar.measures === 'copy'
        ? { ...bar, color: 'queue', label: labelIn(bar.box, [words.evidence.copy], kit) }
        : bar,
    ),
  ];
  const pause = boxOn(lanes[1], axis, ...longestPause(call.streams[0], call.end));
  const under = { ...stage, top: picture.bottom + 8 };
  return {
    name: 'The line',
    seconds: 7,
    cues: CUES,
    captions: {
      tone: 'info',
      title: line.say((it) => it.profile.line.title),
      ...headlineAndDetail(line.say, (it) => it.profile.line.cases[line.key]),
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
          : typesetter.line(percentOf(line.share), { ...STYLE.figure, size: 52 }, heading, 'end'),
      lanes,
      bars,
      idle: labelIn(pause, [words.labels.idle], kit),
      note: typesetter.line(words.labels.placedRoughly, STYLE.note, under, 'end'),
    },
    leaves: { lanes, listing },
  };
}

function LineView({ scene, cues }: ViewProps<typeof lineAct>) {
  const theme = useTheme();
  const { from, lit, held } = scene;
  const [arrived, dropped] = [part(cues.rearrange, 0.8, 1), easeInOut(cues.drop)];
  const light = leftPart(lit, easeInOut(cues.light));
  return (
    <>
      <Lanes lanes={scene.lanes} from={from.lanes} morph={cues.rearrange} />
      <CodePanel
        from={from.listing}
        to={scene.listing}
        morph={part(cues.rearrange, from.listing ? 0 : 0.5, 1)}
      >
        <Rect box={light} fill={tint(theme.timer, HIGHLIGHT, theme.code)} />
        {cues.light > 0 && <Rect box={{ ...lit, right: lit.left + 8 }} fill={theme.timer} />}
        <Text label={scene.share} color={theme.syntax.stressed} opacity={part(cues.light, 0.8, 1)} />
      </CodePanel>
      <g opacity={arrived}>
        <Bars bars={scene.bars} nowX={Infinity} />
        <Text label={scene.idle} color={theme.gpu} />
        <Text label={scene.note} color={theme.faint} />
      </g>
      {cues.drop > 0 && cues.drop < 1 && (
        <Rect
          box={mixBoxes(lit, held.box, dropped)}
          fill={theme.timer}
          opacity={mix(HIGHLIGHT, 1, dropped ** 2)}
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
  subject: ({ profile }, kit) => {
    const costly = profile && lineOf(profile, kit);
    return costly && { profile, line: costly };
  },
  make: lineAct,
  View: LineView,
});
