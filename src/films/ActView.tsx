import type { ComponentType } from 'react';
import { AfterView } from './comparison/after/AfterView';
import { SamplesView } from './comparison/samples/SamplesView';
import { CallView } from './explainer/call/CallView';
import { ChecklistView } from './explainer/checklist/ChecklistView';
import { EventsView } from './explainer/events/EventsView';
import { TimerView } from './explainer/timer/TimerView';
import type { ViewProps } from '../storyboard/film';
import type { AnyAct } from './storyboard';

const VIEWS: { [Of in AnyAct as Of['kind']]: ComponentType<ViewProps<Of>> } = {
  call: CallView,
  timer: TimerView,
  events: EventsView,
  checklist: ChecklistView,
  after: AfterView,
  samples: SamplesView,
};

export function ActView({ act, cues }: { act: AnyAct; cues: Record<string, number> }) {
  // The table pairs each kind with its own scene, which the compiler cannot follow through the lookup.
  const View = VIEWS[act.kind] as ComponentType<{ scene: unknown; cues: Record<string, number> }>;
  return <View scene={act.scene} cues={cues} />;
}
