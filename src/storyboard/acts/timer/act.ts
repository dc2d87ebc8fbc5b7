import { fitCodeSize, layOutListing } from '../../../parts/code/listing';
import { type Box, inset } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { layOutLanes } from '../../../parts/lanes';
import {
  fitTimeAxis,
  getSpanBox,
  layOutCpuBars,
  layOutGpuBars,
  fitCenteredLabel,
  timeToX,
} from '../../../parts/timeline/bars';
import { STYLE } from '../../../parts/typography/faces';
import { formatVerdictTexts } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES } from '../../act';
import { NEEDS_RUN, type RunStory } from '../../../story/run';
import { buildTimerSnippet, WIDEST_LINE } from '../../../story/snippets';
import { TimerView } from './view';
import { planZoom } from './zoom';

/** `callShare` is how much of the lane the call takes before any zoom. */
function cuesFor(zooms: boolean, callShare: number) {
  const returned = zooms ? 1.42 : 1 + 1.5 * callShare;
  const settled = zooms ? 3.75 : 3;
  return {
    ...OPENING_CUES,
    startTimer: [0.58, 0.83],
    call: [0.83, returned],
    stopTimer: [returned, returned + 0.33],
    overrun: [returned + 0.08, zooms ? 1.92 : settled],
    zoom: [zooms ? 2.17 : settled, settled],
    result: [settled - 0.25, settled + 0.08],
    verdict: [settled - 0.08, settled + 0.25],
  } as const;
}

const READING = { role: 'label', face: 'strong', size: 54 } as const;
const READING_HEIGHT = 104;
const AXIS_HEIGHT = 62;
const GAP_SHARE = 0.18;

/** A timer with no sync stops when the call returns, and the view pulls back to show what it missed. */
export function layOutTimerAct(subject: RunStory, kit: LayoutKit, previous: Handover) {
  const { wording: story, say, call, show } = subject;
  const { layout, typesetter, words } = kit;
  const { code, picture, verdict } = layout.shortCode;

  const room: Box = { ...picture, top: picture.top + READING_HEIGHT, bottom: picture.bottom - AXIS_HEIGHT };
  const lanes = layOutLanes(room, call.streams.length, GAP_SHARE, kit);
  const [cpu, gpu] = lanes;
  const axis = fitTimeAxis(cpu, call.end);
  const zoom = planZoom(axis, cpu.track.right, call.returned, words.notation, subject.unit);
  const zooms = zoom.closeUp > zoom.scale;

  const calling = layOutCpuBars(call, lanes, axis, kit);
  const working = layOutGpuBars(call, lanes, axis, subject.gpuNames, kit);
  const afterCall = inset(getSpanBox(cpu, axis, call.returned, call.end), 22, 0);
  const closeAxis = { ...axis, scale: zoom.closeUp };
  const edgeX = timeToX(axis, (cpu.track.right - axis.origin) / zoom.closeUp);
  const overrunning = working.find(
    ({ box }) => box.right > edgeX && box.left < timeToX(axis, call.returned * 0.9),
  );
  const running = overrunning && {
    ...overrunning.box,
    left: timeToX(closeAxis, call.returned * 0.9),
    right: cpu.track.right,
  };

  const tone = story.timer === 'tooLow' ? 'wrong' : 'caution';
  const captions = {
    tone,
    title: say((it) => it.timer[tone === 'wrong' ? 'title' : 'cautionTitle']),
    ...formatVerdictTexts(say, (it) => it.timer[story.timer]),
  } as const;
  const listing = layOutListing(
    buildTimerSnippet(subject, kit),
    code,
    fitCodeSize(WIDEST_LINE, code, kit),
    kit,
  );
  const above = { ...cpu.track, left: axis.origin - 4, top: picture.top, bottom: room.top - 32 };
  const below = { ...cpu.track, top: room.bottom + 24, bottom: picture.bottom };
  return {
    name: 'The wrong measurement',
    seconds: 6.5,
    cues: cuesFor(zooms, call.returned / (call.end || 1)),
    captions,
    verdictBox: verdict,
    scene: {
      from: previous.lanes,
      lanes,
      listing,
      zoom,
      // The bars as they stand once the view has zoomed out.
      bars: [...calling, ...working],
      returnedMs: call.returned,
      endMs: call.end,
      // Magnified bars are cut here, beyond the frame's right edge.
      offScreen: layout.width + 20,
      axis: {
        y: room.bottom + 10,
        label: typesetter.line('0', { ...STYLE.plainLabel, size: 30 / layout.typeScale }, below, 'middle'),
      },
      reading: typesetter.line(`t1 − t0 = ${show(call.returned)}`, READING, above),
      bracketY: room.top - 22,
      // The CPU's bars with their names, and the label on work that runs off the frame.
      closeUp: zooms
        ? {
            cpu: layOutCpuBars(call, lanes, closeAxis, kit),
            running: running && typesetter.firstFitting([words.labels.running], STYLE.label, running, 'end'),
          }
        : undefined,
      // Points at a call too short to carry its name.
      pointer: zooms ? typesetter.firstFitting([words.labels.timerSaw], STYLE.label, afterCall) : undefined,
      idle: working.length === 0 ? fitCenteredLabel(gpu.track, [words.labels.idle], kit) : undefined,
    },
    leaves: { lanes, listing },
  };
}

export const timer = defineAct({
  needs: NEEDS_RUN,
  select: ({ run }) => run,
  layOut: layOutTimerAct,
  View: TimerView,
});
