import { sum } from 'd3-array';
import { mapValues } from '../common/collections';
import { ExpectedError } from '../common/errors';
import { progressBetween } from '../parts/geometry';

/** When something moves: from and to, in seconds since its act began. */
export type Cue = readonly [number, number];

/** A range of frames. `to` is the first frame after it. */
export interface FrameRange {
  from: number;
  to: number;
}

interface ScheduledAct extends FrameRange {
  cues: Record<string, FrameRange>;
  /** The act's last frame, on which all its motion has ended. */
  rest: number;
}

export interface Schedule {
  fps: number;
  durationInFrames: number;
  acts: ScheduledAct[];
  /** The last frames, which return to the cover. */
  closing: FrameRange;
}

/** The act that plays in a frame, and how far each cue has run, from 0 to 1. Nothing else decides the picture. */
export interface Pose {
  act: number;
  cues: Record<string, number>;
  closing: number;
}

interface Playback {
  fps: number;
  slowdown: number;
  holdSeconds: number;
}

/** How long the cover shows. That time counts as part of the first act. */
const COVER_SECONDS = 1.08;
const REST_SECONDS = 1.5;
const CLOSING_SECONDS = 0.42;
export const CHARACTERS_PER_SECOND = 17;
/** The chapter bar has room for no more. */
export const MAX_ACTS = 50;
const MOST_MINUTES = 60;

export function buildSchedule(
  acts: { seconds: number; cues: Record<string, Cue> }[],
  { fps, slowdown, holdSeconds }: Playback,
): Schedule {
  const frameAt = (seconds: number) => Math.round(seconds * fps * slowdown);
  const waitOf = (index: number) => (index === 0 ? COVER_SECONDS : 0);
  const lengths = acts.map(({ seconds, cues }, index) => {
    const settled = waitOf(index) + Math.max(...Object.values(cues).map(([, to]) => to));
    return Math.max(seconds, settled + REST_SECONDS + (index === acts.length - 1 ? CLOSING_SECONDS : 0));
  });
  const startOf = (index: number) => sum(lengths.slice(0, index));
  const durationInFrames = frameAt(startOf(acts.length)) + Math.round(holdSeconds * fps);
  const minutes = Math.ceil(durationInFrames / fps / 60);
  if (minutes > MOST_MINUTES) {
    throw new ExpectedError(
      `The video would last ${minutes} minutes, and the limit is ${MOST_MINUTES}. Lower "slowdown", "holdSeconds" or the cards' "seconds".`,
    );
  }
  const closing = { from: durationInFrames - frameAt(CLOSING_SECONDS), to: durationInFrames };
  const scheduled = acts.map(({ cues }, index) => {
    const start = startOf(index) + waitOf(index);
    const to = index === acts.length - 1 ? durationInFrames : frameAt(startOf(index + 1));
    return {
      from: frameAt(startOf(index)),
      to,
      rest: Math.min(to, closing.from) - 1,
      cues: mapValues(cues, (cue) => ({ from: frameAt(start + cue[0]), to: frameAt(start + cue[1]) })),
    };
  });
  return { fps, durationInFrames, acts: scheduled, closing };
}

/** A cue shows movement on its first frame and is complete on its last. */
export function computePose({ acts, closing }: Schedule, frame: number): Pose {
  const progress = ({ from, to }: FrameRange) => progressBetween(frame + 1, from, to);
  const act = acts.findLastIndex(({ from }) => from <= frame);
  return { act, cues: mapValues(acts[act]?.cues ?? {}, progress), closing: progress(closing) };
}

/** Frames with equal keys show the same picture. */
export const serializePose = (pose: Pose): string => JSON.stringify(pose);

/** The video as runs of frames that show one picture. */
export function listStillRanges(schedule: Schedule): FrameRange[] {
  const starts: number[] = [];
  let previous = '';
  for (let frame = 0; frame < schedule.durationInFrames; frame++) {
    const key = serializePose(computePose(schedule, frame));
    if (key !== previous) starts.push(frame);
    previous = key;
  }
  return starts.map((from, index) => ({ from, to: starts[index + 1] ?? schedule.durationInFrames }));
}
