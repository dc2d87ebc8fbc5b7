import { grid } from './grid';
import { scores } from './scores';
import { bits } from './bits';
import { trips } from './trips';

/** The lines of the act "why", by scene. */
export const why = { scores, grid, trips, bits };
