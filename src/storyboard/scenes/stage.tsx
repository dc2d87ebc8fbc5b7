// The explainer's stage: the code above, and below it the CPU's lane, the queue and the GPU's lane. The acts
// "call", "timer" and "events" all play on it, so that nothing but the code changes between them.
import { CodePanel } from '../../parts/code/code-panel';
import { layOutListing, type Statement } from '../../parts/code/listing';
import { boxHeight, inset, middleY } from '../../parts/geometry';
import { Lanes, layOutLanes } from '../../parts/lanes';
import type { LayoutKit } from '../../parts/layout-kit';
import { fadeInAfterMorph } from '../../parts/motion';
import { type DrawnCall, mergeStreams } from '../../parts/timeline/drawn-call';
import { type Queue, QueueBand } from '../../parts/timeline/queue';
import { fitTimeAxis } from '../../parts/timeline/time-axis';
import { STYLE } from '../../parts/typography/faces';
import type { RunStory } from '../../story/run';
import type { Handover } from '../act';

export type Stage = ReturnType<typeof layOutStage>;

/** The row under the lanes holds a note, the axis or the events' stamps. */
const FOOT_HEIGHT = 58;
const QUEUE_HEIGHT = 66;
const QUEUE_GAP = 14;
/** The queue's name is longer than a lane's, so the tracks start this much later than in other acts. */
const EXTRA_NAME_WIDTH = 40;
/** A second stream's lane takes this much from the code, whose snippet then has fewer lines. */
const SECOND_STREAM_HEIGHT = 40;
/** A row of code is at most this many ems high, so that a short snippet stays together. */
const MAX_LINE_HEIGHT = 1.6;

/** A stream gets a lane of its own only where the events miss its work, because only there does it matter. */
export function getStagedCall({ call, wording }: RunStory): DrawnCall {
  if (wording.events !== 'missedWork') return mergeStreams(call);
  const [timed, ...others] = call.streams;
  const [rest] = mergeStreams({ ...call, streams: [[], ...others] }).streams;
  return { ...call, streams: [timed, rest] };
}

/** `fontSize` is that of the code, where its lines have room for it. */
export function layOutStage(
  story: RunStory,
  statements: Statement[],
  fontSize: number,
  kit: LayoutKit,
  previous: Handover,
) {
  const { code, picture, verdict } = kit.layout.withCode;
  const call = getStagedCall(story);
  const borrowed = call.streams.length > 1 ? SECOND_STREAM_HEIGHT : 0;
  const room = { ...picture, top: picture.top - borrowed, bottom: picture.bottom - FOOT_HEIGHT };
  const gapShare = (QUEUE_HEIGHT + 2 * QUEUE_GAP) / boxHeight(room) / (borrowed ? 0.8 : 1);
  const lanes = layOutLanes(room, call.streams.length, gapShare, kit);
  for (const { track } of lanes) track.left += EXTRA_NAME_WIDTH;

  const { track } = lanes[0];
  const band = inset({ ...track, top: track.bottom, bottom: lanes[1].track.top }, 0, QUEUE_GAP);
  const nameBox = { ...band, left: room.left, right: band.left - 16 };
  const queue: Queue = {
    band,
    name: kit.typesetter.line(kit.words.labels.queue, STYLE.label, nameBox),
    row: inset(band, 8),
    entryY: track.bottom,
  };

  const panel = { ...code, bottom: code.bottom - borrowed };
  const halfHeight = Math.min(boxHeight(panel), statements.length * fontSize * MAX_LINE_HEIGHT + 26) / 2;
  const rows = { ...panel, top: middleY(panel) - halfHeight, bottom: middleY(panel) + halfHeight };
  return {
    lanes,
    queue,
    listing: { ...layOutListing(statements, rows, fontSize, kit), panel },
    axis: fitTimeAxis(lanes[0], call.end),
    foot: { ...track, top: room.bottom + 8, bottom: picture.bottom },
    verdictBox: verdict,
    from: previous,
  };
}

export const leaveStage = ({ lanes, listing }: Stage): Handover => ({ lanes, listing, hasQueue: true });

interface StageProps {
  stage: Stage;
  /** The act's cues, which move the stage into place and light its lines of code. */
  cues: Record<string, number> & { rearrange: number };
}

export function StageView({ stage: { lanes, queue, listing, from }, cues }: StageProps) {
  return (
    <>
      <Lanes lanes={lanes} from={from.lanes} morph={cues.rearrange} />
      <g opacity={from.hasQueue ? 1 : fadeInAfterMorph(cues.rearrange)}>
        <QueueBand queue={queue} />
      </g>
      <CodePanel from={from.listing} to={listing} morph={cues.rearrange} cues={cues} />
    </>
  );
}
