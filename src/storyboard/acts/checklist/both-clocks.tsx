// The wrong and the right measurement in one picture: one call on one axis, with a frame around what each clock saw.
import { Badge, type Tone, TONE_COLOR } from '../../../parts/captions';
import { type Box, inset, middleX, middleY, progressBetween } from '../../../parts/geometry';
import { type Lane, Lanes, layOutLanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { easeOut, fadeInAfterMorph } from '../../../parts/motion';
import { Fade, Rect, Stroke } from '../../../parts/shapes';
import { useTheme } from '../../../parts/theme';
import { Bars, layOutCpuBars, layOutGpuBars } from '../../../parts/timeline/bars';
import { mergeStreams } from '../../../parts/timeline/drawn-call';
import { fitTimeAxis, getSpanBox } from '../../../parts/timeline/time-axis';
import { STYLE, type TextStyle } from '../../../parts/typography/faces';
import { Text } from '../../../parts/typography/text';
import { getLabelBox, measureMinWidth } from '../../../parts/typography/typesetter';
import type { RunStory } from '../../../story/run';
import { areEventsEnough } from '../../../story/run-wording';

type BothClocks = ReturnType<typeof layOutBothClocks>;

const FIGURE_STYLE: TextStyle = { ...STYLE.title, role: 'label', size: 68 };
const NAME_STYLE: TextStyle = { ...STYLE.figure, size: 46 };
const HEADING_HEIGHT = 80;
const HEADING_GAP = 18;
const BADGE_SIZE = 62;
const TEXT_INDENT = BADGE_SIZE + 22;
const NOTE_HEIGHT = 38;
const LANE_GAP_SHARE = 0.12;
/** A frame stands this far outside the bars that it encloses. */
const FRAME_MARGIN = 9;

/** A heading names a clock and gives its reading. */
function layOutHeading(name: string, reading: string, tone: Tone, row: Box, { typesetter }: LayoutKit) {
  const text = { ...row, left: row.left + TEXT_INDENT };
  const figure = typesetter.figure(reading, FIGURE_STYLE, text, measureMinWidth(name, NAME_STYLE) + 24);
  return {
    badge: { tone, x: row.left + BADGE_SIZE / 2, y: middleY(row), size: BADGE_SIZE },
    name: typesetter.line(name, NAME_STYLE, { ...text, right: getLabelBox(figure).left - 20 }),
    figure,
  };
}

export function layOutBothClocks(story: RunStory, room: Box, kit: LayoutKit) {
  const { wording, say, formatTime } = story;
  const { labels } = kit.words;
  const call = mergeStreams(story.call);
  const areEventsRight = areEventsEnough(wording);
  const isTimerWrong = wording.timer === 'tooLow';
  // The snippet changes two things at once, so a note says what the sync alone does for the timer.
  const hasNote = areEventsRight && isTimerWrong && story.eventsMatchWall;
  const box = { ...room, bottom: room.bottom - (hasNote ? NOTE_HEIGHT : 0) };
  const noteRow = { ...room, left: room.left + TEXT_INDENT, top: box.bottom };
  const lanes = layOutLanes(inset(box, 0, HEADING_HEIGHT + HEADING_GAP), 1, LANE_GAP_SHARE, kit);
  const axis = fitTimeAxis(lanes[0], call.end);
  const frameUntil = (lane: Lane, ms: number) => inset(getSpanBox(lane, axis, 0, ms), -FRAME_MARGIN);
  const above = { ...box, bottom: box.top + HEADING_HEIGHT };
  const below = { ...box, top: box.bottom - HEADING_HEIGHT };
  const timerFrame = frameUntil(lanes[0], story.submitMs);
  const afterTimer = inset({ ...lanes[0].track, left: timerFrame.right }, 18, 0);
  const timerName = say((texts) => texts.checklist.timer);
  const eventsName = say((texts) => texts.tips.events);
  return {
    lanes,
    bars: [
      ...layOutCpuBars(call, lanes, axis, kit),
      ...layOutGpuBars(call, lanes, axis, story.codeLabels, kit),
    ],
    timer: {
      ...layOutHeading(timerName, formatTime(story.submitMs), isTimerWrong ? 'wrong' : 'caution', above, kit),
      frame: timerFrame,
      stem: [timerFrame.top, above.bottom] as const,
    },
    events: {
      ...layOutHeading(
        eventsName,
        formatTime(story.eventMs),
        areEventsRight ? 'right' : 'caution',
        below,
        kit,
      ),
      frame: frameUntil(lanes[1], story.eventMs),
      stem: [frameUntil(lanes[1], 0).bottom, below.top] as const,
    },
    note: hasNote
      ? kit.typesetter.firstFitting([labels.timerWithSync], STYLE.plainLabel, noteRow)
      : undefined,
    pointer: isTimerWrong
      ? kit.typesetter.firstFitting([labels.timerSaw], STYLE.label, afterTimer)
      : undefined,
  };
}

/** Draws one clock: its frame grows over what it saw, and a stem joins the frame to its heading. */
function Clock({ scene, shown }: { scene: BothClocks['timer']; shown: number }) {
  const { badge, name, figure, frame, stem } = scene;
  const color = useTheme()[TONE_COLOR[badge.tone]];
  if (shown <= 0) return null;
  const start = { ...frame, right: frame.left + 2 * FRAME_MARGIN };
  const box = {
    ...frame,
    right: Math.max(start.right, frame.left + (frame.right - frame.left) * easeOut(shown)),
  };
  return (
    <g>
      <Rect box={box} radius={16} fill="none" stroke={color} strokeWidth={6} />
      <Stroke d={`M${middleX(start)} ${stem[0]}V${stem[1]}`} color={color} width={6} />
      <Fade shown={progressBetween(shown, 0, 0.6)}>
        <Badge scene={badge} shown={shown} />
        <Text label={name} />
        <Text label={figure} color={color} />
      </Fade>
    </g>
  );
}

interface BothClocksProps {
  scene: BothClocks;
  /** The previous act's lanes, which move into this picture. */
  from?: Lane[];
  cues: Record<'rearrange' | 'timer' | 'events', number>;
}

export function BothClocksView({ scene, from, cues }: BothClocksProps) {
  const { wrong, faint } = useTheme();
  return (
    <>
      <Lanes lanes={scene.lanes} from={from} morph={cues.rearrange} />
      <g opacity={fadeInAfterMorph(cues.rearrange)}>
        <Bars bars={scene.bars} nowX={Infinity} />
      </g>
      <Clock scene={scene.timer} shown={cues.timer} />
      <Text label={scene.pointer} color={wrong} opacity={cues.timer} />
      <Clock scene={scene.events} shown={cues.events} />
      <Text label={scene.note} color={faint} opacity={cues.events} />
    </>
  );
}
