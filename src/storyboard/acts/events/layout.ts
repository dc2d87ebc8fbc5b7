// Lays out the act "events": the two CUDA events ride the queue around the call's work, and the GPU stamps each.
import type { Captions } from '../../../parts/captions';
import { fitCodeSize } from '../../../parts/code/listing';
import { type Box, boxWidth, lerp, progressBetween } from '../../../parts/geometry';
import { getLanesBox, type Lanes } from '../../../parts/lanes';
import type { LayoutKit } from '../../../parts/layout-kit';
import {
  type Bar,
  fitCenteredLabel,
  layOutCpuBar,
  layOutCpuBars,
  layOutGpuBars,
} from '../../../parts/timeline/bars';
import type { DrawnCall } from '../../../parts/timeline/drawn-call';
import { fitQueueLabel, layOutQueuedWork, type QueuedWork } from '../../../parts/timeline/queue';
import { getSpanBox, type TimeAxis, timeToX } from '../../../parts/timeline/time-axis';
import { STYLE } from '../../../parts/typography/faces';
import { getLabelBox, type Label } from '../../../parts/typography/typesetter';
import type { RunStory } from '../../../story/run';
import { areEventsEnough, hasDoubtfulEvents, hasMisleadingEvents } from '../../../story/run-wording';
import { buildEventsSnippet, WIDEST_LINE } from '../../../story/snippets';
import { fillValue, formatVerdictTexts } from '../../../words/placeholders';
import { addLeadIfReadable, type Handover, OPENING_CUES } from '../../act';
import { getStagedCall, layOutStage, leaveStage, type Stage } from '../../scenes/stage';

/** A CUDA event. It waits in the queue, and becomes a line across the GPU's lanes when the GPU stamps it. */
export interface EventMarker {
  name: string;
  queued: QueuedWork;
  line: Box;
  stamp: Label;
}

const SECONDS = 7.5;
const EVENT_WIDTH = 104;
const LINE_WIDTH = 8;
const MIN_WAIT_WIDTH = 8;
/** A call that takes less of the lane than this has returned before the GPU's progress can be seen. */
const QUICK_CALL_SHARE = 0.03;

/**
 * The GPU takes each thing as soon as it is queued, and is at work before `synchronize()` runs. Otherwise that line
 * would seem to start the work. The call takes `callShare` of the lane, and plays for longer the larger that is.
 */
function planCues(callShare: number) {
  const returned = 2.33 + 2 * callShare;
  const recorded = returned + 0.58;
  return {
    ...OPENING_CUES,
    createStart: [0.58, 0.67],
    createEnd: [0.75, 0.83],
    recordStart: [0.92, 1.33],
    lead: [1.5, 1.83],
    stampStart: [1.58, 1.92],
    call: [1.92, returned],
    join: [returned, returned + 0.08],
    recordEnd: [returned + 0.08, recorded],
    work: [returned, 5.25],
    wait: [Math.min(5, recorded + 0.42), 5.25],
    stampEnd: [5.25, 5.58],
    read: [5.58, 5.67],
    verdict: [5.5, 5.92],
  } as const;
}

function layOutMarkers(story: RunStory, { lanes, axis, queue, foot }: Stage, { typesetter }: LayoutKit) {
  const { top, bottom } = getLanesBox([lanes[1], lanes.at(-1) ?? lanes[1]]);
  function buildMarker(name: string, left: number, launchX: number, x: number, stamp: Label): EventMarker {
    const box = { ...queue.row, left, right: left + EVENT_WIDTH };
    const line = { left: x - LINE_WIDTH / 2, right: x + LINE_WIDTH / 2, top: top - 6, bottom: bottom + 10 };
    return { name, queued: { box, launchX, label: fitQueueLabel(box, [name], typesetter) }, line, stamp };
  }

  // Where the events did not time the whole call, no stamp that they gave stands for the picture's end.
  const hasStamps = !['missedWork', 'inconsistent'].includes(story.wording.events);
  const [startText, endText] = hasStamps
    ? ['start: 0', `end: ${story.formatTime(story.eventMs)}`]
    : ['start', 'end'];
  const row = { ...foot, top: foot.top + 4 };
  const endX = timeToX(axis, story.totalMs) + 4;
  const startStamp = typesetter.line(startText, STYLE.label, { ...row, left: axis.origin - 8 });
  const afterStart = { ...row, left: getLabelBox(startStamp).right + 30 };
  const endStamp =
    typesetter.firstFitting([endText], STYLE.label, { ...afterStart, right: endX + 4 }, 'end') ??
    typesetter.line(endText, STYLE.label, afterStart);
  const endLeft = Math.max(queue.row.left + EVENT_WIDTH, Math.min(queue.row.right, endX) - EVENT_WIDTH);
  const recordedX = Math.min(timeToX(axis, story.call.returned), endLeft);
  return {
    start: buildMarker('start', queue.row.left, axis.origin, axis.origin - 4, startStamp),
    end: buildMarker('end', endLeft, recordedX, endX, endStamp),
  };
}

/** The CPU waits in `synchronize()` from the call's return until the GPU is done. A very short wait gets no bar. */
function layOutWaitBars({ call, wallMs }: RunStory, lanes: Lanes, axis: TimeAxis, kit: LayoutKit): Bar[] {
  const { waitsIn, waits } = kit.words.labels;
  const names = [fillValue(waitsIn, 'synchronize()'), waits];
  const bar = layOutCpuBar({ doing: 'wait', from: call.returned, to: wallMs }, lanes[0], axis, names, kit);
  return boxWidth(bar.box) > MIN_WAIT_WIDTH ? [{ ...bar, measures: 'synchronize' }] : [];
}

/** After `wait_stream()`, the timed stream stands still until the side stream is done. */
function layOutJoinBar(call: DrawnCall, wallMs: number, { lanes, axis }: Stage, kit: LayoutKit): Bar {
  const box = getSpanBox(lanes[1], axis, call.streams[0].at(-1)?.to ?? 0, wallMs);
  const label = fitCenteredLabel(box, [kit.words.labels.waitsForStream], kit);
  return { box, look: 'outline', color: 'event', measures: 'join', label };
}

/** The events take room in the queue but no time, so the work there is squeezed into the `gap` between them. */
function layOutWorkBetween(
  gap: [number, number],
  call: DrawnCall,
  story: RunStory,
  stage: Stage,
  kit: LayoutKit,
): QueuedWork[] {
  const { axis, queue } = stage;
  const squeeze = (x: number) => lerp(...gap, progressBetween(x, axis.origin, timeToX(axis, story.totalMs)));
  return layOutQueuedWork(call.streams[0], axis, queue).map(({ box, launchX }) => {
    const squeezed = { ...box, left: squeeze(box.left), right: squeeze(box.right) };
    return {
      box: squeezed,
      launchX: squeeze(launchX),
      label: fitQueueLabel(squeezed, [story.code], kit.typesetter),
    };
  });
}

function buildCaptions({ wording, say }: RunStory): Captions {
  const titleKey = hasMisleadingEvents(wording)
    ? 'cautionTitle'
    : hasDoubtfulEvents(wording)
      ? 'doubtTitle'
      : 'title';
  const captions: Captions = {
    tone: titleKey === 'title' ? 'right' : 'caution',
    title: say((texts) => texts.events[titleKey]),
    ...formatVerdictTexts(say, (texts) => texts.events[wording.events]),
  };
  if (!areEventsEnough(wording)) return captions;
  return addLeadIfReadable(
    captions,
    formatVerdictTexts(say, (texts) => texts.events.lead),
    SECONDS,
  );
}

export function layOutEventsAct(story: RunStory, kit: LayoutKit, previous: Handover) {
  const fontSize = fitCodeSize(WIDEST_LINE, kit.layout.withCode.code, kit);
  const stage = layOutStage(story, buildEventsSnippet(story, kit), fontSize, kit, previous);
  const { lanes, axis } = stage;
  const call = getStagedCall(story);
  const callShare = call.returned / (call.end || 1);
  const gpuBars = layOutGpuBars(call, lanes, axis, story.codeLabels, kit);
  const markers = layOutMarkers(story, stage, kit);
  const gap: [number, number] = [markers.start.queued.box.right, markers.end.queued.box.left];
  const queued = layOutWorkBetween(gap, call, story, stage, kit);
  const between = { ...stage.queue.row, left: gap[0], right: gap[1] };
  return {
    name: 'The right measurement',
    seconds: SECONDS,
    cues: planCues(callShare),
    captions: buildCaptions(story),
    verdictBox: stage.verdictBox,
    scene: {
      stage,
      cpuBars: [...layOutWaitBars(story, lanes, axis, kit), ...layOutCpuBars(call, lanes, axis, kit)],
      gpuBars: [
        ...(call.streams.length > 1 ? [layOutJoinBar(call, story.wallMs, stage, kit)] : []),
        ...gpuBars,
      ],
      markers,
      gap,
      queued,
      // A pale copy of the work stays in the queue, so that the act's last picture still shows the order.
      trace:
        queued.length > 0
          ? { box: between, label: fitQueueLabel(between, [story.code], kit.typesetter) }
          : undefined,
      isQuick: callShare < QUICK_CALL_SHARE,
      // The playhead is at these places when the call returns, when the GPU is done, and at the end.
      returnedX: timeToX(axis, call.returned),
      doneX: timeToX(axis, story.totalMs),
      endX: timeToX(axis, call.end),
      idle: gpuBars.length === 0 ? fitCenteredLabel(lanes[1].track, [kit.words.labels.idle], kit) : undefined,
    },
    leaves: leaveStage(stage),
  };
}
