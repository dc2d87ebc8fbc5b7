import { type Act, ACT_SECONDS, ACTS, type Cues } from './cues';
import { FPS } from './format';

/** `to` is the first frame after it. */
export interface Frames {
  from: number;
  to: number;
}

type PerCue<Value> = { [A in Act]: Record<keyof Cues[A], Value> };

export interface Timeline {
  durationInFrames: number;
  acts: Record<Act, Frames>;
  cues: PerCue<Frames>;
}

/** How far each cue has run, from 0 to 1. A picture depends on its frame only through this. */
export type Pose = PerCue<number>;

export interface Pace {
  slowdown: number;
  holdSeconds: number;
}

function mapCues<From, To>(cues: PerCue<From>, convert: (value: From, act: Act) => To): PerCue<To> {
  const ofAct = (act: Act) =>
    Object.fromEntries(Object.entries<From>(cues[act]).map(([name, value]) => [name, convert(value, act)]));
  return Object.fromEntries(ACTS.map((act) => [act, ofAct(act)])) as PerCue<To>;
}

export function timelineOf(cues: Cues, { slowdown, holdSeconds }: Pace): Timeline {
  const frameAt = (act: Act, seconds: number) => {
    const earlier = ACTS.slice(0, ACTS.indexOf(act)).reduce((sum, it) => sum + ACT_SECONDS[it], 0);
    return Math.round((earlier + seconds) * FPS * slowdown);
  };
  const framesOf = ([from, to]: readonly [number, number], act: Act) => ({
    from: frameAt(act, from),
    to: frameAt(act, to),
  });
  const acts = Object.fromEntries(
    ACTS.map((act) => [act, framesOf([0, ACT_SECONDS[act]], act)]),
  ) as Timeline['acts'];
  acts.checklist.to += Math.round(holdSeconds * FPS);
  return { durationInFrames: acts.checklist.to, acts, cues: mapCues(cues, framesOf) };
}

/** A cue shows movement on its first frame and is complete on its last. */
export function poseAt(timeline: Timeline, frame: number): Pose {
  return mapCues<Frames, number>(timeline.cues, ({ from, to }) =>
    Math.min(1, Math.max(0, (frame + 1 - from) / Math.max(1, to - from))),
  );
}

/** Equal for frames that show one picture. */
export const poseKey = (pose: Pose): string => JSON.stringify(pose);

/** The video as runs of frames that show one picture. */
export function stillsOf(timeline: Timeline): Frames[] {
  const starts: number[] = [];
  let previous = '';
  for (let frame = 0; frame < timeline.durationInFrames; frame++) {
    const key = poseKey(poseAt(timeline, frame));
    if (key !== previous) starts.push(frame);
    previous = key;
  }
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? timeline.durationInFrames }));
}
