import { OPENING } from '../../../storyboard/film';

/** `callShare` is how much of the lane the call takes before any zoom. */
export function cuesFor(zooms: boolean, callShare: number) {
  const returned = zooms ? 1.42 : 1 + 1.5 * callShare;
  const settled = zooms ? 3.75 : 3;
  return {
    ...OPENING,
    startTimer: [0.58, 0.83],
    call: [0.83, returned],
    stopTimer: [returned, returned + 0.33],
    overrun: [returned + 0.08, zooms ? 1.92 : settled],
    zoom: [zooms ? 2.17 : settled, settled],
    result: [settled - 0.25, settled + 0.08],
    verdict: [settled - 0.08, settled + 0.25],
  } as const;
}
