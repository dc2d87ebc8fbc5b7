// The act "timer" shows the wrong way to time a call: a CPU timer with no sync stops when the call returns,
// and the view zooms out to show the GPU's work that it has missed.
import { NEEDS_RUN } from '../../../story/run';
import { defineAct } from '../../act';
import { layOutTimerAct } from './layout';
import { TimerView } from './view';

export const timer = defineAct({
  needs: NEEDS_RUN,
  select: ({ run }) => run,
  layOut: layOutTimerAct,
  View: TimerView,
});
