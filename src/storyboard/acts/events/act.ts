import { fitCodeSize, layOutListing } from '../../../parts/code/listing';
import { boxWidth } from '../../../parts/geometry';
import type { LayoutKit } from '../../../parts/layout-kit';
import { getLanesBox, type Lanes, layOutLanes } from '../../../parts/lanes';
import {
  fitTimeAxis,
  type Bar,
  getSpanBox,
  layOutCpuBar,
  layOutCpuBars,
  layOutGpuBars,
  fitCenteredLabel,
  type TimeAxis,
  timeToX,
} from '../../../parts/timeline/bars';
import type { LaunchLink } from '../../../parts/timeline/launch-link';
import { STYLE } from '../../../parts/typography/faces';
import { getLabelBox, type Label } from '../../../parts/typography/typesetter';
import { formatVerdictTexts, fillValue } from '../../../words/placeholders';
import { defineAct, type Handover, OPENING_CUES } from '../../act';
import { NEEDS_RUN, type RunStory } from '../../../story/run';
import { hasDoubtfulEvents, hasMisleadingEvents } from '../../../story/run-wording';
import { buildEventsSnippet, buildSetUpSnippet, WIDEST_LINE } from '../../../story/snippets';
import { EventsView } from './view';

/** `callShare` is the part of the lane that the call takes. It gets the same part of the screen time. */
function cuesFor(callShare: number) {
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

/** An event: recorded on the CPU, queued along its thread, and stamped when the GPU reaches it. */
export interface EventMarker {
  thread: LaunchLink;
  /** The lower end of its line across the GPU's lanes. */
  bottom: number;
  name: Label;
}

const NAMES_HEIGHT = 56;
const GAP_SHARE = 0.25;
const LEAST_WAIT = 8;

function markersOf(
  lanes: Lanes,
  returnedX: number,
  [startX, stampX]: [number, number],
  { typesetter }: LayoutKit,
) {
  const { bottom, left, right } = getLanesBox(lanes);
  const row = { left, right, top: bottom + 10, bottom: bottom + NAMES_HEIGHT };
  const marker = (fromX: number, toX: number, name: Label): EventMarker => ({
    thread: { fromX, fromY: lanes[0].track.bottom - 8, toX, toY: lanes[1].track.top },
    bottom: row.bottom - 4,
    name,
  });
  const startName = typesetter.line('start', STYLE.label, { ...row, left: startX + 14 });
  const afterStart = getLabelBox(startName).right + 16;
  const endName =
    typesetter.firstFitting(
      ['end'],
      STYLE.label,
      { ...row, left: afterStart + 20, right: stampX - 14 },
      'end',
    ) ?? typesetter.line('end', STYLE.label, { ...row, left: Math.max(afterStart, stampX + 14) });
  const arrow = { left: afterStart, right: getLabelBox(endName).left - 16, y: startName.y + 2 };
  const end = marker(Math.min(returnedX, stampX), stampX, endName);
  return {
    start: marker(startX, startX, startName),
    // An end marker close to the start is cut short, or it would cross the word "start".
    end: stampX < afterStart ? { ...end, bottom } : end,
    arrow: arrow.right - arrow.left > 60 ? arrow : undefined,
  };
}

/** The timed stream stands still until the one that it has joined is done. */
function joinBar({ call, wall }: RunStory, lanes: Lanes, axis: TimeAxis, kit: LayoutKit): Bar {
  const box = getSpanBox(lanes[1], axis, call.streams[0].at(-1)?.to ?? 0, wall);
  return {
    box,
    look: 'outline',
    color: 'event',
    measures: 'join',
    label: fitCenteredLabel(box, [kit.words.labels.waitsForStream], kit),
  };
}

/** The events go into the GPU's stream, and the CPU waits until the last is stamped. */
export function layOutEventsAct(subject: RunStory, kit: LayoutKit, previous: Handover) {
  const { wording: story, say, call, wall, whole } = subject;
  const { layout, words } = kit;
  const { code, picture, verdict } = layout.longCode;

  const size = fitCodeSize(WIDEST_LINE, code, kit);
  const timed = buildEventsSnippet(subject, kit);
  const all = [...buildSetUpSnippet(words), ...timed];
  const folded = layOutListing(timed, code, size, kit);
  // Until the lanes arrive, the code has their room too.
  const unfolded = { ...code, bottom: Math.min(picture.bottom, code.top + all.length * size * 2.1) };

  const lanes = layOutLanes(
    { ...picture, bottom: picture.bottom - NAMES_HEIGHT },
    call.streams.length,
    GAP_SHARE,
    kit,
  );
  const axis = fitTimeAxis(lanes[0], call.end);
  const { waitsIn, waits, idle } = words.labels;
  const wait = layOutCpuBar(
    { doing: 'wait', from: call.returned, to: wall },
    lanes[0],
    axis,
    [fillValue(waitsIn, 'synchronize()'), waits],
    kit,
  );
  const working = layOutGpuBars(call, lanes, axis, subject.workNames, kit);
  const joins = story.events === 'missedWork' && call.streams.length > 1;

  const title = hasMisleadingEvents(story)
    ? 'cautionTitle'
    : hasDoubtfulEvents(story)
      ? 'doubtTitle'
      : 'title';
  const captions = {
    tone: title === 'title' ? 'right' : 'caution',
    title: say((it) => it.events[title]),
    ...formatVerdictTexts(say, (it) => it.events[story.events]),
  } as const;
  const returnedX = timeToX(axis, call.returned);
  return {
    name: 'The right measurement',
    seconds: 6.5,
    cues: cuesFor(call.returned / (call.end || 1)),
    captions,
    verdictBox: verdict,
    scene: {
      listings: { from: previous.listing, withSetUp: layOutListing(all, unfolded, size, kit), folded },
      lanes,
      bars: [
        ...(boxWidth(wait.box) > LEAST_WAIT ? [{ ...wait, measures: 'synchronize' }] : []),
        ...layOutCpuBars(call, lanes, axis, kit),
        ...(joins ? [joinBar(subject, lanes, axis, kit)] : []),
        ...working,
      ],
      // Where the playhead is at the start, when the call returns, and at the end.
      startX: axis.origin,
      returnedX,
      endX: timeToX(axis, call.end),
      ...markersOf(lanes, returnedX, [axis.origin - 4, timeToX(axis, whole) + 4], kit),
      idle: working.length === 0 ? fitCenteredLabel(lanes[1].track, [idle], kit) : undefined,
    },
    leaves: { lanes, listing: folded },
  };
}

export const events = defineAct({
  needs: NEEDS_RUN,
  select: ({ run }) => run,
  layOut: layOutEventsAct,
  View: EventsView,
});
