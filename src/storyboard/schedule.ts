// Turns the acts' times in seconds into frames, and finds how far each motion has run in a given frame.
import { sum } from 'd3-array';
import { mapValues } from '../common/collections';
import { ExpectedError } from '../common/errors';
import { progressBetween } from '../parts/geometry';

/** When a motion starts and ends, in seconds since its act began. */
export type Cue = readonly [number, number];

export interface FrameRange {
  from: number;
  /** The first frame after the range. */
  to: number;
}

interface ScheduledAct extends FrameRange {
  cues: Record<string, FrameRange>;
  /** The act's last frame, in which all of its motions have ended. */
  rest: number;
}

export interface Schedule {
  fps: number;
  durationInFrames: number;
  acts: ScheduledAct[];
  /** The last frames, in which the video returns to its cover. */
  closing: FrameRange;
}

/** The state of the video in one frame. The picture depends on the storyboard and the pose, and on nothing else. */
export interface Pose {
  /** The index of the act that is playing. */
  act: number;
  /** The progress of each of that act's cues, from 0 to 1. */
  cues: Record<string, number>;
  /** The progress of the return to the cover, from 0 to 1. */
  closing: number;
}

interface PlaybackSettings {
  fps: number;
  slowdown: number;
  holdSeconds: number;
}

/** How long the cover shows at the start. That time counts as a part of the first act. */
const COVER_SECONDS = 1.08;
/** How long each act stands still, at least, after its last motion. */
const REST_SECONDS = 1.5;
const CLOSING_SECONDS = 0.42;
/** How fast a viewer can read. */
export const CHARACTERS_PER_SECOND = 17;
const MAX_MINUTES = 60;

function checkDuration(seconds: number): void {
  const minutes = Math.ceil(seconds / 60);
  if (minutes <= MAX_MINUTES) return;
  throw new ExpectedError(
    `The video would last ${minutes} minutes, and the limit is ${MAX_MINUTES}. Lower "slowdown", "holdSeconds" or the cards' "seconds".`,
  );
}

export function buildSchedule(
  acts: { seconds: number; cues: Record<string, Cue> }[],
  { fps, slowdown, holdSeconds }: PlaybackSettings,
): Schedule {
  const toFrame = (seconds: number) => Math.round(seconds * fps * slowdown);
  const isLast = (index: number) => index === acts.length - 1;
  const getCoverSeconds = (index: number) => (index === 0 ? COVER_SECONDS : 0);
  const lengths = acts.map(({ seconds, cues }, index) => {
    const lastMotionEnd = getCoverSeconds(index) + Math.max(...Object.values(cues).map(([, to]) => to));
    return Math.max(seconds, lastMotionEnd + REST_SECONDS + (isLast(index) ? CLOSING_SECONDS : 0));
  });
  const getStartSeconds = (index: number) => sum(lengths.slice(0, index));
  const durationInFrames = toFrame(sum(lengths)) + Math.round(holdSeconds * fps);
  checkDuration(durationInFrames / fps);

  const closing = { from: durationInFrames - toFrame(CLOSING_SECONDS), to: durationInFrames };
  const scheduledActs = acts.map(({ cues }, index) => {
    const cuesStart = getStartSeconds(index) + getCoverSeconds(index);
    const to = isLast(index) ? durationInFrames : toFrame(getStartSeconds(index + 1));
    return {
      from: toFrame(getStartSeconds(index)),
      to,
      rest: Math.min(to, closing.from) - 1,
      cues: mapValues(cues, ([start, end]) => ({
        from: toFrame(cuesStart + start),
        to: toFrame(cuesStart + end),
      })),
    };
  });
  return { fps, durationInFrames, acts: scheduledActs, closing };
}

export function computePose({ acts, closing }: Schedule, frame: number): Pose {
  // One is added so that a motion has begun in its first frame, and is complete in its last.
  const computeProgress = ({ from, to }: FrameRange) => progressBetween(frame + 1, from, to);
  const act = acts.findLastIndex(({ from }) => from <= frame);
  return { act, cues: mapValues(acts[act]?.cues ?? {}, computeProgress), closing: computeProgress(closing) };
}

/** Two frames whose poses give the same text show the same picture. */
export const serializePose = (pose: Pose): string => JSON.stringify(pose);

/** Divides the video into ranges of frames that each show one picture, so that it need be drawn only once. */
export function listStillRanges(schedule: Schedule): FrameRange[] {
  const starts: number[] = [];
  let previousPose = '';
  for (let frame = 0; frame < schedule.durationInFrames; frame++) {
    const pose = serializePose(computePose(schedule, frame));
    if (pose !== previousPose) starts.push(frame);
    previousPose = pose;
  }
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? schedule.durationInFrames }));
}
