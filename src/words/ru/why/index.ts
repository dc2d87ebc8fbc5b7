import { bits } from './bits';
import { grid } from './grid';
import { launch } from './launch';
import { scores } from './scores';
import { trips } from './trips';
import { turns } from './turns';

/** The lines of the act "why", by scene. */
export const why = { scores, grid, trips, bits, launch, turns };
