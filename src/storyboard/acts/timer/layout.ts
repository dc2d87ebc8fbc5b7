// Lays out the act "timer": the timing code, the timer's reading, and the lanes both close up and zoomed out.
import { Captions } from '../../../parts/captions';
import { fitCodeSize, layOutListing } from '../../../parts/code/listing';
import { inset } from '../../../parts/geometry';
import { Lanes, layOutLanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import { type Bar, fitCenteredLabel, layOutCpuBars, layOutGpuBars } from '../../../parts/timeline/bars';
import { fitTimeAxis, getSpanBox, timeToX } from '../../../parts/timeline/time-axis';
import type { DrawnCall } from '../../../parts/timeline/drawn-call';
import { STYLE, type TextStyle } from '../../../parts/typography/faces';
import type { RunStory } from '../../../story/run';
import { buildTimerSnippet, WIDEST_LINE } from '../../../story/snippets';
import { formatVerdictTexts } from '../../../words/placeholders';
import { type Handover, OPENING_CUES } from '../../act';
import { planZoom, type Zoom } from './zoom';

const READING_STYLE: TextStyle = { role: 'label', face: 'strong', size: 54 };
const READING_HEIGHT = 104;
const AXIS_HEIGHT = 62;
const LANE_GAP_SHARE = 0.18;

/**
 * Where there is no zoom, the call takes `callShare` of the lane, and it plays for longer the larger that is.
 */
function planCues(hasZoom: boolean, callShare: number) {
  const returned = hasZoom ? 1.42 : 1 + 1.5 * callShare;
  const settled = hasZoom ? 3.75 : 3;
  return {
    ...OPENING_CUES,
    startTimer: [0.58, 0.83],
    call: [0.83, returned],
    stopTimer: [returned, returned + 0.33],
    overrun: [returned + 0.08, hasZoom ? 1.92 : settled],
    zoom: [hasZoom ? 2.17 : settled, settled],
    result: [settled - 0.25, settled + 0.08],
    verdict: [settled - 0.08, settled + 0.25],
  } as const;
}

/** Before the zoom, the CPU's bars are wide enough for their names, and the GPU's work runs off the frame. */
function layOutCloseUp(call: DrawnCall, lanes: Lanes, zoom: Zoom, gpuBars: Bar[], kit: LayoutKit) {
  const closeUpAxis = { origin: zoom.origin, scale: zoom.closeUpScale };
  const lastVisibleMs = (zoom.right - zoom.origin) / zoom.closeUpScale;
  const nearReturnMs = call.returned * 0.9;
  // The kernel that runs from before the call's return to beyond the frame is labelled as still running.
  const overrunningBar = gpuBars.find(
    ({ box }) => box.left < timeToX(zoom, nearReturnMs) && box.right > timeToX(zoom, lastVisibleMs),
  );
  const labelRoom = overrunningBar && {
    ...overrunningBar.box,
    left: timeToX(closeUpAxis, nearReturnMs),
    right: zoom.right,
  };
  return {
    cpuBars: layOutCpuBars(call, lanes, closeUpAxis, kit),
    stillRunning:
      labelRoom && kit.typesetter.firstFitting([kit.words.labels.running], STYLE.label, labelRoom, 'end'),
  };
}

function buildCaptions({ wording, say }: RunStory): Captions {
  const isWrong = wording.timer === 'tooLow';
  return {
    tone: isWrong ? 'wrong' : 'caution',
    title: say((texts) => texts.timer[isWrong ? 'title' : 'cautionTitle']),
    ...formatVerdictTexts(say, (texts) => texts.timer[wording.timer]),
  };
}

export function layOutTimerAct(story: RunStory, kit: LayoutKit, previous: Handover) {
  const { call, formatTime } = story;
  const { layout, typesetter, words } = kit;
  const { code, picture, verdict } = layout.shortCode;

  const laneRoom = { ...picture, top: picture.top + READING_HEIGHT, bottom: picture.bottom - AXIS_HEIGHT };
  const lanes = layOutLanes(laneRoom, call.streams.length, LANE_GAP_SHARE, kit);
  const [cpuLane, gpuLane] = lanes;
  const axis = fitTimeAxis(cpuLane, call.end);
  const zoom = planZoom(axis, cpuLane.track.right, call.returned, words.notation, story.unit);
  const hasZoom = zoom.closeUpScale > zoom.scale;
  const cpuBars = layOutCpuBars(call, lanes, axis, kit);
  const gpuBars = layOutGpuBars(call, lanes, axis, story.gpuLabels, kit);

  const captions = buildCaptions(story);
  const listing = layOutListing(
    buildTimerSnippet(story, kit),
    code,
    fitCodeSize(WIDEST_LINE, code, kit),
    kit,
  );
  const aboveLanes = { ...cpuLane.track, left: axis.origin - 4, top: picture.top, bottom: laneRoom.top - 32 };
  const belowLanes = { ...cpuLane.track, top: laneRoom.bottom + 24, bottom: picture.bottom };
  const afterCall = inset(getSpanBox(cpuLane, axis, call.returned, call.end), 22, 0);
  const tickStyle = { ...STYLE.plainLabel, size: 30 / layout.typeScale };
  return {
    name: 'The wrong measurement',
    seconds: 6.5,
    cues: planCues(hasZoom, call.returned / (call.end || 1)),
    captions,
    verdictBox: verdict,
    scene: {
      from: previous.lanes,
      lanes,
      listing,
      zoom,
      // These are the bars as they stand once the view has zoomed out.
      bars: [...cpuBars, ...gpuBars],
      returnedMs: call.returned,
      endMs: call.end,
      // Magnified bars are cut here, beyond the frame's right edge.
      offScreenX: layout.width + 20,
      // The view copies this label for every tick, with the tick's own text and place.
      axis: { y: laneRoom.bottom + 10, label: typesetter.line('0', tickStyle, belowLanes, 'middle') },
      reading: typesetter.line(`t1 − t0 = ${formatTime(call.returned)}`, READING_STYLE, aboveLanes),
      bracketY: laneRoom.top - 22,
      closeUp: hasZoom ? layOutCloseUp(call, lanes, zoom, gpuBars, kit) : undefined,
      // After the zoom the call is too thin to carry its name, so this label points at it.
      pointer: hasZoom ? typesetter.firstFitting([words.labels.timerSaw], STYLE.label, afterCall) : undefined,
      idle: gpuBars.length === 0 ? fitCenteredLabel(gpuLane.track, [words.labels.idle], kit) : undefined,
    },
    leaves: { lanes, listing },
  };
}
