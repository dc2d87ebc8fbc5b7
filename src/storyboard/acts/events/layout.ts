// Lays out the act "events": the timing code, the lanes of the CPU and the GPU, and the two events' markers.
import { Captions } from '../../../parts/captions';
import { fitCodeSize, layOutListing } from '../../../parts/code/listing';
import { boxWidth } from '../../../parts/geometry';
import { getLanesBox, Lanes, layOutLanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import {
  type Bar,
  fitCenteredLabel,
  layOutCpuBar,
  layOutCpuBars,
  layOutGpuBars,
} from '../../../parts/timeline/bars';
import { fitTimeAxis, getSpanBox, type TimeAxis, timeToX } from '../../../parts/timeline/time-axis';
import type { LaunchLink } from '../../../parts/timeline/launch-link';
import { STYLE } from '../../../parts/typography/faces';
import { getLabelBox, type Label } from '../../../parts/typography/typesetter';
import type { RunStory } from '../../../story/run';
import { hasDoubtfulEvents, hasMisleadingEvents } from '../../../story/run-wording';
import { buildEventsSnippet, buildSetUpSnippet, WIDEST_LINE } from '../../../story/snippets';
import { fillValue, formatVerdictTexts } from '../../../words/placeholders';
import { type Handover, OPENING_CUES } from '../../act';

/** The CPU records a CUDA event, the event waits in the queue, and the GPU stamps it with the time. */
export interface EventMarker {
  /** The curve from where the CPU records the event to where the GPU stamps it. */
  link: LaunchLink;
  /** The lower end of the event's line across the GPU's lanes. */
  bottom: number;
  name: Label;
}

/** The row under the lanes holds the events' names, "start" and "end". */
const NAMES_HEIGHT = 56;
const LANE_GAP_SHARE = 0.25;
const MIN_WAIT_WIDTH = 8;
const MIN_ARROW_WIDTH = 60;

/** The call takes `callShare` of the lane before it returns, and it plays for longer the larger that is. */
function planCues(callShare: number) {
  const returned = 2.58 + callShare;
  return {
    ...OPENING_CUES,
    createStart: [0.5, 0.58],
    createEnd: [0.67, 0.75],
    drain: [0.83, 0.92],
    fold: [1.67, 2.08],
    recordStart: [2.08, 2.33],
    call: [2.33, returned],
    join: [returned, returned + 0.17],
    recordEnd: [returned + 0.08, returned + 0.5],
    wait: [returned + 0.5, 4.25],
    read: [4.25, 4.58],
    verdict: [4.25, 4.58],
  } as const;
}

/**
 * The code first shows how the events are created, and then folds those lines away to make room for the
 * lanes.
 */
function layOutListings(story: RunStory, kit: LayoutKit) {
  const { code, picture } = kit.layout.longCode;
  const size = fitCodeSize(WIDEST_LINE, code, kit);
  const timedLines = buildEventsSnippet(story, kit);
  const allLines = [...buildSetUpSnippet(kit.words), ...timedLines];
  const unfoldedRoom = { ...code, bottom: Math.min(picture.bottom, code.top + allLines.length * size * 2.1) };
  return {
    folded: layOutListing(timedLines, code, size, kit),
    withSetUp: layOutListing(allLines, unfoldedRoom, size, kit),
  };
}

/** The GPU stamps the two events at `startX` and `endX`. The CPU records the second at `returnedX`. */
function layOutMarkers(
  lanes: Lanes,
  startX: number,
  returnedX: number,
  endX: number,
  { typesetter }: LayoutKit,
) {
  const { bottom, left, right } = getLanesBox(lanes);
  const row = { left, right, top: bottom + 10, bottom: bottom + NAMES_HEIGHT };
  const buildMarker = (fromX: number, toX: number, name: Label): EventMarker => ({
    link: { fromX, fromY: lanes[0].track.bottom - 8, toX, toY: lanes[1].track.top },
    bottom: row.bottom - 4,
    name,
  });

  const startName = typesetter.line('start', STYLE.label, { ...row, left: startX + 14 });
  const afterStartName = getLabelBox(startName).right + 16;
  // The name "end" stands to the left of its line if it fits there, and else to the right.
  const betweenMarkers = { ...row, left: afterStartName + 20, right: endX - 14 };
  const endName =
    typesetter.firstFitting(['end'], STYLE.label, betweenMarkers, 'end') ??
    typesetter.line('end', STYLE.label, { ...row, left: Math.max(afterStartName, endX + 14) });

  const end = buildMarker(Math.min(returnedX, endX), endX, endName);
  const arrow = { left: afterStartName, right: getLabelBox(endName).left - 16, y: startName.y + 2 };
  return {
    start: buildMarker(startX, startX, startName),
    // An end marker close to the start is cut short, or it would cross the word "start".
    end: endX < afterStartName ? { ...end, bottom } : end,
    arrow: arrow.right - arrow.left > MIN_ARROW_WIDTH ? arrow : undefined,
  };
}

/**
 * The CPU waits in `synchronize()` from the call's return until the GPU is done. A very short wait gets no
 * bar.
 */
function layOutWaitBars({ call, wallMs }: RunStory, lanes: Lanes, axis: TimeAxis, kit: LayoutKit): Bar[] {
  const { waitsIn, waits } = kit.words.labels;
  const names = [fillValue(waitsIn, 'synchronize()'), waits];
  const bar = layOutCpuBar({ doing: 'wait', from: call.returned, to: wallMs }, lanes[0], axis, names, kit);
  return boxWidth(bar.box) > MIN_WAIT_WIDTH ? [{ ...bar, measures: 'synchronize' }] : [];
}

/** After `wait_stream()`, the timed stream stands still until the side stream is done. */
function layOutJoinBar({ call, wallMs }: RunStory, lanes: Lanes, axis: TimeAxis, kit: LayoutKit): Bar {
  const box = getSpanBox(lanes[1], axis, call.streams[0].at(-1)?.to ?? 0, wallMs);
  const label = fitCenteredLabel(box, [kit.words.labels.waitsForStream], kit);
  return { box, look: 'outline', color: 'event', measures: 'join', label };
}

function buildCaptions({ wording, say }: RunStory): Captions {
  const titleKey = hasMisleadingEvents(wording)
    ? 'cautionTitle'
    : hasDoubtfulEvents(wording)
      ? 'doubtTitle'
      : 'title';
  return {
    tone: titleKey === 'title' ? 'right' : 'caution',
    title: say((texts) => texts.events[titleKey]),
    ...formatVerdictTexts(say, (texts) => texts.events[wording.events]),
  };
}

export function layOutEventsAct(story: RunStory, kit: LayoutKit, previous: Handover) {
  const { call } = story;
  const { picture, verdict } = kit.layout.longCode;
  const { idle } = kit.words.labels;
  const listings = layOutListings(story, kit);

  const laneRoom = { ...picture, bottom: picture.bottom - NAMES_HEIGHT };
  const lanes = layOutLanes(laneRoom, call.streams.length, LANE_GAP_SHARE, kit);
  const axis = fitTimeAxis(lanes[0], call.end);
  const returnedX = timeToX(axis, call.returned);
  const waitBars = layOutWaitBars(story, lanes, axis, kit);
  const gpuBars = layOutGpuBars(call, lanes, axis, story.codeLabels, kit);
  const joinsSideStream = story.wording.events === 'missedWork' && call.streams.length > 1;

  return {
    name: 'The right measurement',
    seconds: 6.5,
    cues: planCues(call.returned / (call.end || 1)),
    captions: buildCaptions(story),
    verdictBox: verdict,
    scene: {
      listings: { from: previous.listing, ...listings },
      lanes,
      bars: [
        ...waitBars,
        ...layOutCpuBars(call, lanes, axis, kit),
        ...(joinsSideStream ? [layOutJoinBar(story, lanes, axis, kit)] : []),
        ...gpuBars,
      ],
      // The playhead is at these places at the start, when the call returns, and at the end.
      startX: axis.origin,
      returnedX,
      endX: timeToX(axis, call.end),
      markers: layOutMarkers(lanes, axis.origin - 4, returnedX, timeToX(axis, story.totalMs) + 4, kit),
      idle: gpuBars.length === 0 ? fitCenteredLabel(lanes[1].track, [idle], kit) : undefined,
    },
    leaves: { lanes, listing: listings.folded },
  };
}
