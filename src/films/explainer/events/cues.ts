import { OPENING } from '../../../storyboard/film';

/** The call and the wait divide their screen time as they divide the lane: `callShare` goes to the call. */
export function cuesFor(callShare: number) {
  const returned = 2.42 + callShare;
  return {
    ...OPENING,
    createStart: [0.58, 0.75],
    createEnd: [0.75, 0.92],
    drain: [0.92, 1],
    fold: [1.5, 1.92],
    recordStart: [1.92, 2.17],
    call: [2.17, returned],
    join: [returned, returned + 0.17],
    recordEnd: [returned + 0.08, returned + 0.5],
    wait: [returned + 0.5, 4.08],
    read: [4.08, 4.42],
    verdict: [4.08, 4.42],
  } as const;
}
