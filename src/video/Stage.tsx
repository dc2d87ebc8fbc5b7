import { DIAGRAM_LANES, MEASURED_LANES } from '../storyboard/layout';
import { zoomedScale } from '../storyboard/scale';
import type { Storyboard } from '../films/storyboard';
import type { Pose } from '../storyboard/schedule';
import { easeInOut, easeZoom, mixBands, part } from '../drawing/motion';
import { Axis } from '../drawing/Axis';
import { CodePanel, type Turn } from '../drawing/CodePanel';
import { Fade } from '../drawing/Fade';
import { Lanes } from '../drawing/Lanes';
import { COLOR } from '../drawing/theme';

interface StageProps {
  board: Storyboard;
  pose: Pose;
}

/** The lanes and the axis, which stay while acts 1 to 3 come and go on them. */
export function Tracks({ board, pose }: StageProps) {
  const moved = easeInOut(pose.naive.rearrange);
  const bands = {
    cpu: mixBands(DIAGRAM_LANES.cpu, MEASURED_LANES.cpu, moved),
    gpu: mixBands(DIAGRAM_LANES.gpu, MEASURED_LANES.gpu, moved),
  };
  return (
    <Fade shown={1 - pose.checklist.clear}>
      <Lanes bands={bands} names={board.laneNames} />
      <Fade shown={part(pose.naive.rearrange, 0.6, 1)}>
        <Axis scales={board.scales} scale={zoomedScale(board.scales, easeZoom(pose.naive.zoom))} />
      </Fade>
    </Fade>
  );
}

/** Each line of a snippet runs on the cue of its own name, in the colour of what it does in the lanes. */
function turnsOf<Line extends string>(
  cues: Record<NoInfer<Line>, number>,
  colors: Record<Line, string>,
): Turn[] {
  return (Object.keys(colors) as Line[]).map((line) => ({ line, color: colors[line], progress: cues[line] }));
}

/** One code panel, which grows from the wrong snippet into the right one and shrinks to its last two lines. */
export function Code({ board: { listings }, pose }: StageProps) {
  const { timer, cpu, event } = COLOR;
  if (pose.checklist.rearrange > 0) {
    const turns = [{ line: 'wait', color: timer, progress: 1 }];
    return (
      <CodePanel
        from={listings.events}
        to={listings.checklist}
        morph={pose.checklist.rearrange}
        turns={turns}
      />
    );
  }
  if (pose.events.rearrange > 0) {
    const turns = turnsOf(pose.events, {
      createStart: event,
      createEnd: event,
      drain: timer,
      recordStart: event,
      call: cpu,
      recordEnd: event,
      wait: timer,
      read: event,
    });
    return (
      <CodePanel from={listings.naive} to={listings.events} morph={pose.events.rearrange} turns={turns} />
    );
  }
  const turns = turnsOf(pose.naive, { startTimer: timer, call: cpu, stopTimer: timer });
  return (
    <Fade shown={part(pose.naive.rearrange, 0.55, 1)} dy={-30}>
      <CodePanel from={listings.naive} to={listings.naive} morph={1} turns={turns} />
    </Fade>
  );
}
