import { OPENING } from '../../../storyboard/film';

/** The call and the wait divide their screen time as they divide the lane: `callShare` goes to the call. */
export function cuesFor(callShare: number) {
  const returned = 2.58 + callShare;
  return {
    ...OPENING,
    createStart: [0.5, 0.58],
    createEnd: [0.67, 0.75],
    drain: [0.83, 0.92],
    fold: [1.67, 2.08],
    recordStart: [2.08, 2.33],
    call: [2.33, returned],
    join: [returned, returned + 0.17],
    recordEnd: [returned + 0.08, returned + 0.5],
    wait: [returned + 0.5, 4.25],
    read: [4.25, 4.58],
    verdict: [4.25, 4.58],
  } as const;
}
