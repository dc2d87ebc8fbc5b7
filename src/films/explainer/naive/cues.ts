import { OPENING } from '../../../storyboard/opening';

export function naiveCues(zooms: boolean) {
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
