// Lays out the explainer's first act: the timed line launches its work, which waits in the queue for the GPU.
import { lerp } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { layOutCallTimeline } from '../../../parts/timeline/call-timeline';
import type { DrawnCall } from '../../../parts/timeline/drawn-call';
import type { LaunchLink } from '../../../parts/timeline/launch-link';
import { layOutQueuedWork, type QueuedWork } from '../../../parts/timeline/queue';
import { fitTimeAxis, timeToX } from '../../../parts/timeline/time-axis';
import { getLabelBox } from '../../../parts/typography/typesetter';
import { buildCallPlayback, type RunStory } from '../../../story/run';
import { buildCallStatement } from '../../../story/snippets';
import { formatVerdictTexts } from '../../../words/placeholders';
import { type Handover, OPENING_CUES } from '../../act';
import { layOutCallNotes } from '../../scenes/call';
import { getStagedCall, layOutStage, leaveStage, type Stage } from '../../scenes/stage';
import { layOutDiagram } from './diagram';

const CUES = { ...OPENING_CUES, enter: [0.25, 0.58], play: [0.58, 2.42], verdict: [1.25, 1.58] } as const;

const CODE_SIZE = 60;
/** A call that does not wait stops at this share of the lane, so that its last picture has work in the queue. */
const QUEUED_STOP = 0.68;
/** The threads from the line of code reach launches that are at least this many pixels apart. */
const MIN_THREAD_SPACING = 40;

function layOutPlayedCall(call: DrawnCall, gpuLabels: string[], stage: Stage, kit: LayoutKit) {
  const axis = fitTimeAxis(stage.lanes[0], call.end);
  const timeline = layOutCallTimeline(call, stage.lanes, axis, gpuLabels, kit);
  // The queue itself stands where the links and their note would.
  const notes = timeline.notes.filter(({ color }) => color !== 'accent');
  return {
    timeline: { ...timeline, links: [], notes },
    queued: layOutQueuedWork(call.streams[0], axis, stage.queue),
  };
}

/** The threads run from the timed line down to its launches on the CPU's lane. */
function layOutThreads(queued: QueuedWork[], { listing, lanes }: Stage): LaunchLink[] {
  const [line] = listing.lines;
  if (!line) return [];
  const { left, right } = getLabelBox(line.code);
  const threads: LaunchLink[] = [];
  for (const { launchX } of queued) {
    if (launchX < (threads.at(-1)?.toX ?? -Infinity) + MIN_THREAD_SPACING) continue;
    threads.push({
      fromX: lerp(left, right, 0.5),
      fromY: line.row.bottom,
      toX: launchX,
      toY: lanes[0].track.top + 8,
    });
  }
  return threads;
}

export function layOutStagedCall(story: RunStory, kit: LayoutKit, previous: Handover) {
  const { wording, say } = story;
  const statement = { ...buildCallStatement(story.code, kit), cue: 'play' };
  const stage = layOutStage(story, [statement], CODE_SIZE, kit, previous);
  const call = getStagedCall(story);
  // The diagram stands in for the plainest kind of call, and for one whose clocks disagree.
  const showsDiagram =
    wording.call === 'inconsistent' || (wording.call === 'asynchronous' && call.streams.length === 1);
  const playback = buildCallPlayback({ ...story, call }, kit.words);
  const { timeline, queued } = showsDiagram
    ? layOutDiagram(stage, kit)
    : layOutPlayedCall(playback.call, story.gpuLabels, stage, kit);

  const returnsEarly = ['asynchronous', 'queue', 'copy'].includes(wording.call);
  const stop = showsDiagram
    ? QUEUED_STOP
    : returnsEarly
      ? Math.max(QUEUED_STOP, call.returned / call.end)
      : 1;
  return {
    name: 'The call',
    seconds: 5,
    cues: CUES,
    captions: {
      tone: returnsEarly ? 'info' : 'caution',
      title: say((texts) => texts.call.title),
      ...formatVerdictTexts(say, (texts) => texts.call[wording.call]),
    } as const,
    verdictBox: stage.verdictBox,
    scene: {
      stage,
      timeline,
      queued,
      threads: layOutThreads(queued, stage),
      stopX: timeToX(fitTimeAxis(stage.lanes[0], 1), stop),
      playsToEnd: stop >= 1,
      notes: layOutCallNotes(showsDiagram ? { note: kit.words.labels.diagram } : playback, stage.foot, kit),
    },
    leaves: leaveStage(stage),
  };
}
