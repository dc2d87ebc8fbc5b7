import { OPENING } from '../../../storyboard/opening';

export function eventsCues(busyShare: number) {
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
