import { LAUNCH } from '../films/explainer/call/cues';
import { CHECKLIST } from '../films/explainer/checklist/cues';
import { eventsCues } from '../films/explainer/events/cues';
import { naiveCues } from '../films/explainer/naive/cues';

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
