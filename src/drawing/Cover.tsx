import { LEFT } from '../storyboard/layout';
import type { CoverScene } from '../storyboard/cover';
import { Bar, Panel } from './shapes';
import { Text } from './Text';
import { COLOR, TONE_COLOR } from './theme';

export function Cover({ scene }: { scene: CoverScene }) {
  return (
    <>
      <Text label={scene.topic} color={COLOR.accent} />
      <Text label={scene.lead} />
      <Text label={scene.punch} color={TONE_COLOR[scene.tone]} />
      {scene.bars.map(({ name, time, band, width, clock }) => {
        const color = { submit: COLOR.cpu, event: COLOR.gpu, wall: COLOR.timer }[clock];
        return (
          <g key={clock}>
            <Text label={name} />
            <Text label={time} color={color} />
            <Panel band={band} rx={10} />
            <Bar left={LEFT} right={LEFT + width} band={band} color={color} measures={clock} />
          </g>
        );
      })}
    </>
  );
}
