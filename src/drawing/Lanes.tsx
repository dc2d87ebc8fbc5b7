import { type Lanes as LaneBands, middleOf, RIGHT, TRACK_LEFT } from '../storyboard/layout';
import type { Label } from '../storyboard/typography/typesetter';
import { COLOR } from './theme';
import { Panel } from './shapes';
import { Text } from './Text';

export function Lanes({ bands, names }: { bands: LaneBands; names: Record<keyof LaneBands, Label> }) {
  return (['cpu', 'gpu'] as const).map((lane) => (
    <g key={lane}>
      <Panel band={bands[lane]} x={TRACK_LEFT} width={RIGHT - TRACK_LEFT} rx={16} />
      <Text label={{ ...names[lane], y: middleOf(bands[lane]) }} color={COLOR[lane]} />
    </g>
  ));
}
