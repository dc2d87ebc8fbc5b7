// Lays out the act "timer": the timing code, a stopwatch for each lane, and the lanes both close up and zoomed out.
import type { Captions } from '../../../parts/captions';
import type { LayoutKit } from '../../../parts/layout-kit';
import { layOutStopwatch } from '../../../parts/stopwatch';
import { fitCenteredLabel, layOutCpuBars, layOutGpuBars } from '../../../parts/timeline/bars';
import { layOutQueuedWork } from '../../../parts/timeline/queue';
import { STYLE } from '../../../parts/typography/faces';
import type { RunStory } from '../../../story/run';
import { buildTimerSnippet } from '../../../story/snippets';
import { fillValue, formatVerdictTexts } from '../../../words/placeholders';
import { addLeadIfReadable, type Handover, OPENING_CUES } from '../../act';
import { getStagedCall, layOutStage, leaveStage } from '../../scenes/stage';
import { planZoom } from './zoom';

const SECONDS = 6;
const CODE_SIZE = 44;

/** Where there is no zoom, the call takes `callShare` of the lane, and it plays for longer the larger that is. */
function planCues(hasZoom: boolean, callShare: number) {
  const returned = hasZoom ? 1.58 : 1.08 + 2.5 * callShare;
  const zoomed = hasZoom ? 3.42 : returned;
  return {
    ...OPENING_CUES,
    startTimer: [0.58, 0.83],
    call: [0.83, returned],
    stopTimer: [returned, returned + 0.25],
    lead: [returned + 0.08, returned + 0.42],
    zoom: [hasZoom ? 1.92 : zoomed, zoomed],
    overrun: [zoomed, 4.17],
    verdict: [4.08, 4.5],
  } as const;
}

function buildCaptions({ wording, say }: RunStory, hasZoom: boolean): Captions {
  const isWrong = wording.timer === 'tooLow';
  const captions: Captions = {
    tone: isWrong ? 'wrong' : 'caution',
    title: say((texts) => texts.timer[isWrong ? 'title' : 'cautionTitle']),
    ...formatVerdictTexts(say, (texts) => texts.timer[wording.timer]),
  };
  if (!isWrong || !hasZoom) return captions;
  return addLeadIfReadable(captions, { headline: say((texts) => texts.timer.lead) }, SECONDS);
}

export function layOutTimerAct(story: RunStory, kit: LayoutKit, previous: Handover) {
  const { formatTime } = story;
  const { layout, typesetter } = kit;
  const { labels, notation } = kit.words;
  const stage = layOutStage(story, buildTimerSnippet(story, kit), CODE_SIZE, kit, previous);
  const { lanes, axis, queue, foot } = stage;
  const call = getStagedCall(story);
  const zoom = planZoom(axis, lanes[0].track.right, call.returned, notation, story.unit);
  const hasZoom = zoom.closeUpScale > zoom.scale;
  const gpuBars = layOutGpuBars(call, lanes, axis, [], kit);
  const busyLane = lanes.at(-1) ?? lanes[1];
  const isTimerWrong = story.wording.timer === 'tooLow';
  const doneTime = formatTime(story.totalMs);
  const tickStyle = { ...STYLE.plainLabel, size: 30 / layout.typeScale };
  return {
    name: 'The wrong measurement',
    seconds: SECONDS,
    cues: planCues(hasZoom, call.returned / (call.end || 1)),
    captions: buildCaptions(story, hasZoom),
    verdictBox: stage.verdictBox,
    scene: {
      stage,
      zoom,
      // The bars and the queue are laid out as they stand once the view has zoomed out.
      cpuBars: layOutCpuBars(call, lanes, axis, kit),
      gpuBars,
      queued: layOutQueuedWork(call.streams[0], axis, queue),
      // Before the zoom, the CPU's bars are wide enough for their names.
      closeUpBars: hasZoom
        ? layOutCpuBars(call, lanes, { ...axis, scale: zoom.closeUpScale }, kit)
        : undefined,
      queueLabel: typesetter.firstFitting([labels.stillQueued], STYLE.smallLabel, queue.row, 'middle'),
      returnedMs: call.returned,
      doneMs: story.totalMs,
      endMs: call.end,
      cpuWatch: layOutStopwatch(fillValue(labels.stoppedAt, formatTime(story.submitMs)), lanes[0].track, kit),
      cpuReading: formatTime(story.submitMs),
      isTimerWrong,
      gpuWatch:
        gpuBars.length > 0
          ? layOutStopwatch(isTimerWrong ? fillValue(labels.doneAt, doneTime) : doneTime, busyLane.track, kit)
          : undefined,
      idle: gpuBars.length === 0 ? fitCenteredLabel(busyLane.track, [labels.idle], kit) : undefined,
      // A running stopwatch formats its own reading.
      format: { unit: story.unit, notation },
      // The view copies this label for every tick, with the tick's own text and place.
      tickLabel: typesetter.line('0', tickStyle, { ...foot, top: foot.top + 14 }, 'middle'),
    },
    leaves: leaveStage(stage),
  };
}
