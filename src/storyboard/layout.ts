import { SIDE } from './format';

/** A horizontal strip of the frame. */
export interface Band {
  top: number;
  height: number;
}

export const middleOf = (band: Band): number => band.top + band.height / 2;
export const bottomOf = (band: Band): number => band.top + band.height;

export const LEFT = 54;
export const RIGHT = SIDE - LEFT;

export const TITLE_Y = 92;
export const SUBTITLE_Y = 162;
export const VERDICT: Band = { top: 822, height: 126 };
export const FOOTER_Y = [977, 1010] as const;

/** Where the lanes' tracks begin, right of their names. */
export const TRACK_LEFT = 156;
/** Time zero, with room on its left for the start marker's flag. */
export const ORIGIN = 180;
/** The length of the longest bar, with room on its right for the end marker's flag. */
export const PLOT_WIDTH = 756;

export interface Lanes {
  cpu: Band;
  gpu: Band;
}

export const DIAGRAM_LANES: Lanes = { cpu: { top: 232, height: 128 }, gpu: { top: 628, height: 128 } };
export const MEASURED_LANES: Lanes = { cpu: { top: 502, height: 92 }, gpu: { top: 660, height: 92 } };
/** Between the measured lanes, where the event markers' flags stand. */
export const FLAG_Y = 627;
export const AXIS_Y = 762;
export const TICK_LABEL_Y = 792;

/** A bar inside its lane's track. */
export function barBand(lane: Band): Band {
  return { top: lane.top + 6, height: lane.height - 12 };
}
