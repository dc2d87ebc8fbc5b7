// The act "events" shows the right way to time a call: two CUDA events go into the GPU's stream around it,
// and the CPU waits until the GPU has reached the second.
import { NEEDS_RUN } from '../../../story/run';
import { defineAct } from '../../act';
import { layOutEventsAct } from './layout';
import { EventsView } from './view';

export const events = defineAct({
  needs: NEEDS_RUN,
  select: ({ run }) => run,
  layOut: layOutEventsAct,
  View: EventsView,
});
