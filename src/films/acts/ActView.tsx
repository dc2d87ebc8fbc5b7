import type { ComponentType } from 'react';
import type { ViewProps } from '../act';
import type { AnyAct } from '.';
import { AfterView } from './after/AfterView';
import { CallView } from './call/CallView';
import { CardView } from './card/CardView';
import { ChangeView } from './change/ChangeView';
import { ChecklistView } from './checklist/ChecklistView';
import { CurveView } from './curve/CurveView';
import { EventsView } from './events/EventsView';
import { LineView } from './line/LineView';
import { OperatorsView } from './operators/OperatorsView';
import { RaceView } from './ranking/RaceView';
import { SamplesView } from './samples/SamplesView';
import { TimerView } from './timer/TimerView';

const VIEWS: { [Of in AnyAct as Of['kind']]: ComponentType<ViewProps<Of>> } = {
  call: CallView,
  timer: TimerView,
  events: EventsView,
  checklist: ChecklistView,
  operators: OperatorsView,
  line: LineView,
  card: CardView,
  after: AfterView,
  samples: SamplesView,
  race: RaceView,
  change: ChangeView,
  curve: CurveView,
};

export function ActView({ act, cues }: { act: AnyAct; cues: Record<string, number> }) {
  // The table pairs each kind with its own scene, which the compiler cannot follow through the lookup.
  const View = VIEWS[act.kind] as ComponentType<{ scene: unknown; cues: Record<string, number> }>;
  return <View scene={act.scene} cues={cues} />;
}
