import type { FindingCode } from '../../measurement/analysis/findings/finding';
import type { HoldCause, Lesson } from '../../measurement/analysis/lesson';
import type { Notation } from '../../measurement/units';

/** Findings that qualify the numbers without changing the lesson. */
export type Caveat = Exclude<
  FindingCode,
  | Lesson['kind']
  | 'no-gpu-work'
  | 'not-finite'
  | 'slow-tail'
  | 'hidden-sync'
  | 'gpu-idle'
  | 'autograd-on'
  | 'after-profiler'
>;

/** The measurement's medians as text, all in one unit. */
export interface Figures {
  submit: string;
  event: string;
  /** What a host timer shows after a sync. */
  wall: string;
  /** The time that covers all the work: `event`, or `wall` where the events missed some. */
  whole: string;
  /** The kernels' total, where a profiler's pass gave it. */
  kernels: string | undefined;
  /** `whole` over `submit`, worded by `factor`. Absent where there is no such ratio to speak of. */
  factor: string | undefined;
  /** Why the call held the CPU, from `causes`. */
  cause: string;
}

export interface Verdict {
  headline: string;
  detail: string;
}

/** What depends on the lesson. In a title, the words up to a colon take the act's colour. */
export interface Story {
  /** `callout` takes the timer's place, in large type, once the whole picture is in view. */
  naive: Verdict & { title: string; subtitle: string; callout?: string };
  events: Verdict & { title: string };
  /** In place of the heading of the checklist's card on events. */
  eventsTip?: string;
  cover: { lead: string; punch: string };
  post: string;
}

interface Card {
  heading: string;
  detail: string;
}

/** Every word of the video, the subtitles, the cover and the post. */
export interface Wording {
  notation: Notation;
  factor: (ratio: string, value: number) => string;
  topic: string;
  lanes: { cpu: string; gpu: string };
  launch: Verdict & {
    subtitle: string;
    /** In place of `headline`, where the measured call did hold the CPU. */
    usualHeadline: string;
    launches: string;
    queue: string;
    free: string;
    kernel: string;
    notToScale: string;
  };
  stories: Record<
    'wrong' | 'timersAgree' | 'timersDiffer' | 'missedWork' | 'tooShort',
    (figures: Figures) => Story
  >;
  causes: Partial<Record<HoldCause, string>> & { unknown: string };
  bars: {
    launch: string;
    busy: string;
    allItTimed: (time: string) => string;
    running: string;
    waiting: string;
    queued: string;
    outside: string;
    work: (time: string) => string;
    synced: (time: string) => string;
    betweenEvents: (time: string) => string;
    /** In place of `betweenEvents`, on a short bar. */
    events: (time: string) => string;
    kernels: (time: string) => string;
  };
  comments: {
    stillRunning: string;
    drain: string;
    wait: string;
    thenRead: string;
  };
  checklist: {
    title: string;
    warmUp: Card;
    events: Card & { code: string };
    median: Card;
    inference: { heading: string; code: string };
    firstCall: string;
    medianMark: string;
  };
  provenance: { samples: (shown: string, count: number) => string; driver: string };
  caveats: Record<Caveat, string>;
  /** In place of act 3's detail, where the event time is more than this workload's own. */
  notOnlyWork: Record<'shared-gpu' | 'profiled' | 'output-differs', string>;
  /** On the cover, in place of `post.events`, where the event time is the GPU's work. */
  actualTime: string;
  post: {
    naive: string;
    synced: string;
    events: string;
    kernels: string;
    tips: [string, string, string, string, string, string, string];
  };
}
