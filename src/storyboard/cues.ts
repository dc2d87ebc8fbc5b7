/** From and to, in seconds since the act began. */
type Span = readonly [number, number];

export const ACTS = ['launch', 'naive', 'events', 'checklist'] as const;
export type Act = (typeof ACTS)[number];

export const ACT_SECONDS: Record<Act, number> = { launch: 7, naive: 7, events: 7, checklist: 4 };

/** What the measurement changes about the timing. */
export interface Pacing {
  zooms: boolean;
  /** How much of the wall time the CPU spends inside the call. */
  busyShare: number;
}

/** Every act after the first opens by taking over from the one before. */
const OPENING = { clear: [0, 0.25], rearrange: [0, 0.58], enter: [0.17, 0.58] } as const;

const LAUNCH = {
  play: [0.25, 5.17],
  call1: [0.25, 0.75],
  call2: [0.83, 1.33],
  call3: [1.42, 1.92],
  enqueue1: [0.33, 0.67],
  enqueue2: [1.08, 1.5],
  enqueue3: [1.67, 2.08],
  dequeue1: [0.67, 1],
  dequeue2: [2.58, 3.08],
  dequeue3: [3.67, 4.17],
  kernel1: [0.92, 3],
  kernel2: [3, 4.08],
  kernel3: [4.08, 5.17],
  free: [2, 5.17],
  verdict: [2.5, 2.92],
} as const;

function naiveCues(zooms: boolean) {
  const settled = zooms ? 4.67 : 3.25;
  return {
    ...OPENING,
    startTimer: [0.58, 0.83],
    call: [0.92, 1.67],
    stopTimer: [1.67, 2],
    overrun: [1.83, zooms ? 2.33 : settled],
    zoom: [zooms ? 2.58 : settled, settled],
    result: [settled - 0.25, settled + 0.08],
    verdict: [settled, settled + 0.33],
  } as const;
}

function eventsCues(busyShare: number) {
  // The call and the wait divide their screen time as they divide the wall time.
  const returned = 2.25 + 1.08 * busyShare;
  return {
    ...OPENING,
    createStart: [0.5, 0.75],
    createEnd: [0.75, 1],
    drain: [1, 1.33],
    recordStart: [1.33, 1.92],
    call: [1.92, returned],
    recordEnd: [returned, returned + 0.75],
    wait: [returned + 0.75, 4.42],
    stamp: [4.42, 4.67],
    read: [4.58, 5],
    verdict: [4.75, 5.08],
  } as const;
}

const CHECKLIST = {
  ...OPENING,
  card1: [0.17, 0.5],
  card2: [0.25, 0.58],
  card3: [0.33, 0.67],
  card4: [0.42, 0.75],
  evidence: [0.5, 1],
} as const;

/** All motion in the video. Each act must be at rest for its last 1.5 seconds. */
export function cuesFor({ zooms, busyShare }: Pacing) {
  return {
    launch: LAUNCH,
    naive: naiveCues(zooms),
    events: eventsCues(busyShare),
    checklist: CHECKLIST,
  } satisfies Record<Act, Record<string, Span>>;
}

export type Cues = ReturnType<typeof cuesFor>;
